/** Values as stored text, and back, exactly. The format is part of docs/storage.md. */
import type { Program, SumType, VariantDefinition } from "@soma/lang";
import { SomaMap } from "../values/map";
import { Float, isList, type List, typeOf, type Value, Variant } from "../values/value";

/** JSON, in which every object says what it stands for. Maps are lists of pairs, which keeps their order. */
type Stored =
  | null
  | boolean
  | number
  | string
  | readonly Stored[]
  | { readonly int: string }
  | { readonly float: string }
  | { readonly map: readonly (readonly [string, Stored])[] }
  | { readonly type: string; readonly variant: string; readonly payload: Stored };

export function encode(value: Value): string {
  return JSON.stringify(stored(value));
}

function stored(value: Value): Stored {
  if (typeof value === "bigint") return { int: value.toString() };
  if (typeof value !== "object" || value === null) return value;
  if (isList(value)) return value.map(stored);
  if (value instanceof Float) return { float: Object.is(value.value, -0) ? "-0" : String(value.value) };
  if (value instanceof SomaMap) return { map: value.entries().map(([key, entry]) => [key, stored(entry)]) };
  if (!(value instanceof Variant)) throw new TypeError(`a ${typeOf(value)} cannot be stored`);
  return { type: value.definition.type.name, variant: value.definition.name, payload: stored(value.payload) };
}

export class Decoder {
  /** For variants that the program no longer declares in their stored shape. They stay readable, and match no pattern. */
  readonly #retired = new Map<string, VariantDefinition>();

  constructor(private readonly program: Pick<Program, "types">) {}

  decode(text: string): Value {
    return this.#value(JSON.parse(text));
  }

  #value(value: Stored): Value {
    if (typeof value !== "object" || value === null) return value;
    if ("length" in value) return value.map((item) => this.#value(item));
    if ("int" in value) return BigInt(value.int);
    if ("float" in value) return new Float(Number(value.float));
    if ("map" in value) return SomaMap.from(value.map.map(([key, entry]) => [key, this.#value(entry)]));
    if (!("variant" in value)) throw new SyntaxError("a stored value has an unknown form");
    const payload = this.#value(value.payload) as null | List | SomaMap;
    return new Variant(this.#definition(value.type, value.variant, payload), payload);
  }

  #definition(typeName: string, name: string, payload: null | List | SomaMap): VariantDefinition {
    const declared = this.program.types.get(typeName)?.variants.find((variant) => variant.name === name);
    if (declared && hasShapeOf(declared, payload)) return declared;
    const key = `${typeName}.${name}`;
    const type: SumType = { name: typeName, variants: [] };
    const retired = this.#retired.get(key) ?? { name, type, payload: { shape: "unit" }, syntax: undefined };
    this.#retired.set(key, retired);
    return retired;
  }
}

/** A record that has gained or lost fields is still that record. */
function hasShapeOf({ payload: declared }: VariantDefinition, payload: null | List | SomaMap): boolean {
  if (declared.shape === "tuple") return isList(payload) && payload.length === declared.items.length;
  return declared.shape === "unit" ? payload === null : payload instanceof SomaMap;
}
