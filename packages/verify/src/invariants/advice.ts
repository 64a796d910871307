/** The words of an unproven write or guard: what is known, and the `require` that would prove it. */

import { type CodeNode, childrenOf, type Program } from "@soma/lang";
import { oneLineTextOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { isFunctionOfArguments } from "../code/builtin-calls";
import { contains } from "../code/contains";
import { isComparison } from "../intervals/comparison";
import { describe } from "../intervals/describe";
import type { Estimate } from "../intervals/estimate";

/** Code to put in the place of a part of a condition. */
export interface Snippet {
  readonly text: string;
  /** What it needs no brackets beside: any operator, a comparison, or none. */
  readonly binds: "tightly" | "as-a-sum" | "loosely";
}

const ARITHMETIC: ReadonlySet<string> = new Set(["+", "-", "*", "/", "%"]);
const MAX_QUOTED = 80;

export function atom(text: string): Snippet {
  return { text, binds: "tightly" };
}

export function snippetOf(node: syntax.Expression): Snippet {
  const text = oneLineTextOf(node.span);
  if (node.kind === "binary") return { text, binds: ARITHMETIC.has(node.operator) ? "as-a-sum" : "loosely" };
  const isLoose = node.kind === "unary" || (node.kind === "call" && node.style === "pipe");
  // The key of `slot.name = v` is a String that was written without quotes.
  if (node.kind === "string") return atom(text.startsWith('"') ? text : `"${text}"`);
  return { text, binds: isLoose ? "as-a-sum" : "tightly" };
}

export function bracketed({ text, binds }: Snippet): string {
  return binds === "tightly" ? text : `(${text})`;
}

/** The condition's text with some of its parts replaced. */
export function rewritten(condition: syntax.Expression, replace: (node: CodeNode) => Snippet | undefined): string {
  const { file, start, end } = condition.span;
  let [text, copied] = ["", start];
  const visit = (node: CodeNode, parent: CodeNode | undefined): void => {
    const snippet = replace(node);
    if (!snippet) {
      for (const child of childrenOf(node)) if (child) visit(child, node);
      return;
    }
    const isCompared = parent?.kind === "binary" && isComparison(parent.operator);
    const isBare = !parent || (isCompared && snippet.binds === "as-a-sum");
    text += file.text.slice(copied, node.span.start) + (isBare ? snippet.text : bracketed(snippet));
    copied = node.span.end;
  };
  visit(condition, undefined);
  return (text + file.text.slice(copied, end)).replace(/\s*\n\s*/g, " ");
}

/** Whether the prover takes the expression, written twice, for one value, and whether it is short enough to quote. */
export function isRepeatable(expression: syntax.Expression, { calls }: Program): boolean {
  return !contains(expression, (node) => {
    const target = node.kind === "call" ? calls.get(node)?.target : undefined;
    if (!target) return node.kind === "block" || node.kind === "record";
    if (target.kind === "builtin") return !isFunctionOfArguments(target.builtin);
    return target.kind !== "value-method" || target.otherwise !== undefined;
  });
}

export function isQuotable({ span }: syntax.Node): boolean {
  return span.end - span.start <= MAX_QUOTED;
}

/** `what` is code in backticks, or a phrase. */
export function whatIsKnown(what: string, value: Estimate): string {
  const description = describe(value);
  return description ? `${what} is only known to be ${description}` : `nothing is known of ${what}`;
}

export const STALE =
  "was read before a step boundary of a `[task]`, where others may change it; read it again afterwards";
export const NOT_FOLLOWED = "the interval prover does not follow all that the condition computes";
