/** Where storage stops being known: at a task's step boundary, in a loop, and in code that is not followed. */
import type { Span } from "@soma/lang";
import { type Term, variable } from "../smt/term";
import { arbitraryTable, type Place, placesReadBy, type Store } from "../values/tables";
import { UNIT } from "../values/value";
import { commit, demand } from "./commits";
import type { Footprint } from "./footprints";
import type { Claim } from "./journal";
import type { Run } from "./run";

/** Starts a step on whatever other invocations have left, of which only the state rules are known. */
export function beginStep(run: Run): void {
  if (run.script) run.script.interleave?.();
  else run.update({ store: forgetting(run.state.store.keys(), run.state.store) });
  const { store, savepoints } = run.state;
  run.update({ before: store, savepoints: savepoints.map(() => store), called: new Map() });
  const claims = run.setting.claims.filter(({ rule }) => rule.kind === "state");
  run.journal.origins.push({ state: run.state, claims });
  run.mayFail();
}

/** Under a plain entry point the same code is part of one transaction. */
export function endStep(span: Span, run: Run): Term {
  if (!run.context.isTask || run.isDead) return UNIT;
  commit(span, run);
  beginStep(run);
  return UNIT;
}

/** Stands for any run of some code: it may write all that it can, and end any number of steps in between. */
export function skip(what: string, span: Span, reach: Footprint, run: Run): void {
  const footprint = confined(reach, run);
  for (const body of footprint.bodies) run.journal.unfollowed.add(body);
  const step = (next?: () => Term): Term => {
    forget(what, span, footprint, [], run);
    if (!next || !footprint.endsAStep || !run.context.isTask) return UNIT;
    return run.branch(variable("Bool"), () => {
      endStep(span, run);
      return next();
    });
  };
  // The first step began before the code, and the last goes on after it. One more stands for all those between.
  step(() => step(() => step()));
}

/**
 * Stands for doing something any number of times, and leaves the paths that would go round again dead. Each rule
 * that it could break is tried as a lemma: if that holds on entry and after an iteration, it holds at every head.
 */
export function repeat(what: string, span: Span, reach: Footprint, iterate: () => void, run: Run): void {
  const footprint = confined(reach, run);
  const lemmas = run.setting.claims
    .filter(({ rule }) => placesReadBy(rule).some((place) => footprint.places.has(place)))
    .map(({ rule }) => ({ rule, isLemma: true }));
  for (const lemma of lemmas) demand(lemma, run.state, undefined, run);
  // The earlier iterations may have ended steps. That those commits keep the rules is shown in the iteration.
  run.branch(footprint.endsAStep && run.context.isTask && variable("Bool"), () => {
    beginStep(run);
    return UNIT;
  });
  forget(what, span, footprint, lemmas, run);
  iterate();
  for (const lemma of lemmas) demand(lemma, run.state, undefined, run);
  run.assume(false);
}

/**
 * A guard, an invariant or a rule changes nothing, whichever lambda it calls. It must leave no origin either: it is
 * judged apart from its path, so the invariants would be assumed of storage that no run has.
 */
function confined(footprint: Footprint, { context }: Run): Footprint {
  return context.isJudging ? { ...footprint, places: new Set(), bodies: [] } : footprint;
}

function forget(what: string, span: Span, { places, locals }: Footprint, claims: readonly Claim[], run: Run): void {
  const values = [...locals].map((local) => {
    const value = variable("Val");
    run.bind(local, value);
    return value;
  });
  const store = forgetting(places, run.state.store);
  run.update({ store });
  const tables = [...places].flatMap((place) => Object.values(store.get(place) ?? {}) as Term[]);
  if (places.size + locals.size > 0) run.noteGap(what, span, [...values, ...tables]);
  if (places.size > 0) run.journal.origins.push({ state: run.state, claims });
}

function forgetting(places: Iterable<Place>, store: Store): Store {
  const changed = new Map(store);
  for (const place of places) changed.set(place, arbitraryTable(place));
  return changed;
}
