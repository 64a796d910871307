/** Soma's Map: String keys in insertion order. Records built at one place share their table of keys. */
import { checkMapSize } from "./limits";
import type { Value } from "./value";

/** Each key's position among the values, in the Map's order. */
export type Layout = Map<string, number>;

export function layoutOf(keys: Iterable<string>): Layout {
  const layout: Layout = new Map();
  for (const key of keys) if (!layout.has(key)) layout.set(key, layout.size);
  return layout;
}

export class SomaMap {
  // Generated code reads these two directly.
  declare layout: Layout;
  declare cells: Value[];
  declare private ownsLayout: boolean;

  /** An empty Map, or one that takes over `cells` and shares `layout`. */
  constructor(layout?: Layout, cells: Value[] = []) {
    this.layout = layout ?? new Map();
    this.cells = cells;
    this.ownsLayout = layout === undefined;
  }

  /** A repeated key keeps its first position and its last value. */
  static from(entries: Iterable<readonly [string, Value]>): SomaMap {
    const map = new SomaMap();
    for (const [key, value] of entries) map.set(key, value);
    return map;
  }

  get size(): number {
    return this.layout.size;
  }

  has(key: string): boolean {
    return this.layout.has(key);
  }

  get(key: string): Value | undefined {
    const position = this.layout.get(key);
    return position === undefined ? undefined : this.cells[position];
  }

  keys(): string[] {
    return [...this.layout.keys()];
  }

  values(): Value[] {
    return this.cells.length === this.size ? this.cells.slice() : this.entries().map(([, value]) => value);
  }

  entries(): [string, Value][] {
    const entries: [string, Value][] = [];
    for (const [key, position] of this.layout) entries.push([key, this.cells[position] as Value]);
    return entries;
  }

  /** A Map that its holder may change. */
  copy(): SomaMap {
    this.ownsLayout = false;
    return new SomaMap(this.layout, this.cells.slice());
  }

  /** In place: only for a Map that nobody else has seen. */
  set(key: string, value: Value): void {
    const position = this.layout.get(key);
    if (position !== undefined) {
      this.cells[position] = value;
    } else {
      checkMapSize(this.size + 1);
      this.ownLayout().set(key, this.cells.length);
      this.cells.push(value);
    }
  }

  /** In place, like `set`. The value's cell is left empty until half the cells are. */
  delete(key: string): void {
    const position = this.layout.get(key);
    if (position === undefined) return;
    this.cells[position] = null;
    this.ownLayout().delete(key);
    if (this.cells.length > 2 * this.size) {
      this.cells = this.values();
      this.layout = layoutOf(this.layout.keys());
    }
  }

  private ownLayout(): Layout {
    if (!this.ownsLayout) this.layout = new Map(this.layout);
    this.ownsLayout = true;
    return this.layout;
  }
}
