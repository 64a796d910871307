/** The same behaviour is expected of both storages. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { memory, type Storage, sqlite } from "../src";
import { open, outcomeOf } from "./support";

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "soma-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const STORAGES: { name: string; create: () => Storage }[] = [
  { name: "memory", create: memory },
  { name: "sqlite", create: () => sqlite(scratchFolder()) },
];

/** Runs each step as a handler of its own, and gives the text of each result or what it raised. */
export async function steps(storage: Storage, sections: string, bodies: string[], declarations = "") {
  const handlers = bodies.map((body, n) => `on step${n}() {\n${body}\n}\non shown${n}() { return "{step${n}()}" }`);
  const app = await open(`cell App {\n${sections}\n${handlers.join("\n")}\n}\n${declarations}`, { storage });
  const results = [];
  for (const n of bodies.keys()) results.push(await outcomeOf(app.call(`App.shown${n}`)));
  await app.close();
  return results;
}
