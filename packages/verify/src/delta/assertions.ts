/** Assertions that are gone. They may move between test cells and files, and one may grow stricter. */
import { type Cell, DEFAULT_SAMPLE_COUNT, MAX_EXHAUSTIVE_RANGE, oneLineTextOf } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { append } from "../append";
import type { Change } from "./change";
import { clausesOf } from "./clauses";
import type { Form } from "./form";
import { allImply } from "./implies";
import type { Version } from "./version";

interface Assertion {
  readonly cell: Cell;
  readonly rule: syntax.AssertRule | syntax.AssertFailsRule | syntax.PropertyRule;
  readonly form: Form;
}

/** Rules share their state, so the same words twice are two assertions, and each needs a successor of its own. */
export function* assertionChanges(before: Version, after: readonly Version[]): Iterable<Change> {
  const unclaimed = new Map<Form, Assertion[]>();
  for (const assertion of after.flatMap(assertionsOf)) append(unclaimed, assertion.form, assertion);
  const claimFrom = (candidates: Assertion[] | undefined, old: Assertion): boolean => {
    const index = candidates?.findLastIndex((candidate) => covers(candidate, old)) ?? -1;
    return index >= 0 && candidates?.splice(index, 1) !== undefined;
  };
  const changed = assertionsOf(before).filter((old) => !claimFrom(unclaimed.get(old.form), old));
  const added = [...unclaimed.values()].flat();
  const lost = new Map(changed.filter((old) => !claimFrom(added, old)).map(({ rule, cell }) => [rule, cell]));
  for (const [{ span }, { name }] of lost) {
    const cell = after.map(({ program }) => program.cells.get(name)).find((each) => each?.imported === false);
    const detail = `test removed or changed: ${oneLineTextOf(span)}`;
    yield { kind: "test_removed", subject: name, detail, before: span, after: cell?.syntax.name.span };
  }
}

/** The test cells of imported files do not run. A `let` stands for its expression in the rules after it. */
function assertionsOf(version: Version): Assertion[] {
  const assertions: Assertion[] = [];
  for (const cell of version.program.cells.values()) {
    const variables = new Map<string, Form>();
    for (const { syntax: rule, body } of cell.imported ? [] : cell.testRules) {
      const reading = version.readTest(body, { input: (name) => variables.get(name) });
      const form = reading.formOf(rule.expression);
      if (rule.kind === "let") variables.set(rule.name.text, form);
      else if (rule.kind === "assert_fails") assertions.push({ cell, rule, form });
      else if (rule.kind !== "mock")
        assertions.push(...clausesOf(rule.expression, reading).map(({ form }) => ({ cell, rule, form })));
    }
  }
  return assertions;
}

function covers({ rule: is, form }: Assertion, { rule: was, form: old }: Assertion): boolean {
  if (was.kind === "assert_fails") {
    return (
      is.kind === was.kind &&
      form === old &&
      (was.matching === undefined || is.matching?.includes(was.matching) === true)
    );
  }
  if (was.kind === "assert") return is.kind === was.kind && allImply([form], old);
  return is.kind === was.kind && triesAsMuch(is, was) && allImply([form], old);
}

/** A large range is only sampled, so a wider one may try fewer of the old values. */
function triesAsMuch(is: syntax.PropertyRule, was: syntax.PropertyRule): boolean {
  if (is.to - is.from <= MAX_EXHAUSTIVE_RANGE) return is.from <= was.from && is.to >= was.to;
  return (
    is.from === was.from &&
    is.to === was.to &&
    (is.count ?? DEFAULT_SAMPLE_COUNT) >= (was.count ?? DEFAULT_SAMPLE_COUNT)
  );
}
