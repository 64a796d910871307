/** Follows each body that has something to prove, once, and gathers what is seen at its writes, calls and loops. */

import type { Body, CallSite, SlotAccess } from "@soma/lang";
import { isSlotWrite, staticTargetOf, withLambdas } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { isTransition } from "../code/builtin-calls";
import { contains } from "../code/contains";
import { followBody, type Surroundings, surroundingsOf } from "../flow/bodies";
import { changeFrom } from "../flow/counters";
import type { Knowledge } from "../flow/knowledge";
import type { Observer, Run, World } from "../flow/run";
import type { Term } from "../flow/terms";
import { certainInts } from "../intervals/estimate";
import type { Obligation } from "../invariants/obligation";
import { isChecked, transitionObligations } from "../invariants/transitions";
import { writeObligations } from "../invariants/writes";
import type { Entrances } from "./entrances";
import { routineAround } from "./finding";

export interface Survey {
  readonly obligations: Obligation[];
  /** The `while` loops that are not shown to end, each with the reason. */
  readonly endlessLoops: Map<Body, ReadonlyMap<syntax.While, string>>;
  /** For a handler that is not shown to stop calling itself, the call and the reason. */
  readonly endlessRecursion: Map<Body, { readonly site: CallSite; readonly reason: string }>;
}

export function survey(world: World, entrances: Entrances, checkpoint: () => void): Survey {
  const result: Survey = { obligations: [], endlessLoops: new Map(), endlessRecursion: new Map() };
  const visit = (body: Body, surroundings: Surroundings | undefined, isReached: boolean): void => {
    checkpoint();
    const observe = (known: Knowledge): Watcher => new Watcher(body, known, entrances);
    const watcher = isReached ? followBody(body, surroundings, world, observe) : undefined;
    for (const obligation of obligationsIn(body, watcher, world, entrances)) result.obligations.push(obligation);
    if (watcher?.endlessLoops.size) result.endlessLoops.set(body, watcher.endlessLoops);
    if (watcher?.endlessRecursion) result.endlessRecursion.set(body, watcher.endlessRecursion);
    for (const lambda of body.lambdas.filter((lambda) => hasSomethingToProve(lambda, world, entrances))) {
      const around = watcher?.lambdas.get(lambda);
      visit(lambda, around, around !== undefined);
    }
  };
  for (const body of world.program.bodies) {
    if (!body.parent && body.cell.kind !== "test" && hasSomethingToProve(body, world, entrances))
      visit(body, undefined, true);
  }
  return result;
}

/** A place that the watcher did not see is one that no run reaches. */
function obligationsIn(body: Body, watcher: Watcher | undefined, world: World, entrances: Entrances): Obligation[] {
  const routine = routineAround(body, world);
  if (!routine) return [];
  return [
    ...body.slotAccesses
      .filter(isSlotWrite)
      .flatMap((access) => watcher?.seen.get(access) ?? writeObligations(access, routine, world)),
    ...body.calls
      .filter(isTransition)
      .flatMap(
        (site) => watcher?.seen.get(site) ?? transitionObligations(site, entrances.takenBy(site.transition), routine),
      ),
  ];
}

function hasSomethingToProve(body: Body, world: World, entrances: Entrances): boolean {
  const isWatched = (site: CallSite): boolean =>
    callsItself(site) || (isTransition(site) && isChecked(site, entrances.takenBy(site.transition)));
  const isGuarded = (access: SlotAccess): boolean => isSlotWrite(access) && world.invariantsOf(access.slot).length > 0;
  return (
    withLambdas(body).some(({ calls, slotAccesses }) => calls.some(isWatched) || slotAccesses.some(isGuarded)) ||
    contains(body.block, ({ kind }) => kind === "while")
  );
}

function callsItself({ target, body }: CallSite): boolean {
  const reached = staticTargetOf(target);
  return reached?.kind === "handler" && reached.handler.body === body;
}

class Watcher implements Observer {
  readonly seen = new Map<SlotAccess | CallSite, Obligation[]>();
  readonly lambdas = new Map<Body, Surroundings>();
  readonly endlessLoops = new Map<syntax.While, string>();
  endlessRecursion: { readonly site: CallSite; readonly reason: string } | undefined;
  /** The parameters, as they were on entry, that every call of itself so far has brought closer to a floor. */
  #falling: { readonly name: string; readonly index: number; readonly start: Term }[];

  constructor(
    body: Body,
    known: Knowledge,
    private readonly entrances: Entrances,
  ) {
    this.#falling = body.parameters.map((local, index) => ({
      name: local.name,
      index,
      start: known.get(local) as Term,
    }));
  }

  write(access: SlotAccess, key: Term, value: Term | undefined, run: Run): void {
    const routine = routineAround(access.body, run.world);
    if (routine) this.seen.set(access, writeObligations(access, routine, run.world, { key, value, run }));
  }

  call(site: CallSite, args: readonly Term[], run: Run): void {
    if (callsItself(site)) this.#recurse(site, args, run);
    const routine = isTransition(site) && routineAround(site.body, run.world);
    if (routine)
      this.seen.set(site, transitionObligations(site, this.entrances.takenBy(site.transition), routine, { args, run }));
  }

  lambda(body: Body, run: Run): void {
    this.lambdas.set(body, surroundingsOf(body, run));
  }

  loop(node: syntax.While, obstacle: string | undefined): void {
    if (obstacle) this.endlessLoops.set(node, obstacle);
  }

  #recurse(site: CallSite, args: readonly Term[], { known }: Run): void {
    const lowered = this.#falling.filter(({ index, start }) => {
      const argument = args[index];
      return argument && (changeFrom(start, argument, known)?.high ?? 0) < 0;
    });
    this.#falling = lowered.filter(({ start }) => (certainInts(known.estimateOf(start))?.low ?? -Infinity) > -Infinity);
    if (this.#falling.length > 0) return;
    const name = lowered[0]?.name;
    const reason = name
      ? `\`${name}\` falls, but has no floor at this call; put \`if ${name} <= 0 { return … }\` before it`
      : "no Int parameter falls on every call; count one down, as in `n - 1` after `if n <= 0 { return … }`";
    this.endlessRecursion ??= { site, reason };
  }
}
