/** The text of a value: what `print`, interpolation and Map keys show. Nesting is limited only by the host's stack. */
import { bitLength } from "./int";
import { SomaMap } from "./map";
import { floatText } from "./number-text";
import { leadingText, TextBuilder } from "./text";
import { Float, isList, Lambda, type List, typeOf, type Value, Variant } from "./value";

export function display(value: Value): string {
  if (typeof value === "string") return value;
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Float) return floatText(value.value);
  const text = new TextBuilder();
  write(value, text);
  return text.text();
}

interface Output {
  add(piece: string): void;
  /** Whether it is for a message, where a huge Int's millions of digits would only cost time. */
  readonly brief?: boolean;
  /** Whether the rest may be left out. */
  readonly full?: boolean;
}

function write(value: Value, output: Output): void {
  if (output.brief && typeof value === "bigint") output.add(briefInt(value));
  else if (typeof value !== "object" || value === null || value instanceof Float) output.add(display(value));
  else if (isList(value)) writeList(value, output);
  else if (value instanceof SomaMap) writeMap(value, output);
  else if (value instanceof Variant) writeVariant(value, output);
  else output.add(value instanceof Lambda ? `<lambda(${value.parameter})>` : `<${value.maker}>`);
}

function briefInt(n: bigint): string {
  const bits = bitLength(n);
  return bits > 1024 ? `<${bits} bits>` : String(n);
}

function writeElement(value: Value, output: Output): void {
  if (typeof value === "string") output.add(JSON.stringify(value));
  else write(value, output);
}

function writeEach<Item>(items: Iterable<Item>, output: Output, writeItem: (item: Item) => void): void {
  let first = true;
  for (const item of items) {
    if (output.full) return;
    if (!first) output.add(", ");
    first = false;
    writeItem(item);
  }
}

function writeList(list: List, output: Output): void {
  output.add("[");
  writeEach(list, output, (item) => writeElement(item, output));
  output.add("]");
}

function writeMap(map: SomaMap, output: Output): void {
  output.add("{");
  writeEach(map.layout, output, ([key, position]) => {
    output.add(`${JSON.stringify(key)}: `);
    writeElement(map.cells[position] as Value, output);
  });
  output.add("}");
}

function writeVariant({ definition, payload }: Variant, output: Output): void {
  output.add(definition.name);
  if (payload instanceof SomaMap) {
    output.add(" { ");
    writeEach(payload.entries(), output, ([name, value]) => {
      output.add(`${name}: `);
      write(value, output);
    });
    output.add(payload.size === 0 ? "}" : " }");
  } else if (payload !== null) {
    output.add("(");
    writeEach(payload, output, (item) => write(item, output));
    output.add(")");
  }
}

const PREVIEW_LENGTH = 60;

/** The start of a value's text, for a message. A large List or Map is not read to its end. */
export function preview(value: Value): string {
  let text = "";
  const output = {
    brief: true,
    full: false,
    add(piece: string): void {
      if (!output.full) text += piece;
      output.full = text.length > 2 * PREVIEW_LENGTH;
    },
  };
  write(value, output);
  const start = leadingText(text, PREVIEW_LENGTH);
  return start === text ? text : `${start}…`;
}

/** Such as `String abc`, for a message. */
export function describe(value: Value): string {
  if (value === null) return "Unit ()";
  return `${typeOf(value)} ${value === "" ? '""' : preview(value)}`;
}
