/**
 * Checks that a handler no longer makes. Those of its helpers count as its own, so moving one into a helper is no
 * change and dropping the call of that helper is. One that comes under a new condition, or into a `try`, is weaker.
 */
import type { Span } from "@soma/lang";
import { oneLineTextOf } from "@soma/lang/internal";
import type { Routine } from "../code/entry-points";
import { remembered } from "../collections";
import type { Change } from "./change";
import { checksOf, type Requirement } from "./checks";
import { describeLoss, lossesBetween } from "./clauses";
import type { Form } from "./form";
import { allImply } from "./implies";
import type { Pair } from "./pair";
import { type Successor, successorsOfRoutines } from "./routines";
import type { Version } from "./version";

interface Lapse {
  readonly lost: Requirement;
  readonly detail: string;
  readonly after: Span;
}

export function* requirementChanges({ before, after }: Pair): Iterable<Change> {
  if (!after) return;
  const reported = new Set<Span>();
  for (const [old, successors] of successorsOfRoutines(before, after)) {
    const was = checksOf(old, before.version).requirements;
    if (was.length === 0) continue;
    const [fewest = []] = successors
      .map((next) => lapsesOf(was, next, after.version))
      .sort((a, b) => a.length - b.length);
    for (const { lost, ...told } of fewest) {
      if (reported.has(lost.span)) continue;
      reported.add(lost.span);
      const place = lost.span.file === old.span.file ? lost.span : old.span;
      yield { kind: "require_removed", subject: subjectOf(old), before: place, ...told };
    }
  }
}

function subjectOf({ body, handler, name }: Routine): string {
  return `${body.cell.name}${handler ? "." : " "}${name}`;
}

function lapsesOf(was: readonly Requirement[], next: Successor, version: Version): Lapse[] {
  const { requirements, followed } = checksOf(next, version, next);
  const is = [...requirements, ...followed];
  const [oldKeys, newKeys] = [new Set(was.map(keyOf)), new Set(is.map(keyOf))];
  const added = requirements.filter((each) => !oldKeys.has(keyOf(each)));
  return was
    .filter((old) => !newKeys.has(keyOf(old)) && !isKept(old, is))
    .map((lost) => {
      const [loss] = added.some(({ form }) => form === lost.form) ? [] : lossesBetween([lost], added);
      const detail = loss
        ? describeLoss(lost.word, loss)
        : `${lost.word} ${oneLineTextOf(lost.span)} no longer applies on every path that it did`;
      return { lost, detail, after: (loss?.successor ?? next).span };
    });
}

function keyOf({ form, conditions }: Requirement): string {
  return `${form.id} ${conditions.map(({ id }) => id)}`;
}

function isKept(old: Requirement, is: readonly Requirement[]): boolean {
  const answers = new Map(old.conditions.map((condition) => [condition, true]));
  const held = (condition: Form): boolean => remembered(answers, condition, () => allImply(old.conditions, condition));
  const applying = is.filter(({ conditions }) => conditions.every(held)).map(({ form }) => form);
  return allImply(applying, old.form);
}
