/** The numbers that a cost depends on, where the program states them literally. */
import type { Resolution } from "../model/body";
import type * as syntax from "../syntax/tree";

/** The value written for an option, or that it is certainly not given, or that only a run could tell. */
export type Option = syntax.Expression | "absent" | "computed";

/** The last duplicate wins, and a computed key could be a duplicate of any other. */
export function optionOf(options: syntax.Expression | undefined, key: string, program: Resolution): Option {
  if (!options) return "absent";
  const pairs = builtinArguments(options, "map", program);
  if (!pairs) return "computed";
  for (let at = pairs.length - 2; at >= 0; at -= 2) {
    const written = pairs[at];
    if (written?.kind !== "string") return "computed";
    if (written.value === key) return pairs[at + 1] ?? "computed";
  }
  return "absent";
}

/** A fraction is rounded up, which keeps a bound a bound. */
export function literalNumber(option: Option | undefined): bigint | undefined {
  if (typeof option !== "object") return undefined;
  if (option.kind === "float" && Number.isFinite(option.value)) return BigInt(Math.ceil(option.value));
  return option.kind === "int" ? option.value : undefined;
}

/** The length of a literal list, or of a `range` with literal arguments. */
export function literalLength(list: syntax.Expression | undefined, program: Resolution): bigint | undefined {
  if (!list) return undefined;
  const items = literalItems(list, program);
  if (items) return BigInt(items.length);
  const limits = builtinArguments(list, "range", program)?.map(literalNumber);
  if (!limits || limits.includes(undefined)) return undefined;
  const [from, to, step = 1n] = limits;
  if (from === undefined || to === undefined || step === 0n) return undefined;
  const [distance, stride] = step > 0n ? [to - from, step] : [from - to, -step];
  return distance > 0n ? (distance + stride - 1n) / stride : 0n;
}

export function literalItems(
  list: syntax.Expression | undefined,
  program: Resolution,
): readonly syntax.Expression[] | undefined {
  return list && (list.kind === "list" ? list.items : builtinArguments(list, "list", program));
}

/** Undefined unless the expression certainly calls that builtin, and not a handler or a lambda of its name. */
export function builtinArguments(
  expression: syntax.Expression,
  name: string,
  program: Resolution,
): readonly syntax.Expression[] | undefined {
  const site = expression.kind === "call" ? program.calls.get(expression) : undefined;
  return site?.target.kind === "builtin" && site.target.builtin.name === name ? site.arguments : undefined;
}
