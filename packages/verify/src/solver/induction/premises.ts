/**
 * What may be assumed in proving one goal, with no quantifiers: each rule and invariant that bears on the goal is
 * stated at every tuple of the keys that the goal mentions. That is sound, and decidable while arithmetic is linear.
 */
import type { Invariant, Rule, Slot } from "@soma/lang";
import { allStatesOf, oneLineTextOf } from "@soma/lang/internal";
import { isFactAboutStorage } from "../../invariants/storage-facts";
import { invariantHolds, invariantsOn, keyIn } from "../execute/gate";
import type { Claim, Goal, Origin } from "../execute/journal";
import { ruleHolds } from "../execute/judge";
import type { Run } from "../execute/run";
import { equals, implies, or, select } from "../smt/logic";
import { coneOf, isOperator, sortOf, type Term } from "../smt/term";
import { entryAt, isPresent, isSlot, type Place, placesReadBy, tableIn } from "../values/tables";
import { Aggregates } from "./aggregates";

export interface Premises {
  readonly facts: readonly Term[];
  readonly claims: ReadonlySet<Claim>;
  readonly invariants: ReadonlySet<Invariant>;
}

/** Leaving out keys loses proofs, but never gives a false one. */
const MAX_KEYS = 48;
const MAX_TUPLES = 2000;

/** `denial` says that the goal fails, at `goalKeys`. */
export function premisesOf(
  denial: Term,
  goalKeys: readonly Term[],
  goal: Goal,
  stands: (claim: Claim) => boolean,
  run: Run,
): Premises {
  const origins = run.journal.origins.slice(0, goal.origins);
  const { places, claims, invariants } = bearingOn(
    denial,
    origins.flatMap((origin) => origin.claims).filter(stands),
    run,
  );
  const rulesAt = (keys: readonly Term[]): Term[] =>
    origins.flatMap(({ state, claims: held }) =>
      held
        .filter((claim) => claims.has(claim))
        .flatMap(({ rule }) =>
          tuples(keys, rule.body.parameters.length).map((tuple) =>
            implies(state.when, ruleHolds(rule, tuple, state, run)),
          ),
        ),
    );
  // One instance of each rule brings in its literals and its aggregates.
  const own = [...new Set([...goalKeys, ...keysIn([denial])])];
  const sample = [denial, ...rulesAt(own.slice(0, 1))];
  const aggregates = new Aggregates(origins, places, coneOf(sample));
  const keys = [...new Set([...own, ...aggregates.witnesses, ...keysIn(sample)])].slice(0, MAX_KEYS);
  const rules = rulesAt(keys);
  const allKeys = [...new Set([...keys, ...keysIn(rules)])].slice(0, 2 * MAX_KEYS);
  const entries = origins.flatMap((origin) =>
    [...places].flatMap((place) => entryFacts(place, allKeys, origin, invariants, run)),
  );
  return {
    facts: [...new Set([...rules, ...entries, ...aggregates.factsAt(keys)])].filter((fact) => fact !== true),
    claims,
    invariants,
  };
}

/** In words. That a rule held before is the induction itself, and not worth saying of that rule. */
export function assumptionsIn(all: readonly Premises[], proving?: Rule): string[] {
  const rules = all.flatMap(({ claims }) => [...claims].filter(({ rule, isLemma }) => !isLemma && rule !== proving));
  const invariants = all.flatMap((premises) => [...premises.invariants]);
  return [
    ...new Set([
      ...rules.map(({ rule }) => `the rule \`${rule.name}\``),
      ...invariants.map(({ condition }) => `the invariant \`${oneLineTextOf(condition.span)}\``),
    ]),
  ];
}

/** Whatever shares a slot or a machine with the goal, or with something else that does. */
function bearingOn(
  denial: Term,
  candidates: readonly Claim[],
  run: Run,
): Omit<Premises, "facts"> & { places: Set<Place> } {
  const places = placesIn([denial]);
  const claims = new Set<Claim>();
  const invariants = new Set<Invariant>();
  // A set visits what is added to it while it is being walked.
  for (const place of places) {
    for (const claim of candidates.filter(({ rule }) => placesReadBy(rule).includes(place))) {
      claims.add(claim);
      for (const read of placesReadBy(claim.rule)) places.add(read);
    }
    const guarding = isSlot(place)
      ? invariantsOn(place)
      : place.cell.invariants.filter(({ uses }) => uses.has("status"));
    for (const invariant of guarding.filter((each) => isFactAboutStorage(each, run.program))) {
      invariants.add(invariant);
      for (const slot of invariant.guards) places.add(slot);
      if (invariant.uses.has("status") && invariant.cell.machine) places.add(invariant.cell.machine);
    }
  }
  return { places, claims, invariants };
}

export function placesIn(terms: readonly Term[]): Set<Place> {
  return new Set([...coneOf(terms)].flatMap(({ owner }) => (owner ? [owner as Place] : [])));
}

/** The keys and positions at which the terms read or write storage. */
export function keysIn(terms: readonly Term[]): Term[] {
  const isTableAccess = (node: Term): boolean =>
    (isOperator(node, "select") || isOperator(node, "store")) && sortOf(node.args[0] as Term) !== "Entries";
  return [...coneOf(terms)].filter(isTableAccess).map(({ args }) => args[1] as Term);
}

function tuples(keys: readonly Term[], length: number): Term[][] {
  const usable = keys.slice(0, Math.floor(MAX_TUPLES ** (1 / length)));
  let all: Term[][] = [[]];
  for (let at = 0; at < length; at++) all = all.flatMap((tuple) => usable.map((key) => [...tuple, key]));
  return all;
}

/** An invariant says nothing of a key that is absent. An instance may be in any state, since an operator can move it. */
function entryFacts(
  place: Place,
  keys: readonly Term[],
  { state }: Origin,
  invariants: ReadonlySet<Invariant>,
  run: Run,
): Term[] {
  const table = tableIn(state.store, place);
  const ofSlot = (slot: Slot, key: Term): Term[] =>
    invariantsOn(slot)
      .filter((invariant) => invariants.has(invariant))
      .map((invariant) => {
        const value = entryAt(slot, table, key, run.types);
        return invariantHolds({ invariant, target: slot, key: keyIn(slot, key), value, growth: 0n }, state, run);
      });
  const targets = isSlot(place) ? [] : [...allStatesOf(place).keys()].map((name) => run.texts.keyOf(name));
  return keys.flatMap((key) => {
    const facts = isSlot(place)
      ? ofSlot(place, key)
      : [or(...targets.map((to) => equals(select(table.values, key), to)))];
    return facts.map((fact) => implies(state.when, implies(isPresent(place, table, key), fact)));
  });
}
