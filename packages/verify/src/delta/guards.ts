/**
 * Guards that let more through. A guard reads variables of whoever calls `transition`, so it is weaker if its own text
 * is, or if a caller now gives it other values. Renaming such a variable, or adding a caller, is neither.
 */
import type { Body, Edge, Local, Machine } from "@soma/lang";
import { append } from "../collections";
import type { Change } from "./change";
import { type Clause, clausesOf, describeLoss, type Loss, lossesBetween } from "./clauses";
import type { Form } from "./form";
import { stepsOf } from "./machines";
import type { Pair, Side } from "./pair";
import type { Givens } from "./reading";
import { successorsOfRoutines } from "./routines";

export function* guardChanges({ before, after }: Pair): Iterable<Change> {
  const [was, is] = [before.cell.machine, after?.cell.machine];
  if (!after || !was?.edges.some(({ guard }) => guard) || !is) return;
  const [oldGuards, newGuards] = [new Guards(before, was), new Guards(after, is)];
  const callers = successorsOfRoutines(before, after).flatMap(([old, [next]]) =>
    next && old.body.calls.some(({ transition }) => transition) ? [{ old, next }] : [],
  );
  const lossesOn = (edge: Edge, successor: Edge): Loss[] => {
    const byName = lossesBetween(oldGuards.byName(edge), newGuards.byName(successor));
    if (byName.length > 0)
      return lossesBetween(oldGuards.byValue(edge), newGuards.byValue(successor)).length > 0 ? byName : [];
    return callers.flatMap(({ old, next }) => {
      const [had, has] = [oldGuards.seenFrom(old.body, edge), newGuards.seenFrom(next.body, successor, next)];
      return had && has ? lossesBetween(had, has) : [];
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

interface Call {
  readonly body: Body;
  readonly inputs: ReadonlyMap<string, Local>;
}

class Guards {
  /** By target state; a computed one is `undefined`. */
  readonly #calls = new Map<string | undefined, Call[]>();

  constructor(
    private readonly side: Side,
    machine: Machine,
  ) {
    for (const { body, transition } of side.version.program.calls.values()) {
      if (transition?.machine === machine) append(this.#calls, transition.to, { body, inputs: transition.guardInputs });
    }
  }

  byName(edge: Edge): Clause[] {
    return this.#given(edge, []);
  }

  byValue(edge: Edge): Clause[] {
    return this.#given(edge, this.#callsOf(edge));
  }

  /** Nothing if that body does not take the edge. */
  seenFrom(caller: Body, edge: Edge, givens?: Givens): Clause[] | undefined {
    const calls = this.#callsOf(edge).filter(({ body }) => body === caller);
    return calls.length > 0 ? this.#given(edge, calls, givens) : undefined;
  }

  #callsOf({ to }: Edge): Call[] {
    return [to, undefined].flatMap((target) => this.#calls.get(target) ?? []);
  }

  #given({ guard, syntax }: Edge, calls: readonly Call[], givens?: Givens): Clause[] {
    const { version } = this.side;
    const input = (name: string): Form | undefined => {
      const values = calls.flatMap(({ body, inputs }) => {
        const local = inputs.get(name);
        return local ? [version.read(body, givens).formOfLocal(local)] : [];
      });
      const distinct = [...new Set(values)].sort((a, b) => a.id - b.id);
      return distinct.length > 0 ? version.forms.make("given", distinct) : undefined;
    };
    return guard ? clausesOf(syntax.guard, version.read(guard, { input })) : [];
  }
}
