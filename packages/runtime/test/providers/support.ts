/** What the tests of both providers use. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Float, SomaMap, type Value, variant } from "../../src/providers";

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "soma-provider-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

export const map = (members: Record<string, Value>) => SomaMap.from(Object.entries(members));

export function nested(levels: number, wrap = (inner: Value): Value => [inner]): Value {
  return levels === 0 ? 1 : wrap(nested(levels - 1, wrap));
}

/** One value of each form that an encoding treats in a way of its own. */
export const SAMPLES: Value[] = [
  null,
  true,
  "é",
  2,
  2n ** 63n - 1n,
  2n ** 63n,
  new Float(2),
  new Float(Number.NEGATIVE_INFINITY),
  map({ b: 1, a: [] }),
  map({ __x: 1 }),
  variant("Shape", "Dot"),
  variant("Shape", "Line", [1]),
  variant("Shape", "Box", map({ side: 1 })),
];
