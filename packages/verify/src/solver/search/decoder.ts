/** From the solver's model to values that a person would have typed. */
import type { Handler, VariantDefinition } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import type { Sighting } from "../execute/journal";
import type { Run } from "../execute/run";
import type { PlainValue } from "../replay";
import { equals, implies, less, not, or, within } from "../smt/logic";
import { isList, type Model, type Printed } from "../smt/oracle";
import type { Preference } from "../smt/script";
import type { Term } from "../smt/term";
import { is, isAny, part } from "../values/value";

type Type = syntax.TypeExpression | undefined;

/** Keys that no literal has, and that therefore get a name. */
const NAMELESS = [-1n, -3n, -5n, -7n, -9n, -11n];
const MAX_DEPTH = 8;
const MAX_LENGTH = 200n;
const BLANKS: Readonly<Record<string, PlainValue>> = { Int: 1, Float: 1.5, String: "x", Bool: true, List: [], Map: {} };

/** Small positive numbers, and Strings that are nothing special. */
export function neatness(values: readonly Term[]): Preference[] {
  return [...new Set(values)].flatMap((value) => {
    const [n, key] = [part("int", value), part("text", value)];
    const isUntyped = is("text", value) !== false;
    const ofInt = [within(n, -1000n, 1001n), within(n, -10n, 11n), less(0n, n), within(n, -1n, 2n)];
    return [
      ...ofInt.map((condition, at) => ({ condition: implies(is("int", value), condition), weight: 4 - at })),
      { condition: implies(is("text", value), or(...NAMELESS.map((each) => equals(key, each)))), weight: 10 },
      { condition: isUntyped && not(isAny(["other", "float", "variant"], value)), weight: 10 },
    ].filter(({ condition }) => typeof condition !== "boolean");
  });
}

export function termsOf(sightings: readonly Sighting[]): Term[] {
  return sightings.flatMap((each) => [each.when, each.of, each.value, ...("key" in each ? [each.key] : [])]);
}

export class Decoder {
  readonly #sightings: readonly Sighting[];
  readonly #names = new Map<bigint, string>();
  #named = 0;

  constructor(
    readonly model: Model,
    sightings: readonly Sighting[],
    private readonly run: Run,
  ) {
    this.#sightings = sightings.filter(({ when }) => this.holds(when));
  }

  holds(condition: Term): boolean {
    return this.model.get(condition) === true;
  }

  number(term: Term): number {
    return Number(this.model.get(term));
  }

  arguments(handler: Handler | undefined, args: readonly Term[]): PlainValue[] {
    return args.map((argument, at) => this.value(argument, handler?.syntax.parameters[at]?.type));
  }

  /** The type fills in whatever the run never looked at. */
  value(term: Term | undefined, type?: Type, depth = 0): PlainValue {
    const printed = term === undefined || depth > MAX_DEPTH ? undefined : this.model.get(term);
    if (!isList(printed)) return printed === "unit" && type?.name !== "Map" ? null : this.#blank(type, depth);
    const [kind, content, payload] = printed;
    if (kind === "a_int") return Number.isSafeInteger(Number(content)) ? Number(content) : (content as bigint);
    if (kind === "a_bool") return content === true;
    if (kind === "a_text") return this.#text(content as bigint, depth);
    if (kind === "a_float") return 1.5;
    if (kind === "a_list") return this.#list(content, type?.arguments.at(-1), depth + 1);
    if (kind === "a_map") return this.#map(content, type?.arguments.at(-1), depth + 1);
    const definition = kind === "a_variant" ? this.run.types.definitions[Number(content)] : undefined;
    return definition ? this.#variant(definition, payload, depth + 1) : this.#blank(type, depth);
  }

  #about<Kind extends Sighting["kind"]>(kind: Kind, of: Printed | undefined): (Sighting & { kind: Kind })[] {
    return this.#sightings.filter(
      (each): each is Sighting & { kind: Kind } => each.kind === kind && this.model.get(each.of) === of,
    );
  }

  #entry(ref: Printed | undefined, key: bigint): Term | undefined {
    return this.#about("entry", ref).find((each) => this.model.get(each.key) === key)?.value;
  }

  #size(kind: "length" | "text-length", of: Printed | undefined): number | undefined {
    const [sighting] = this.#about(kind, of);
    const size = sighting && (this.model.get(sighting.value) as bigint);
    return size === undefined ? undefined : Number(size < MAX_LENGTH ? size : MAX_LENGTH);
  }

  #list(ref: Printed | undefined, element: Type, depth: number): PlainValue {
    return Array.from({ length: this.#size("length", ref) ?? 0 }, (_, at) =>
      this.value(this.#entry(ref, BigInt(at)), element, depth),
    );
  }

  #map(ref: Printed | undefined, element: Type, depth: number): PlainValue {
    const present = this.#about("entry", ref).filter(({ value }) => this.model.get(value) !== "absent");
    return Object.fromEntries(
      present.map(({ key, value }) => [
        this.#text(this.model.get(key) as bigint, depth),
        this.value(value, element, depth),
      ]),
    );
  }

  #variant(definition: VariantDefinition, ref: Printed | undefined, depth: number): PlainValue {
    const fields = [...this.run.types.fieldsOf(definition)].map(
      ([key, type]) => [this.run.texts.textOf(key) ?? "", this.value(this.#entry(ref, key), type, depth)] as const,
    );
    const payload =
      definition.payload.shape === "tuple" ? { _values: fields.map(([, item]) => item) } : Object.fromEntries(fields);
    return { _type: definition.type.name, _variant: definition.name, ...payload };
  }

  #blank(type: Type, depth: number): PlainValue {
    const [first] = this.run.types.sumOf(type)?.variants ?? [];
    if (first && depth <= MAX_DEPTH) return this.#variant(first, undefined, depth + 1);
    return Object.hasOwn(BLANKS, type?.name ?? "") ? (BLANKS[type?.name ?? ""] as PlainValue) : null;
  }

  #text(key: bigint, depth: number): string {
    const known = this.run.texts.textOf(key) ?? this.#names.get(key);
    if (known !== undefined) return known;
    const name = (depth > MAX_DEPTH ? undefined : this.#built(key, depth + 1)) ?? this.#freshName(key);
    this.#names.set(key, name);
    return name;
  }

  #built(key: bigint, depth: number): string | undefined {
    const [json] = this.#about("json", key);
    if (json) return jsonOf(this.value(json.value, undefined, depth));
    const [join] = this.#about("join", key);
    return join && [join.key, join.value].map((half) => this.#text(this.model.get(half) as bigint, depth)).join("");
  }

  /** "a", "b" and so on, as long as the run needs it to be. */
  #freshName(key: bigint): string {
    const count = this.#named++;
    const letter = String.fromCodePoint(97 + (count % 26));
    const name = letter.repeat(Math.floor(count / 26) + 1).padEnd(this.#size("text-length", key) ?? 0, letter);
    return this.run.texts.isKnown(name) ? this.#freshName(key) : name;
  }
}

function jsonOf(value: PlainValue): string {
  if (typeof value === "bigint") return String(value);
  if (Array.isArray(value)) return `[${value.map(jsonOf).join(",")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, entry]) => `${JSON.stringify(key)}:${jsonOf(entry)}`)
    .join(",")}}`;
}
