/** The containers of `[native]` handlers. Reading and writing are kept small enough for V8 to inline. */

import { raise } from "../errors";
import { outOfBounds } from "../values/access";
import { addInts } from "../values/int";
import { TextBuilder } from "../values/text";
import { Float, type Int, NativeBuffer, type Value } from "../values/value";
import { type Argument, asCharacter, asCountBetween, asDouble, asInt, asInt64, asString, refuse } from "./arguments";
import type { Implementations } from "./implementation";

/** Doubles hold every safe Int. NaN marks a position whose Int is larger, and is kept aside. */
class IntBuffer extends NativeBuffer {
  readonly maker = "buffer";
  readonly large = new Map<number, Int>();

  constructor(readonly cells: Float64Array) {
    super();
  }
}

class FloatBuffer extends NativeBuffer {
  readonly maker = "buffer_f";

  constructor(readonly cells: Float64Array) {
    super();
  }
}

class IntTable extends NativeBuffer {
  readonly maker = "hashmap";
  readonly entries = new Map<Int, Int>();
}

class StringBuffer extends NativeBuffer {
  readonly maker = "strbuf";
  readonly text = new TextBuilder();
  bytes = 0;
}

export const BUFFER_BUILTINS: Implementations = {
  buffer: (length) => new IntBuffer(zeroedCells("buffer", length)),
  buf_get: getInt,
  buf_set: setInt,
  buffer_f: (length) => new FloatBuffer(zeroedCells("buffer_f", length)),
  buf_get_f: getFloat,
  buf_set_f: setFloat,
  hashmap: () => new IntTable(),
  hm_get: (table, key) => entriesOf("hm_get", table).get(asInt("hm_get", key)) ?? 0,
  hm_set: (table, key, value) => store(entriesOf("hm_set", table), asInt("hm_set", key), asInt("hm_set", value)),
  hm_inc: (table, key) => increment(entriesOf("hm_inc", table), asInt("hm_inc", key)),
  hm_has: (table, key) => entriesOf("hm_has", table).has(asInt("hm_has", key)),
  hm_len: (table) => entriesOf("hm_len", table).size,
  strbuf(capacity: Value = 0): StringBuffer {
    asInt("strbuf", capacity);
    return new StringBuffer();
  },
  sb_push: (builder, text) => append(asBuilder("sb_push", builder), asString("sb_push", text)),
  sb_push_int: (builder, n) => append(asBuilder("sb_push_int", builder), String(asInt("sb_push_int", n))),
  sb_push_char: (builder, code) => append(asBuilder("sb_push_char", builder), asCharacter("sb_push_char", code)),
  sb_len: (builder) => asBuilder("sb_len", builder).bytes,
  sb_finish: (builder) => asBuilder("sb_finish", builder).text.text(),
};

const MAX_CELLS = 100_000_000;

function zeroedCells(builtin: string, length: Argument): Float64Array {
  return new Float64Array(asCountBetween(builtin, length, 0, MAX_CELLS));
}

function isPosition(index: Argument, cells: Float64Array): index is number {
  return typeof index === "number" && index >= 0 && index < cells.length;
}

function refusePosition(builtin: string, index: Argument, cells: Float64Array): never {
  return outOfBounds("buffer", asInt(builtin, index), cells.length);
}

function getInt(buffer: Argument, index: Argument): Int {
  if (!(buffer instanceof IntBuffer)) refuse("buf_get", "a buffer()", buffer);
  if (!isPosition(index, buffer.cells)) refusePosition("buf_get", index, buffer.cells);
  const value = buffer.cells[index] as number;
  return Number.isNaN(value) ? (buffer.large.get(index) as Int) : value;
}

function setInt(buffer: Argument, index: Argument, value: Argument): null {
  if (!(buffer instanceof IntBuffer)) refuse("buf_set", "a buffer()", buffer);
  if (!isPosition(index, buffer.cells)) refusePosition("buf_set", index, buffer.cells);
  if (typeof value === "number") buffer.cells[index] = value;
  else setLargeInt(buffer, index, value);
  return null;
}

function setLargeInt({ cells, large }: IntBuffer, index: number, value: Argument): void {
  store(large, index, asInt64("buf_set", value));
  cells[index] = Number.NaN;
}

function getFloat(buffer: Argument, index: Argument): Float {
  if (!(buffer instanceof FloatBuffer)) refuse("buf_get_f", "a buffer_f()", buffer);
  if (!isPosition(index, buffer.cells)) refusePosition("buf_get_f", index, buffer.cells);
  return new Float(buffer.cells[index] as number);
}

function setFloat(buffer: Argument, index: Argument, value: Argument): null {
  if (!(buffer instanceof FloatBuffer)) refuse("buf_set_f", "a buffer_f()", buffer);
  if (!isPosition(index, buffer.cells)) refusePosition("buf_set_f", index, buffer.cells);
  buffer.cells[index] = value instanceof Float ? value.value : asDouble("buf_set_f", value);
  return null;
}

function entriesOf(builtin: string, table: Argument): Map<Int, Int> {
  return table instanceof IntTable ? table.entries : refuse(builtin, "a hashmap()", table);
}

const MAX_KEYS = 10_000_000;

function store(entries: Map<Int, Int>, key: Int, value: Int): null {
  if (entries.size === MAX_KEYS && !entries.has(key)) {
    raise("range", "a hashmap may hold at most 10,000,000 keys, and a buffer as many Ints beyond 53 bits");
  }
  entries.set(key, value);
  return null;
}

function increment(entries: Map<Int, Int>, key: Int): null {
  return store(entries, key, addInts(entries.get(key) ?? 0, 1));
}

function asBuilder(builtin: string, builder: Argument): StringBuffer {
  return builder instanceof StringBuffer ? builder : refuse(builtin, "a strbuf()", builder);
}

function append(builder: StringBuffer, text: string): null {
  builder.text.add(text);
  builder.bytes += text.length === 1 && text.charCodeAt(0) < 0x80 ? 1 : Buffer.byteLength(text);
  return null;
}
