/** Declared types, as the runtime enforces them. Only what a declaration guarantees is ever known of a value. */
import { type Program, type SumType, typeText, type VariantDefinition } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { and, equals, ite, or } from "../smt/logic";
import { derive, isNode, type Term, unknown, variable, view } from "../smt/term";
import { entryOf, lengthOf } from "./containers";
import type { Texts } from "./texts";
import { ABSENT, is, isAny, type Kind, make, orUnit, part, UNIT, variant } from "./value";

type Type = syntax.TypeExpression;

/** A value on its way into a parameter, a slot or a variant's field. */
export interface Fitted {
  /** Without this it is refused. With it, a container may still be, for one of its entries. */
  readonly mayFit: Term;
  readonly value: Term;
}

export const SCALARS: ReadonlyMap<string, Exclude<Kind, "variant">> = new Map([
  ["Int", "int"],
  ["String", "text"],
  ["Bool", "bool"],
  ["Float", "float"],
]);

export class Types {
  readonly definitions: readonly VariantDefinition[];

  constructor(
    private readonly program: Program,
    private readonly texts: Texts,
  ) {
    this.definitions = [...program.variants.values()];
  }

  numberOf(definition: VariantDefinition): bigint {
    return BigInt(this.definitions.indexOf(definition));
  }

  isVariant(definition: VariantDefinition, value: Term): Term {
    return and(is("variant", value), equals(part("definition", value), this.numberOf(definition)));
  }

  /** The key and the type of each field or item. */
  fieldsOf({ payload }: VariantDefinition): Map<bigint, Type> {
    if (payload.shape === "tuple") return new Map(payload.items.map((type, at) => [BigInt(at), type]));
    const fields = payload.shape === "named" ? payload.fields : [];
    return new Map(fields.map(({ name, type }) => [this.texts.keyOf(name.text), type]));
  }

  /** Reads a field of a value that is this variant. */
  field(value: Term, key: bigint, type: Type): Term {
    const entry = entryOf(part("variant", value), key);
    return isTypedContainer(type) ? this.#element(entry, type) : this.known(entry, type);
  }

  /** Anything that a caller could pass. */
  argument(type: Type): Term {
    const value = variable("Val");
    const scalar = SCALARS.get(type.name);
    if (scalar) return make(scalar, variable(scalar === "bool" ? "Bool" : scalar === "float" ? "Ref" : "Int"));
    return type.name === "Map" ? this.#element(value, type) : this.known(value, type);
  }

  /** A value that has passed the type's check, in a form that shows it. */
  known(value: Term, type: Type | undefined): Term {
    const scalar = type && SCALARS.get(type.name);
    if (scalar) return make(scalar, part(scalar, value));
    if (type?.name === "List") return make("list", this.#typed(part("list", value), type));
    if (type?.name === "Map") {
      const map = make("map", this.#typed(part("map", value), type));
      const rest =
        type.arguments.length === 0 ? ite(is("other", value), make("other", part("other", value)), map) : map;
      return ite(is("variant", value), variant(part("definition", value), part("variant", value)), rest);
    }
    const sum = this.sumOf(type);
    if (!sum) return orUnit(value);
    const numbers = sum.variants.map((definition): Term => this.numberOf(definition));
    const number = numbers.reduce((rest, each) => ite(equals(part("definition", value), each), each, rest));
    return variant(number, part("variant", value));
  }

  /** A slot converts no Map to a record. */
  fit(value: Term, type: Type | undefined, destination: "parameter" | "field" | "slot"): Fitted {
    if (!type) return { mayFit: true, value };
    const takesUnit =
      destination === "parameter" ? type.name === "Map" : destination === "field" && isTypedContainer(type);
    const fitted = this.#fit(value, type, destination !== "slot");
    const isUnit = takesUnit && is(UNIT, value);
    return { mayFit: or(isUnit, fitted.mayFit), value: ite(isUnit, UNIT, fitted.value) };
  }

  sumOf(type: Type | undefined): SumType | undefined {
    const sum = type && !SCALARS.has(type.name) && !isContainer(type) ? this.program.types.get(type.name) : undefined;
    return sum?.variants.length ? sum : undefined;
  }

  #fit(value: Term, type: Type, makesRecords: boolean): Fitted {
    const scalar = SCALARS.get(type.name);
    if (scalar === "float") {
      const converted = ite(is("int", value), make("float", unknown("as_float", "Ref", part("int", value))), value);
      return { mayFit: isAny(["int", "float"], value), value: this.known(converted, type) };
    }
    if (scalar) return { mayFit: is(scalar, value), value: this.known(value, type) };
    const sum = this.sumOf(type);
    if (sum) return this.#fitSum(value, sum, type, makesRecords);
    if (!isContainer(type)) return { mayFit: true, value };
    const kind = type.name === "List" ? "list" : "map";
    const converted = ite(is(kind, value), make(kind, this.#converted(part(kind, value), type)), value);
    const mayFit = kind === "list" ? is(kind, value) : isAny(["map", "variant", "other"], value);
    return { mayFit, value: this.known(converted, type) };
  }

  #fitSum(value: Term, sum: SumType, type: Type, makesRecords: boolean): Fitted {
    const [first] = sum.variants;
    const isOne = or(...sum.variants.map((definition) => this.isVariant(definition, value)));
    if (makesRecords && sum.variants.length === 1 && first?.payload.shape === "named") {
      const keepsEntries = first.payload.fields.every((field) => !this.#converts(field.type));
      const payload = ite(and(keepsEntries, is("map", value)), part("map", value), variable("Ref"));
      const record = variant(this.numberOf(first), ite(isOne, part("variant", value), payload));
      return { mayFit: or(isOne, isAny(["map", "text"], value)), value: record };
    }
    let fitted = { mayFit: isOne, value: this.known(value, type) };
    for (const definition of sum.variants.filter(({ payload }) => payload.shape === "unit")) {
      const isName = and(is("text", value), equals(part("text", value), this.texts.keyOf(definition.name)));
      const named = variant(this.numberOf(definition), "no_ref");
      fitted = { mayFit: or(fitted.mayFit, isName), value: ite(isName, named, fitted.value) };
    }
    return fitted;
  }

  /** Where entries may be converted, the result is another container of the same length. */
  #converted(ref: Term, type: Type): Term {
    const element = type.arguments.at(-1);
    if (!element || !this.#converts(element) || (isNode(ref) && ref.shape?.elements === typeText(element))) return ref;
    const copy = variable("Ref");
    return view(copy, { entry: (key) => entryOf(copy, key), length: lengthOf(ref) });
  }

  #converts(type: Type | undefined): boolean {
    if (!type) return false;
    return isContainer(type) ? this.#converts(type.arguments.at(-1)) : type.name === "Float" || !!this.sumOf(type);
  }

  #typed(ref: Term, { name, arguments: types }: Type): Term {
    const element = types.at(-1);
    if (!element || !isNode(ref) || ref.shape?.elements === typeText(element)) return ref;
    const entry = (key: Term): Term => {
      const raw = entryOf(ref, key);
      return ite(name === "Map" && is(ABSENT, raw), ABSENT, this.#element(raw, element));
    };
    const shape = { entry, length: lengthOf(ref), sum: ref.shape?.sum, elements: typeText(element) };
    return derive(ref, ["typed", name, shape.elements], () => view(ref, shape));
  }

  /** Inside a container, only a scalar type refuses `()`. */
  #element(value: Term, type: Type): Term {
    return ite(!SCALARS.has(type.name) && is(UNIT, value), UNIT, this.known(value, type));
  }
}

function isContainer({ name }: Type): boolean {
  return name === "List" || name === "Map";
}

function isTypedContainer(type: Type): boolean {
  return isContainer(type) && type.arguments.length > 0;
}
