/**
 * The Strings that stand for all in a `forall`. The check lets a variable be only a key, or a side of `==` or `!=`,
 * so the Strings that are neither stored nor written in the rule all behave alike: one for each variable will do.
 */
import { type Rule, walk } from "@soma/lang";
import { allStatesOf } from "@soma/lang/internal";
import type { ProgramState } from "../state/state";
import { SomaMap } from "../values/map";
import { isList, type Value, Variant } from "../values/value";
import type { Snapshot } from "./snapshot";

/** With several variables the work is a power of the data's size. Past this, a rule counts as not shown to hold. */
export const MAX_CASES = 4_000_000;

/** How many Strings are remembered so as not to give them twice. It is more than several variables can range over. */
const REMEMBERED = Math.sqrt(MAX_CASES) + 1;

const UNUSED = "unused-";

/** The values to try for a rule's variables, or nothing if there are too many. One variable has no limit. */
export function casesOf(
  rule: Rule,
  state: ProgramState,
  past: Snapshot | undefined,
): Iterable<readonly string[]> | undefined {
  const { length } = rule.body.parameters;
  if (length === 0) return [[]];
  if (length === 1) return singly(domainOf(rule, state, past));
  const domain: string[] = [];
  for (const text of domainOf(rule, state, past)) if (domain.push(text) ** length > MAX_CASES) return undefined;
  return tuplesOf(domain, length);
}

/** It reads the data as it goes, so its memory does not grow with it. In large data a String may come up again. */
function* domainOf(rule: Rule, state: ProgramState, past: Snapshot | undefined): Generator<string> {
  const [recent, notUnused] = [new Set<string>(), new Set<string>()];
  for (const value of valuesSeenBy(rule, state, past)) {
    for (const text of textsIn(value)) {
      if (recent.has(text)) continue;
      if (recent.size === REMEMBERED) recent.clear();
      recent.add(text);
      if (text.startsWith(UNUSED)) notUnused.add(text);
      yield text;
    }
  }
  for (let count = 1, wanted = rule.body.parameters.length; wanted > 0; count++) {
    if (notUnused.has(UNUSED + count)) continue;
    wanted--;
    yield UNUSED + count;
  }
}

function* valuesSeenBy(rule: Rule, state: ProgramState, past: Snapshot | undefined): Generator<Value> {
  for (const slot of rule.slots) {
    yield* state.slot(slot).walk();
    yield* past?.slot(slot).walk() ?? [];
  }
  for (const machine of rule.machines) {
    yield* state.machine(machine).walk();
    yield* past?.instances(machine) ?? [];
    yield* allStatesOf(machine).keys();
  }
  yield* textsWrittenIn(rule);
}

function textsWrittenIn({ body }: Rule): string[] {
  const texts: string[] = [];
  walk(body.block, (node) => {
    if (node.kind === "string") texts.push(node.value);
    if (node.kind === "name" && !body.locals.some(({ name }) => name === node.text)) texts.push(node.text);
  });
  return texts;
}

function textsIn(value: Value, texts: string[] = []): string[] {
  if (typeof value === "string") texts.push(value);
  else if (value instanceof Variant) textsIn(value.payload, texts);
  else if (value instanceof SomaMap) textsIn(value.entries(), texts);
  else if (isList(value)) for (const item of value) textsIn(item, texts);
  return texts;
}

function* singly(domain: Iterable<string>): Generator<readonly string[]> {
  for (const text of domain) yield [text];
}

/** Every way to choose `length` of them, repeats included. */
function* tuplesOf(domain: readonly string[], length: number): Generator<readonly string[]> {
  if (length === 0) yield [];
  else for (const rest of tuplesOf(domain, length - 1)) for (const text of domain) yield [...rest, text];
}
