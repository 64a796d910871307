/** Pieces of messages. */
import { typeText, type VariantDefinition } from "../model/program";
import type { Span } from "../source/source-file";
import type * as syntax from "../syntax/tree";

/** A longer list would bury the message; the rest is counted instead. */
export const MAX_LISTED = 5;

export function counted(count: number, noun: string): string {
  return `${count === 0 ? "no" : count} ${noun}${count === 1 ? "" : "s"}`;
}

/** "`a`, `b` and `c`", or "`a`, … and 7 more" when `names` is only the start of `total`. */
export function listed(names: readonly string[], total: number): string {
  const items = names.map((name) => `\`${name}\``);
  if (total > names.length) items.push(`${total - names.length} more`);
  const last = items.pop() ?? "";
  return items.length === 0 ? last : `${items.join(", ")} and ${last}`;
}

export function signatureText({ name, parameters }: syntax.Signature | syntax.HandlerSection): string {
  return `${name.text}(${parametersText(parameters)})`;
}

export function variantText({ name, payload }: VariantDefinition): string {
  switch (payload.shape) {
    case "unit":
      return name;
    case "tuple":
      return `${name}(${payload.items.map(typeText).join(", ")})`;
    case "named":
      return `${name} { ${parametersText(payload.fields)} }`;
  }
}

/** A pattern that matches every value of the variant. */
export function patternText({ name, payload }: VariantDefinition): string {
  switch (payload.shape) {
    case "unit":
      return name;
    case "tuple":
      return `${name}(${payload.items.map(() => "_").join(", ")})`;
    case "named":
      return `${name} { ${payload.fields.map((field) => field.name.text).join(", ")} }`;
  }
}

/** The keyword that opens a construct, for when marking all of it would hide the point. */
export function keywordSpan({ span }: syntax.Node, keyword: string): Span {
  return { ...span, end: span.start + keyword.length };
}

function parametersText(parameters: readonly syntax.Parameter[]): string {
  return parameters.map(({ name, type }) => `${name.text}: ${typeText(type)}`).join(", ");
}
