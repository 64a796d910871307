/** Slots as programs use them. Each write is put to the `Gate` before it reaches storage. */
import type { Slot } from "@soma/lang";
import { raise } from "../errors";
import { keyText, listPosition } from "../values/access";
import { equal } from "../values/compare";
import { describe, preview } from "../values/display";
import { SomaMap } from "../values/map";
import { entryRecord } from "../values/records";
import { isInt, type List, type Value } from "../values/value";
import type { StoredList, StoredMap } from "./collections";
import type { Gate } from "./gate";

export type SlotState = MapSlot | ListSlot;

export class MapSlot {
  constructor(
    readonly slot: Slot,
    readonly backend: string,
    private readonly stored: Pick<StoredMap, keyof StoredMap>,
    private readonly gate: Gate,
  ) {}

  content(): SomaMap {
    return SomaMap.from(this.stored.entries());
  }

  /** Each key with its value, without loading them all. */
  walk(): Iterable<Value> {
    return this.stored.walk();
  }

  get(key: Value): Value {
    return this.stored.get(keyText(key)) ?? null;
  }

  index(key: Value): Value {
    return this.get(key);
  }

  has(key: Value): boolean {
    return this.stored.has(keyText(key));
  }

  size(): number {
    return this.stored.size();
  }

  keys(): List {
    return this.stored.keys();
  }

  values(): List {
    return this.stored.values();
  }

  entries(): List {
    return this.stored.entries().map(([key, value]) => entryRecord(key, value));
  }

  set(key: Value, value: Value): null {
    const text = keyText(key);
    if (key === null) raise("type", `slot '${this.slot.name}': a key cannot be ()`);
    if (text.startsWith("__"))
      raise("type", `slot '${this.slot.name}': the key "${preview(text)}" starts with __, which is reserved`);
    this.stored.set(
      text,
      this.gate.admit(this, text, value, () => this.stored.has(text)),
    );
    return null;
  }

  push(): never {
    return raise(
      "type",
      `slot '${this.slot.name}' is a Map: write ${this.slot.name}.set(key, value), or declare it a List`,
    );
  }

  delete(key: Value): boolean {
    const text = keyText(key);
    const departing = this.stored.get(text);
    if (departing === undefined) return false;
    this.gate.admitRemoval(this, text, departing);
    this.stored.delete(text);
    return true;
  }
}

export class ListSlot {
  constructor(
    readonly slot: Slot,
    readonly backend: string,
    private readonly stored: Pick<StoredList, keyof StoredList>,
    private readonly gate: Gate,
  ) {}

  content(): List {
    return this.stored.items();
  }

  /** Each item, without loading them all. */
  *walk(): Iterable<Value> {
    for (let position = 0, size = this.size(); position < size; position++) yield this.stored.get(position);
  }

  get(index: Value): Value {
    const position = this.#positionOf(index);
    return position === undefined ? null : this.stored.get(position);
  }

  index(index: Value): Value {
    return this.stored.get(listPosition(index, this.size()));
  }

  has(value: Value): boolean {
    return this.content().some((item) => equal(item, value));
  }

  size(): number {
    return this.stored.size();
  }

  keys(): List {
    return [];
  }

  values(): List {
    return this.content();
  }

  entries(): List {
    return this.content();
  }

  set(index: Value, value: Value): null {
    const position = listPosition(index, this.size());
    this.stored.set(
      position,
      this.gate.admit(this, position, value, () => true),
    );
    return null;
  }

  push(value: Value): null {
    this.stored.push(this.gate.admit(this, this.size(), value, () => false));
    return null;
  }

  delete(index: Value): boolean {
    this.gate.refuseIfImmutable(this.slot, index, "deleted");
    if (!isInt(index)) {
      raise("type", `slot '${this.slot.name}': delete takes a position, got ${describe(index)}`);
    }
    const position = this.#positionOf(index);
    if (position === undefined) return false;
    this.gate.admitRemoval(this, position, this.stored.get(position));
    this.stored.delete(position);
    return true;
  }

  #positionOf(index: Value): number | undefined {
    const size = this.size();
    return typeof index === "number" && index >= -size && index < size ? listPosition(index, size) : undefined;
  }
}
