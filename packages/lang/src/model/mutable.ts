/** The model while it is being built: the same shapes, open for filling in. */
import type * as syntax from "../syntax/tree";
import type { Body, BodyKind } from "./body";
import type { Cell } from "./program";

export type Mutable<Shape> = { -readonly [Key in keyof Shape]: Open<Shape[Key]> };

type Open<Value> = [Value] extends [readonly (infer Item)[]]
  ? Item[]
  : [Value] extends [ReadonlyMap<infer Key, infer Item>]
    ? Map<Key, Item>
    : [Value] extends [ReadonlySet<infer Item>]
      ? Set<Item>
      : Value;

export function emptyBody(kind: BodyKind, cell: Cell, block: syntax.Block, parent?: Body): Mutable<Body> {
  return {
    kind,
    cell,
    block,
    parent,
    parameters: [],
    inputs: [],
    locals: [],
    calls: [],
    slotAccesses: [],
    emits: [],
    lambdas: [],
  };
}

export function addIfNew<Key, Value>(map: Map<Key, Value>, key: Key, value: Value): void {
  if (!map.has(key)) map.set(key, value);
}

export function append<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  const values = map.get(key);
  if (values) values.push(value);
  else map.set(key, [value]);
}
