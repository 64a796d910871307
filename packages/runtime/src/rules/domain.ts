/**
 * The Strings that stand for all in a `forall`. The check lets a variable be only a key, or a side of `==` or `!=`,
 * so the Strings that are neither stored nor written in the rule all behave alike: one for each variable will do.
 */
import { allStatesOf, type Rule, walk } from "@soma/lang";
import type { ProgramState } from "../state/state";
import { SomaMap } from "../values/map";
import { isList, type Value, Variant } from "../values/value";
import { instancesOf, type Snapshot } from "./snapshot";

export function domainOf(rule: Rule, state: ProgramState, past: Snapshot | undefined): string[] {
  const texts = new Set<string>();
  for (const slot of rule.slots) {
    for (const source of past ? [state, past] : [state]) addTextsIn(source.slot(slot).content(), texts);
  }
  for (const machine of rule.machines) {
    for (const instances of [instancesOf(machine, state), past?.instances(machine)]) {
      for (const entry of instances ?? []) addTextsIn(entry, texts);
    }
    for (const name of allStatesOf(machine).keys()) texts.add(name);
  }
  walk(rule.body.block, (node) => {
    if (node.kind === "string") texts.add(node.value);
    if (node.kind === "name" && !rule.body.locals.some(({ name }) => name === node.text)) texts.add(node.text);
  });
  const wanted = texts.size + rule.body.parameters.length;
  for (let count = 1; texts.size < wanted; count++) texts.add(`unused-${count}`);
  return [...texts];
}

function addTextsIn(value: Value, texts: Set<string>): void {
  if (typeof value === "string") texts.add(value);
  else if (value instanceof Variant) addTextsIn(value.payload, texts);
  else if (value instanceof SomaMap) addTextsIn(value.entries(), texts);
  else if (isList(value)) for (const item of value) addTextsIn(item, texts);
}

/** Every way to choose `length` of them, repeats included. */
export function* tuplesOf(domain: readonly string[], length: number): Generator<readonly string[]> {
  if (length === 0) yield [];
  else for (const rest of tuplesOf(domain, length - 1)) for (const text of domain) yield [...rest, text];
}
