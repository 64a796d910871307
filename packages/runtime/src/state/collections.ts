/** Stored collections of values, each call made within the transaction's rules. They check nothing. */
import type { TextList, TextMap } from "../storage/storage";
import type { Value } from "../values/value";
import { type Decoder, encode } from "./codec";
import type { Transaction } from "./transaction";

export class StoredMap {
  constructor(
    protected readonly texts: TextMap,
    protected readonly transaction: Transaction,
    protected readonly decoder: Decoder,
  ) {}

  size(): number {
    return this.transaction.essential(() => this.texts.size());
  }

  has(key: string): boolean {
    return this.transaction.essential(() => this.texts.get(key) !== undefined);
  }

  get(key: string): Value | undefined {
    return this.transaction.essential(() => {
      const text = this.texts.get(key);
      return text === undefined ? undefined : this.decoder.decode(text);
    });
  }

  keys(): string[] {
    return this.transaction.essential(() => this.texts.keys());
  }

  values(): Value[] {
    return this.transaction.essential(() => this.texts.values().map((text) => this.decoder.decode(text)));
  }

  /** The entries in any order, one in memory at a time. */
  *walk(): Iterable<[string, Value]> {
    const scan = this.texts.scan();
    const next = (): [string, Value] | undefined => {
      const entry = scan();
      return entry && [entry[0], this.decoder.decode(entry[1])];
    };
    for (let entry = this.transaction.essential(next); entry; entry = this.transaction.essential(next)) yield entry;
  }

  entries(): [string, Value][] {
    return this.transaction.essential(() =>
      this.texts.entries().map(([key, text]) => [key, this.decoder.decode(text)]),
    );
  }

  set(key: string, value: Value): void {
    const text = encode(value);
    this.transaction.write(() => this.texts.set(key, text));
  }

  delete(key: string): void {
    this.transaction.write(() => this.texts.delete(key));
  }
}

export class StoredList {
  constructor(
    private readonly texts: TextList,
    private readonly transaction: Transaction,
    private readonly decoder: Decoder,
  ) {}

  size(): number {
    return this.transaction.essential(() => this.texts.size());
  }

  get(position: number): Value {
    return this.transaction.essential(() => this.decoder.decode(this.texts.get(position)));
  }

  items(): Value[] {
    return this.transaction.essential(() => this.texts.items().map((text) => this.decoder.decode(text)));
  }

  set(position: number, value: Value): void {
    const text = encode(value);
    this.transaction.write(() => this.texts.set(position, text));
  }

  push(value: Value): void {
    const text = encode(value);
    this.transaction.write(() => this.texts.push(text));
  }

  delete(position: number): void {
    this.transaction.write(() => this.texts.delete(position));
  }
}
