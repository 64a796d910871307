/** Declared types at run time. Each is compiled once into a function that checks a value, and converts it where the language does. */
import { type Program, type SumType, typeText, type VariantDefinition } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { raise, SomaError } from "../errors";
import { describe, preview } from "./display";
import {
  fitElements,
  fitEntries,
  fitsAnything,
  listFit,
  mapFit,
  misfit,
  orUnit,
  RESULT_SCALARS,
  SCALARS,
  unstorable,
} from "./fits";
import { fromJson } from "./json";
import { SomaMap } from "./map";
import { type Fit, Misfit } from "./misfit";
import { PairMemo } from "./pair-memo";
import { isList, type List, type Value, Variant } from "./value";

export { type Fit, Misfit };

/** Where a value is going, which decides what is converted: everything, all but records, or nothing. */
type Destination = "parameter" | "slot" | "result";

/** A variant's fields by name, or its items by position. */
type PayloadFits = ReadonlyMap<string | number, Fit>;

export class DeclaredTypes {
  private readonly payloads = new Map<VariantDefinition, PayloadFits>();
  /** Of the check that is under way. */
  private memo: PairMemo<Value | Misfit> | undefined;

  constructor(private readonly program: Pick<Program, "types" | "variants">) {}

  parameter(type: syntax.TypeExpression): Fit {
    const fit = this.compile(type, "parameter");
    return type.name === "Map" ? orUnit(fit) : fit;
  }

  /** For a value inside a parameter's List or Map. */
  element(type: syntax.TypeExpression): Fit {
    return this.nested(type, "parameter");
  }

  /** For the result type that a face declares. */
  result(type: syntax.TypeExpression): Fit {
    const fit = this.compile(type, "result");
    return type.name === "List" || type.name === "Map" ? orUnit(fit) : fit;
  }

  slotValue(type: syntax.TypeExpression | undefined): Fit {
    const fit = type ? this.compile(type, "slot") : fitsAnything;
    return (value) => unstorable(value) ?? fit(value);
  }

  /** The one variant, with named fields, that makes this a record type. */
  recordOf(type: syntax.TypeExpression): VariantDefinition | undefined {
    const variants = this.sumOf(type)?.variants;
    return variants?.length === 1 && variants[0]?.payload.shape === "named" ? variants[0] : undefined;
  }

  /** Whether every value has this type: it is `Any`, or a name that the program does not declare. */
  isUnchecked(type: syntax.TypeExpression): boolean {
    return this.compile(type, "parameter") === fitsAnything;
  }

  construct(definition: VariantDefinition, payload: null | List | SomaMap): Variant {
    const fitted = this.fitPayload(definition, payload);
    if (fitted instanceof Misfit) raise("type", `variant ${definition.name} ${fitted.problem}`);
    return new Variant(definition, fitted);
  }

  /** The value as an existing named field of the variant would hold it. */
  field({ definition }: Variant, name: string, value: Value): Value {
    const fit = this.payloadFits(definition).get(name);
    if (!fit) raise("type", `variant ${definition.name} has no field '${preview(name)}'`);
    const fitted = fit(value);
    if (fitted instanceof Misfit) raise("type", `variant ${definition.name} ${fitted.within(`.${name}`).problem}`);
    return fitted;
  }

  private sumOf({ name }: syntax.TypeExpression): SumType | undefined {
    const sum = this.program.types.get(name);
    return sum?.variants.length ? sum : undefined;
  }

  /** Refuses `()` for every type that it checks; the callers differ in where they let it through. */
  private compile(type: syntax.TypeExpression, destination: Destination): Fit {
    const scalar = (destination === "result" ? RESULT_SCALARS : SCALARS).get(type.name);
    if (scalar) return scalar;
    if (type.name === "List" || type.name === "Map") {
      const last = type.arguments.at(-1);
      const element = last && this.nested(last, destination);
      const fit =
        type.name === "Map" ? mapFit(typeText(type), element) : listFit(typeText(type), element ?? fitsAnything);
      return element ? this.oncePerPart(fit) : fit;
    }
    const sum = this.sumOf(type);
    if (!sum) return fitsAnything;
    const convert = this.conversionTo(sum, this.recordOf(type), destination);
    return (value) => (value instanceof Variant && value.definition.type === sum ? value : convert(value));
  }

  private nested(type: syntax.TypeExpression, destination: Destination): Fit {
    const fit = this.compile(type, destination);
    return SCALARS.has(type.name) ? fit : orUnit(fit);
  }

  /** Checks a List or Map once, however often the value being checked holds it. */
  private oncePerPart(fit: Fit): Fit {
    return (value) => {
      if (!isList(value) && !(value instanceof SomaMap)) return fit(value);
      const outer = this.memo;
      this.memo ??= new PairMemo();
      try {
        return this.memo.of(fit, value, isList(value) ? value.length : value.size, () => fit(value));
      } finally {
        this.memo = outer;
      }
    };
  }

  private conversionTo(sum: SumType, record: VariantDefinition | undefined, destination: Destination): Fit {
    if (record && destination === "parameter") return this.oncePerPart((value) => this.toRecord(record, value));
    if (destination === "result") return (value) => misfit(sum.name, value);
    return (value) => {
      const named = typeof value === "string" ? this.program.variants.get(value) : undefined;
      return named?.type === sum && named.payload.shape === "unit" ? new Variant(named, null) : misfit(sum.name, value);
    };
  }

  private toRecord(record: VariantDefinition, value: Value): Variant | Misfit {
    const fields = typeof value === "string" ? this.parsed(value) : value;
    if (!(fields instanceof SomaMap)) return misfit(record.type.name, value);
    const fitted = this.fitPayload(record, fields);
    return fitted instanceof Misfit ? fitted : new Variant(record, fitted);
  }

  private parsed(text: string): Value {
    try {
      return fromJson(text, { types: this, variants: this.program.variants }, { refuseReserved: true });
    } catch (error) {
      if (error instanceof SomaError) return null;
      throw error;
    }
  }

  private fitPayload(definition: VariantDefinition, payload: null | List | SomaMap): null | List | SomaMap | Misfit {
    const fits = this.payloadFits(definition);
    const { shape } = definition.payload;
    if (shape === "unit" && payload === null) return null;
    if (shape === "tuple" && isList(payload) && payload.length === fits.size) {
      return fitElements(payload, (item, position) => (fits.get(position) as Fit)(item));
    }
    if (shape !== "named" || !(payload instanceof SomaMap)) {
      return new Misfit(formOf(definition), payload === null ? "no values" : describe(payload));
    }
    const wrong = wrongField(fits, payload);
    if (wrong) return new Misfit(formOf(definition), wrong);
    return fitEntries(payload, (value, name) => (fits.get(name) as Fit)(value), fieldStep);
  }

  /** Compiled at first use, since a type may mention itself. */
  private payloadFits(definition: VariantDefinition): PayloadFits {
    let fits = this.payloads.get(definition);
    if (!fits) {
      fits = new Map(payloadTypes(definition).map(([key, type]) => [key, this.payloadFit(type)]));
      this.payloads.set(definition, fits);
    }
    return fits;
  }

  private payloadFit(type: syntax.TypeExpression): Fit {
    const isTypedContainer = (type.name === "List" || type.name === "Map") && type.arguments.length > 0;
    return isTypedContainer ? this.element(type) : this.compile(type, "parameter");
  }
}

function fieldStep(name: string): string {
  return `.${name}`;
}

function payloadTypes({ payload }: VariantDefinition): [string | number, syntax.TypeExpression][] {
  switch (payload.shape) {
    case "unit":
      return [];
    case "tuple":
      return payload.items.map((type, position) => [position, type]);
    case "named":
      return payload.fields.map(({ name, type }) => [name.text, type]);
  }
}

/** The variant as it was declared. */
function formOf(definition: VariantDefinition): string {
  const { name, payload } = definition;
  const parts = payloadTypes(definition).map(([key, type]) =>
    typeof key === "string" ? `${key}: ${typeText(type)}` : typeText(type),
  );
  if (payload.shape === "unit") return `${name} with no values`;
  return payload.shape === "tuple" ? `${name}(${parts.join(", ")})` : `${name} { ${parts.join(", ")} }`;
}

function wrongField(fits: PayloadFits, fields: SomaMap): string | undefined {
  for (const name of fits.keys()) if (!fields.has(String(name))) return `a value missing the field '${name}'`;
  if (fields.size === fits.size) return undefined;
  return `a value with the unknown field '${preview(fields.keys().find((name) => !fits.has(name)) ?? "")}'`;
}
