/** Assertions that are gone. They may move between test cells and files, and one may grow stricter. */
import type { Body, Cell, Program } from "@soma/lang";
import { DEFAULT_SAMPLE_COUNT, MAX_EXHAUSTIVE_RANGE, oneLineTextOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { groupBy } from "../collections";
import type { Change } from "./change";
import { clausesOf } from "./clauses";
import type { Entry } from "./entries";
import type { Form } from "./form";
import { allImply } from "./implies";

interface Assertion {
  readonly entry: Entry;
  readonly cell: Cell;
  readonly rule: syntax.AssertRule | syntax.AssertFailsRule | syntax.PropertyRule;
  readonly form: Form;
  /** What it would call, and an earlier rule of its cell mocks. */
  readonly mocked: readonly string[];
}

/** Mocking these scripts the outside world, and skips none of the program. */
const OUTSIDE = /^(think|approve|now|now_ms|http_\w+)$/;

/**
 * `before` gives each old program with the new ones that may take its tests. Rules share their state, so the same
 * words twice are two assertions, and each needs a successor of its own.
 */
export function* assertionChanges(
  before: ReadonlyMap<Entry, (host: Entry) => boolean>,
  after: readonly Entry[],
): Iterable<Change> {
  const unclaimed = groupBy(after.flatMap(assertionsOf), ({ form }) => form);
  const claim = (old: Assertion, candidates: Assertion[] = [], mayMove = true): boolean => {
    const isInPlace = ({ entry }: Assertion): boolean =>
      (mayMove || entry.path === old.entry.path) && before.get(old.entry)?.(entry) === true;
    const index = candidates.findLastIndex((candidate) => covers(candidate, old) && isInPlace(candidate));
    if (index >= 0) candidates.splice(index, 1);
    return index >= 0;
  };
  const moved = [...before.keys()].flatMap(assertionsOf).filter((old) => !claim(old, unclaimed.get(old.form), false));
  const changed = moved.filter((old) => !claim(old, unclaimed.get(old.form)));
  const added = [...unclaimed.values()].flat();
  for (const old of changed) if (!claim(old, added)) yield lossOf(old, added, after);
}

function lossOf(old: Assertion, added: readonly Assertion[], after: readonly Entry[]): Change {
  const { entry, cell, rule } = old;
  const twin = added.find(({ form }) => form === old.form);
  const mocked = twin ? newMocks(twin, old) : [];
  const fate = mocked.length > 0 ? `now runs against a mock of ${mocked.join(", ")}` : "removed or changed";
  const successor = after.find(({ path }) => path === entry.path)?.checked.program.cells.get(cell.name);
  const detail = `test ${fate}: ${oneLineTextOf(rule.span)}`;
  return { kind: "test_removed", subject: cell.name, detail, before: rule.span, after: successor?.syntax.name.span };
}

/** The test cells of imported files do not run. */
function assertionsOf(entry: Entry): Assertion[] {
  const cells = [...entry.checked.program.cells.values()].filter(({ imported }) => !imported);
  return cells.flatMap((cell) => [...assertionsIn(cell, entry)]);
}

/** A `let` stands for its expression in the rules after it. */
function* assertionsIn(cell: Cell, entry: Entry): Iterable<Assertion> {
  const { version } = entry;
  const variables = new Map<string, Form>();
  const mocks = new Set<string>();
  const mockedByVariable = new Map<string, string[]>();
  for (const { syntax: rule, body } of cell.testRules) {
    const reading = version.readTest(body, { input: (name) => variables.get(name) });
    const called = mocks.size > 0 ? namesCalledFrom(body, version.program) : [];
    const inherited = body.inputs.flatMap(({ name }) => mockedByVariable.get(name) ?? []);
    const mocked = [...new Set([...called.filter((name) => mocks.has(name)), ...inherited])];
    if (rule.kind === "mock") {
      const name = rule.name.text;
      if (!OUTSIDE.test(name) || version.program.handlersByName.has(name)) mocks.add(name);
    } else if (rule.kind === "let") {
      variables.set(rule.name.text, reading.formOf(rule.expression));
      mockedByVariable.set(rule.name.text, mocked);
    } else if (rule.kind === "assert_fails") {
      yield { entry, cell, rule, mocked, form: reading.formOf(rule.expression) };
    } else {
      for (const { form } of clausesOf(rule.expression, reading)) yield { entry, cell, rule, mocked, form };
    }
  }
}

function namesCalledFrom(start: Body, { effects }: Program): string[] {
  const reached = new Set([start]);
  for (const body of reached) for (const callee of effects.get(body)?.callees ?? []) reached.add(callee);
  return [...reached].flatMap(({ calls, emits }) => [
    ...calls.flatMap(({ node, dispatches }) => [node.name.text, ...dispatches.map(({ name }) => name)]),
    ...emits.map(({ node }) => node.event.text),
  ]);
}

function newMocks(is: Assertion, was: Assertion): string[] {
  return is.mocked.filter((name) => !was.mocked.includes(name));
}

function covers(is: Assertion, was: Assertion): boolean {
  return newMocks(is, was).length === 0 && saysAsMuch(is, was);
}

function saysAsMuch({ rule: is, form }: Assertion, { rule: was, form: old }: Assertion): boolean {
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
