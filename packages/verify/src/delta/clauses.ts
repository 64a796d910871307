/** Conditions as lists of conjuncts, and the sentence for one that a new version no longer implies. */
import type { Span } from "@soma/lang";
import { oneLineTextOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { conjunctsOf } from "../invariants/conjuncts";
import type { Form } from "./form";
import { allImply, haveOneSubject } from "./implies";
import type { Reading } from "./reading";

export interface Clause {
  readonly form: Form;
  readonly span: Span;
}

export interface Loss {
  readonly lost: Clause;
  /** The new clause that seems to have taken its place. */
  readonly successor: Clause | undefined;
}

export function clausesOf(condition: syntax.Expression | undefined, reading: Reading): Clause[] {
  return (condition ? conjunctsOf(condition) : []).map((node) => ({ form: reading.formOf(node), span: node.span }));
}

export function lossesBetween(before: readonly Clause[], after: readonly Clause[]): Loss[] {
  const [was, is] = [new Set(before.map(({ form }) => form)), new Set(after.map(({ form }) => form))];
  const added = after.filter(({ form }) => !was.has(form));
  const lost = before.filter(({ form }) => !is.has(form) && !allImply([...is], form));
  const soleSuccessor = lost.length === 1 && added.length === 1 ? added[0] : undefined;
  return lost.map((clause) => ({
    lost: clause,
    successor: added.find(({ form }) => haveOneSubject(clause.form, form)) ?? soleSuccessor,
  }));
}

/** Such as `invariant weakened from >= 0 to >= -100`, where both begin with the `subject` that the reader knows. */
export function describeLoss(noun: string, { lost, successor }: Loss, subject?: string): string {
  const was = oneLineTextOf(lost.span);
  if (!successor) return `${noun} ${was} removed`;
  const is = oneLineTextOf(successor.span);
  if (was === is) return `${noun} ${was} changed, through what it reads or calls`;
  const start = [was, is].every((text) => text.startsWith(`${subject} `)) ? `${subject} `.length : 0;
  return `${noun} weakened from ${was.slice(start)} to ${is.slice(start)}`;
}
