/** Declared types as JSON Schema. A client may not spell a variant, so a sum type has one schema each way. */
import type { Program, SumType, VariantDefinition } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";

export type Schema = Readonly<Record<string, unknown>>;

type Direction = "input" | "output";

const SCALARS: ReadonlyMap<string, string> = new Map([
  ["Int", "integer"],
  ["Float", "number"],
  ["String", "string"],
  ["Bool", "boolean"],
]);

export function isScalar({ name }: syntax.TypeExpression): boolean {
  return SCALARS.has(name);
}

export function objectOf(properties: readonly (readonly [string, Schema])[], required = properties.length): Schema {
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    required: properties.slice(0, required).map(([name]) => name),
    additionalProperties: false,
  };
}

export function orNull(schema: Schema): Schema {
  return Object.keys(schema).length === 0 ? schema : { anyOf: [schema, { type: "null" }] };
}

export class Schemas {
  /** The sum types that have been referred to. */
  readonly components = new Map<string, Schema>();

  constructor(private readonly program: Pick<Program, "types">) {}

  of(type: syntax.TypeExpression, direction: Direction): Schema {
    // NaN and the infinities are sent as `null`.
    if (type.name === "Float" && direction === "output") return { type: ["number", "null"] };
    if (isScalar(type)) return { type: SCALARS.get(type.name) };
    const last = type.arguments.at(-1);
    if (type.name === "List") return { type: "array", items: this.#element(last, direction) };
    if (type.name === "Map") return { type: "object", additionalProperties: this.#element(last, direction) };
    const sum = this.program.types.get(type.name);
    return sum?.variants.length ? this.#reference(sum, direction) : {};
  }

  /** Inside a List or a Map, only a scalar type refuses `()`. */
  #element(type: syntax.TypeExpression | undefined, direction: Direction): Schema {
    if (!type) return {};
    return isScalar(type) ? this.of(type, direction) : orNull(this.of(type, direction));
  }

  #reference(sum: SumType, direction: Direction): Schema {
    const name = direction === "input" ? `${sum.name}.input` : sum.name;
    if (!this.components.has(name)) {
      // A type may mention itself.
      this.components.set(name, {});
      const schema =
        direction === "input" ? this.#input(sum) : { oneOf: sum.variants.map((each) => this.#tagged(each)) };
      this.components.set(name, schema);
    }
    return { $ref: `#/components/schemas/${name}` };
  }

  /** A record's fields, or else the name of a variant that has none. */
  #input({ variants }: SumType): Schema {
    const [first, second] = variants;
    if (first?.payload.shape === "named" && !second) return objectOf(this.#fields(first.payload.fields, "input"));
    const names = variants.filter(({ payload }) => payload.shape === "unit").map(({ name }) => name);
    return names.length > 0 ? { type: "string", enum: names } : { not: {}, description: "No client can send one." };
  }

  #tagged({ name, type, payload }: VariantDefinition): Schema {
    const tags: [string, Schema][] = [
      ["_type", { const: type.name }],
      ["_variant", { const: name }],
    ];
    switch (payload.shape) {
      case "unit":
        return objectOf(tags);
      case "named":
        return objectOf([...tags, ...this.#fields(payload.fields, "output")]);
      case "tuple": {
        const items = payload.items.map((item) => this.#field(item, "output"));
        const values = { type: "array", minItems: items.length, maxItems: items.length };
        return objectOf([...tags, ["_values", items.length > 0 ? { ...values, prefixItems: items } : values]]);
      }
    }
  }

  #fields(fields: readonly syntax.Parameter[], direction: Direction): [string, Schema][] {
    return fields.map(({ name, type }) => [name.text, this.#field(type, direction)]);
  }

  /** A field that is a List or a Map with an element type may be `()`. */
  #field(type: syntax.TypeExpression, direction: Direction): Schema {
    return type.arguments.length > 0 ? this.#element(type, direction) : this.of(type, direction);
  }
}
