/** The values on which a `property` is tried. */
import { DEFAULT_SAMPLE_COUNT, MAX_EXHAUSTIVE_RANGE } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { normalizeInt } from "../values/int";
import type { Int } from "../values/value";

/** All of a small range, in order. Of a large one, its two ends and then a sequence that is the same on every run. */
export function* samplesOf({ from, to, count = DEFAULT_SAMPLE_COUNT }: syntax.PropertyRule): Iterable<Int> {
  const size = to - from;
  const isExhaustive = size <= MAX_EXHAUSTIVE_RANGE;
  for (let index = 0n; index < (isExhaustive ? size : count); index++) {
    const offset = isExhaustive || index === 0n ? index : index === 1n ? size - 1n : scattered(index, size);
    yield normalizeInt(from + offset);
  }
}

/** A hash, repeated until it is wider than the range. */
function scattered(index: bigint, size: bigint): bigint {
  const { hash } = process.getBuiltinModule("node:crypto");
  const blocks = Array.from({ length: Math.ceil(size.toString(16).length / 64) + 1 }, (_, block) =>
    hash("sha256", `${index}:${block}`),
  );
  return BigInt(`0x${blocks.join("")}`) % size;
}
