/** Builtins that read a Map's entries or give a changed copy of it. */
import { keyText, outOfBounds } from "../values/access";
import type { DeclaredTypes } from "../values/declared-types";
import { type Layout, SomaMap } from "../values/map";
import { entryRecord } from "../values/records";
import { fieldsOf, isList, type List, type Value, Variant } from "../values/value";
import { type Argument, asCount, asMap, asPairs, refuse } from "./arguments";
import type { BuiltinContext, Implementations } from "./implementation";

export function mapBuiltins({ types }: BuiltinContext): Implementations {
  const growth = new LayoutGrowth();
  function withEntry(whole: Value, key: Value, value: Value): Value {
    if (whole instanceof SomaMap) return growth.withEntry(whole, keyText(key), value);
    if (whole instanceof Variant) return withField(whole, keyText(key), value, types);
    return isList(whole) ? withElement(whole, key, value) : refuse("with", "a Map, List or record", whole);
  }
  return {
    keys: (map) => asFields("keys", map).keys(),
    values: (map) => asFields("values", map).values(),
    entries: (map) =>
      asFields("entries", map)
        .entries()
        .map(([key, value]) => entryRecord(key, value)),
    with(whole: Value, key: Value, value: Value, ...pairs: Value[]): Value {
      let changed = withEntry(whole, key, value);
      if (pairs.length === 0) return changed;
      if (isList(whole)) refuse("with", "one position and one value for a List", pairs);
      for (const pair of asPairs("with", pairs)) changed = withEntry(changed, ...pair);
      return changed;
    },
    without,
    merge,
  };
}

function asFields(builtin: string, value: Argument): SomaMap {
  return fieldsOf(value) ?? refuse(builtin, "a Map", value);
}

function withElement(list: List, index: Value, value: Value): List {
  const position = asCount("with", index);
  if (position < 0 || position >= list.length) outOfBounds("list", index, list.length);
  return list.with(position, value);
}

function withField(variant: Variant, name: string, value: Value, types: DeclaredTypes): Variant {
  const fitted = types.field(variant, name, value);
  const fields = asFields("with", variant).copy();
  fields.set(name, fitted);
  return new Variant(variant.definition, fields);
}

function without(map: Value, ...keys: Value[]): SomaMap {
  const rest = asMap("without", map).copy();
  for (const key of keys) rest.delete(keyText(key));
  return rest;
}

function merge(a: Value, b: Value): Value {
  if (!(a instanceof SomaMap && b instanceof SomaMap)) return a;
  const merged = a.copy();
  for (const [key, value] of b.entries()) merged.set(key, value);
  return merged;
}

const MAX_RECORD_SIZE = 32;

/** Lets records that share a layout still share one after each is given the same new key. */
class LayoutGrowth {
  private readonly latest = new WeakMap<Layout, { readonly key: string; readonly grown: Layout }>();

  withEntry(map: SomaMap, key: string, value: Value): SomaMap {
    // Once a Map has been copied, nobody changes its layout.
    const copy = map.copy();
    const position = copy.layout.get(key);
    if (position !== undefined) {
      copy.cells[position] = value;
    } else if (copy.size >= MAX_RECORD_SIZE || copy.cells.length !== copy.size) {
      copy.set(key, value);
    } else {
      copy.layout = this.grown(copy.layout, key);
      copy.cells.push(value);
    }
    return copy;
  }

  private grown(layout: Layout, key: string): Layout {
    const latest = this.latest.get(layout);
    if (latest?.key === key) return latest.grown;
    const grown = new Map(layout).set(key, layout.size);
    this.latest.set(layout, { key, grown });
    return grown;
  }
}
