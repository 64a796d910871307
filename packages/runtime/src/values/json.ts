/** Values as JSON and back. `JSON.parse` would reorder numeric keys, round large Ints and confuse 2 with 2.0. */
import type { VariantDefinition } from "@soma/lang";
import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import { raise } from "../errors";
import type { DeclaredTypes } from "./declared-types";
import { display, preview } from "./display";
import { checkListLength } from "./limits";
import { SomaMap } from "./map";
import { floatText, numberFromText } from "./number-text";
import { RecordMaker } from "./records";
import { leadingText, lineAt, TextBuilder } from "./text";
import { Float, isList, type List, type Value, Variant } from "./value";

/** The keys that spell a Variant. */
export const RESERVED_KEYS: ReadonlySet<string> = new Set(["_type", "_variant", "_values"]);

const MAX_DEPTH = 512;

/** `spaced` puts a space after each `:` and `,`. Nesting is limited only by the host's stack. */
export function toJson(value: Value, { spaced = false }: { readonly spaced?: boolean } = {}): string {
  const writer = new JsonWriter(spaced ? ", " : ",", spaced ? ": " : ":");
  writer.write(value);
  return writer.output.text();
}

class JsonWriter {
  readonly output = new TextBuilder();

  constructor(
    private readonly comma: string,
    private readonly colon: string,
  ) {}

  write(value: Value): void {
    if (isList(value)) this.writeList(value);
    else if (value instanceof SomaMap) this.writeObject(value.entries());
    else if (value instanceof Variant) this.writeObject(variantEntries(value));
    else if (value instanceof Float) this.output.add(floatJson(value.value));
    else if (value === null || (typeof value !== "string" && typeof value !== "object")) this.output.add(String(value));
    else this.output.add(JSON.stringify(display(value)));
  }

  private writeList(list: List): void {
    this.output.add("[");
    for (let i = 0; i < list.length; i++) {
      if (i > 0) this.output.add(this.comma);
      this.write(list[i] as Value);
    }
    this.output.add("]");
  }

  private writeObject(entries: readonly [string, Value][]): void {
    this.output.add("{");
    let separator = "";
    for (const [key, value] of entries) {
      this.output.add(separator + JSON.stringify(key) + this.colon);
      this.write(value);
      separator = this.comma;
    }
    this.output.add("}");
  }
}

function variantEntries({ definition, payload }: Variant): [string, Value][] {
  const tags: [string, Value][] = [
    ["_type", definition.type.name],
    ["_variant", definition.name],
  ];
  if (payload === null) return tags;
  return payload instanceof SomaMap ? [...tags, ...payload.entries()] : [...tags, ["_values", payload]];
}

function floatJson(value: number): string {
  if (!Number.isFinite(value)) return "null";
  const size = Math.abs(value);
  return size === 0 || (size >= 1e-4 && size < 1e16) ? floatText(value) : value.toExponential().replace("+", "");
}

export interface JsonContext {
  readonly types: DeclaredTypes;
  readonly variants: ReadonlyMap<string, VariantDefinition>;
}

interface JsonOptions {
  /** For text from outside, whose author may not choose a Variant: raises `json` on `_type`, `_variant` or `_values`. */
  readonly refuseReserved?: boolean;
  /** Arrays and objects within each other; 512 by default. */
  readonly maxDepth?: number;
}

/**
 * Raises `json` for text that is not JSON or holds what no value can, and `type` for an undeclared Variant.
 * Without a context every object is a Map.
 */
export function fromJson(text: string, context: JsonContext | undefined, options: JsonOptions = {}): Value {
  const reader = new JsonReader(context, options);
  visit(
    text,
    {
      onArrayBegin: () => reader.open(),
      onObjectBegin: () => reader.open(),
      onObjectProperty: (key) => reader.addKey(key),
      onLiteralValue: (value: string | number | boolean | null, offset, length) =>
        reader.add(typeof value === "number" ? jsonNumber(text.slice(offset, offset + length)) : wellFormed(value)),
      onArrayEnd: () => reader.closeArray(),
      onObjectEnd: () => reader.closeObject(),
      onError: (code, offset, length) => refuseJson(text, code, offset, length),
    },
    { disallowComments: true },
  );
  return reader.result();
}

/** One short line shows its own fault. For any other text the message says where it is. */
function refuseJson(text: string, code: ParseErrorCode, offset: number, length: number): never {
  const start = leadingText(text, 60);
  const isShown = start === text && /^.+$/.test(text);
  const cause = causeOf(code, text.slice(0, offset), text.slice(offset, offset + length));
  return raise("json", `json: not valid JSON: ${start}${isShown ? "" : ` (line ${lineAt(text, offset)}: ${cause})`}`);
}

function causeOf(code: ParseErrorCode, before: string, token: string): string {
  if (token === "") return before.trim() === "" ? "it is empty" : "it ends too soon";
  if (/^[\]}]$/.test(token) && before.trimEnd().endsWith(",")) return `remove the comma before '${token}'`;
  const name = printParseErrorCode(code);
  if (name === "InvalidCommentToken") return "JSON has no comments; remove this one";
  if (name === "InvalidSymbol") return `'${preview(token)}' is no JSON value; remove it or put it in double quotes`;
  return `${name.replace(/\B(?=[A-Z])/g, " ").toLowerCase()} at '${preview(token)}'`;
}

function jsonNumber(text: string): Value {
  return numberFromText(text) ?? raise("json", `json: the number ${preview(text)} is too large for a Float`);
}

function wellFormed<Literal>(value: Literal): Literal {
  if (typeof value === "string" && !value.isWellFormed()) {
    raise("json", "json: not valid JSON: a \\u escape gives half of a surrogate pair");
  }
  return value;
}

/** An array or object that is still open. */
interface Container {
  readonly keys: string[];
  readonly values: Value[];
}

class JsonReader {
  private current: Container = { keys: [], values: [] };
  private readonly outer: Container[] = [];
  /** By depth, where objects tend to be alike. */
  private readonly makers: RecordMaker[] = [];

  constructor(
    private readonly context: JsonContext | undefined,
    private readonly options: JsonOptions,
  ) {}

  open(): void {
    const { maxDepth = MAX_DEPTH } = this.options;
    if (this.outer.push(this.current) > maxDepth) raise("json", `json: nested more than ${maxDepth} levels deep`);
    this.current = { keys: [], values: [] };
  }

  addKey(key: string): void {
    if (this.options.refuseReserved && RESERVED_KEYS.has(key)) raise("json", `json: the key '${key}' is reserved`);
    this.current.keys.push(wellFormed(key));
  }

  add(value: Value): void {
    checkListLength(this.current.values.push(value));
  }

  closeArray(): void {
    this.close(this.current.values);
  }

  closeObject(): void {
    const maker = this.makers[this.outer.length] ?? new RecordMaker();
    this.makers[this.outer.length] = maker;
    const map = maker.make(this.current.keys, this.current.values);
    this.close(this.context && map.has("_variant") && map.has("_type") ? variantFrom(map, this.context) : map);
  }

  result(): Value {
    return this.current.values[0] as Value;
  }

  private close(value: Value): void {
    this.current = this.outer.pop() as Container;
    this.add(value);
  }
}

function variantFrom(map: SomaMap, { types, variants }: JsonContext): Variant {
  const type = map.get("_type") as Value;
  const name = map.get("_variant") as Value;
  const definition = typeof name === "string" ? variants.get(name) : undefined;
  if (definition?.type.name !== type) {
    raise("type", `the JSON names the variant ${preview(type)}::${preview(name)}, which the program does not declare`);
  }
  const fields = SomaMap.from(map.entries().filter(([key]) => key !== "_type" && key !== "_variant"));
  const items = fields.get("_values");
  if (fields.size === 1 && isList(items)) return types.construct(definition, items);
  return types.construct(definition, fields.size === 0 && definition.payload.shape !== "named" ? null : fields);
}
