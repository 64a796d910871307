/** Maps and Lists in memory, whose every change can be undone. */
import { compareText } from "../values/text";
import type { Scan, TextList, TextMap } from "./storage";

/** Logs `undo` and then makes the change, in that order, so that a stack overflow between the two is harmless. */
export type Change = (undo: () => void, apply: () => void) => void;

export class MemoryMap implements TextMap {
  readonly #entries = new Map<string, string>();

  constructor(
    readonly cell: string,
    private readonly change: Change,
  ) {}

  size(): number {
    return this.#entries.size;
  }

  get(key: string): string | undefined {
    return this.#entries.get(key);
  }

  keys(): string[] {
    return [...this.#entries.keys()].sort(compareText);
  }

  values(): string[] {
    return this.entries().map(([, text]) => text);
  }

  entries(): [string, string][] {
    return [...this.#entries].sort(([a], [b]) => compareText(a, b));
  }

  set(key: string, text: string | undefined): void {
    const put = (value: string | undefined) => (): unknown =>
      value === undefined ? this.#entries.delete(key) : this.#entries.set(key, value);
    this.change(put(this.get(key)), put(text));
  }

  delete(key: string): void {
    this.set(key, undefined);
  }

  setAll(entries: readonly (readonly [string, string])[]): void {
    for (const [key, text] of entries) this.set(key, text);
  }

  deleteAll(keys: readonly string[]): void {
    for (const key of keys) this.delete(key);
  }

  scan(): Scan {
    const entries = this.#entries.entries();
    return () => entries.next().value;
  }

  clear(): void {
    for (const key of this.keys()) this.delete(key);
  }
}

export class MemoryList implements TextList {
  readonly #items: string[] = [];

  constructor(
    readonly cell: string,
    private readonly change: Change,
  ) {}

  size(): number {
    return this.#items.length;
  }

  get(position: number): string {
    return this.#items[position] as string;
  }

  items(): string[] {
    return [...this.#items];
  }

  set(position: number, text: string): void {
    const put = (value: string) => (): unknown => this.#items.fill(value, position, position + 1);
    this.change(put(this.get(position)), put(text));
  }

  push(text: string): void {
    const size = this.size();
    this.change(
      () => this.#items.splice(size),
      () => this.#items.push(text),
    );
  }

  delete(position: number): void {
    const [size, old] = [this.size(), this.get(position)];
    this.change(
      () => this.size() < size && this.#items.splice(position, 0, old),
      // Taking from the front of a queue is common, and `shift` does it without moving the rest.
      () => (position === 0 ? this.#items.shift() : this.#items.splice(position, 1)),
    );
  }

  clear(): void {
    while (this.size() > 0) this.delete(this.size() - 1);
  }
}
