/**
 * Guards that let more through. A guard reads variables of whoever calls `transition`, so it is weaker if its own text
 * is, or if a handler now gives it other values. Renaming such a variable, or adding a handler, is neither.
 */
import type { Edge } from "@soma/lang";
import { outermostBody } from "@soma/lang/internal";
import { isTransition } from "../code/builtin-calls";
import { append } from "../collections";
import type { Change } from "./change";
import { checksOf, type Move } from "./checks";
import { type Clause, clausesOf, describeLoss, type Loss, lossesBetween } from "./clauses";
import type { Form } from "./form";
import { stepsOf } from "./machines";
import type { Pair, Side } from "./pair";
import { successorsOfRoutines } from "./routines";
import type { Version } from "./version";

/** The transitions of one handler, in the old version and in the new. */
type Caller = readonly [readonly Move[], readonly Move[]];

export function* guardChanges({ before, after }: Pair): Iterable<Change> {
  const [was, is] = [before.cell.machine, after?.cell.machine];
  if (!after || !was?.edges.some(({ guard }) => guard) || !is) return;
  const callersByTarget = new Map<string | undefined, Caller[]>();
  for (const [old, [next]] of successorsOfRoutines(before, after)) {
    const [had, has] = [checksOf(old, before.version).moves, next ? checksOf(next, after.version, next).moves : []];
    const caller: Caller = [had, has];
    for (const { transition } of had) append(callersByTarget, transition.to, caller);
  }
  const lossesOn = (edge: Edge, successor: Edge): Loss[] => {
    const given = (had: readonly Move[], has: readonly Move[]): Loss[] =>
      lossesBetween(guardGiven(had, edge, before.version), guardGiven(has, successor, after.version));
    const byName = given([], []);
    if (byName.length > 0 && given(movesAlong(edge, before), movesAlong(successor, after)).length > 0) return byName;
    const callers = new Set([edge.to, undefined].flatMap((target) => callersByTarget.get(target) ?? []));
    return [...callers].flatMap(([oldMoves, newMoves]) => {
      const [had, has] = [mayTake(oldMoves, edge, before), mayTake(newMoves, successor, after)];
      return had.length > 0 && has.length > 0 ? given(had, has) : [];
    });
  };
  const newSteps = stepsOf(is);
  for (const [name, { edge }] of stepsOf(was)) {
    const successor = newSteps.get(name)?.edge;
    if (!edge.guard || !successor) continue;
    for (const loss of lossesOn(edge, successor)) {
      const detail = `on ${name}, ${describeLoss("guard", loss)}`;
      const place = { before: loss.lost.span, after: successor.syntax.span, picture: { machine: is } };
      yield { kind: "guard_weakened", subject: after.cell.name, detail, ...place };
    }
  }
}

function mayTake<Each extends Pick<Move, "transition">>(moves: readonly Each[], edge: Edge, { cell }: Side): Each[] {
  return moves.filter(({ transition: { machine, to = edge.to } }) => machine === cell.machine && to === edge.to);
}

/** Every `transition` of the program that may take the edge. */
function movesAlong(edge: Edge, side: Side): Move[] {
  const { version } = side;
  const sites = [...version.program.calls.values()].filter(isTransition);
  return mayTake(sites, edge, side).map((site) => ({
    transition: site.transition,
    values: version.read(outermostBody(site.body)).guardValuesAt(site),
  }));
}

/** A variable stands for all the values that these moves give it, and for its name if they give it none. */
function guardGiven(moves: readonly Move[], { guard, syntax }: Edge, version: Version): Clause[] {
  const input = (name: string): Form | undefined => {
    const distinct = [...new Set(moves.flatMap(({ values }) => values.get(name) ?? []))].sort((a, b) => a.id - b.id);
    return distinct.length > 0 ? version.forms.make("given", distinct) : undefined;
  };
  return guard ? clausesOf(syntax.guard, version.read(guard, { input })) : [];
}
