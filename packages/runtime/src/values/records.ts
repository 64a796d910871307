/** Makes many Maps with the same keys, such as the rows of a table or the entries of a Map. */
import { type Layout, layoutOf, SomaMap } from "./map";
import type { Value } from "./value";

const ENTRY = layoutOf(["key", "value"]);

/** `{key, value}`. */
export function entryRecord(key: string, value: Value): SomaMap {
  return new SomaMap(ENTRY, [key, value]);
}

/** A Map that has the keys of the one made before shares its layout, which is most of a small Map's size. */
export class RecordMaker {
  private keys: readonly string[] = [];
  private layout: Layout = layoutOf([]);

  /** Takes over both arrays. A repeated key keeps its first position and its last value. */
  make(keys: readonly string[], cells: Value[]): SomaMap {
    if (keys !== this.keys && !this.hasKeys(keys)) {
      this.keys = keys;
      this.layout = layoutOf(keys);
    }
    if (this.layout.size === keys.length) return new SomaMap(this.layout, cells);
    return SomaMap.from(keys.map((key, i) => [key, cells[i] as Value]));
  }

  private hasKeys(keys: readonly string[]): boolean {
    return keys.length === this.keys.length && keys.every((key, i) => key === this.keys[i]);
  }
}
