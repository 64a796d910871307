/** Which handler or tick of a cell's next version each has become. */
import type { Body } from "@soma/lang";
import { isPublic, type Routine, routinesOf } from "../code/entry-points";
import { groupBy } from "../collections";
import type { Form } from "./form";
import type { Side } from "./pair";

export interface Successor extends Routine {
  /** Each as the parameter of the old routine that it is. */
  readonly parameters: readonly Form[];
}

/**
 * Each old routine with those that it may have become: its namesakes, else the new ones that write what it wrote.
 * A private helper needs no such guess, since its callers are compared through it.
 */
export function successorsOfRoutines(before: Side, after: Side): [Routine, Successor[]][] {
  const olds = routinesOf(before.cell);
  const oldNames = new Set(olds.map(({ name }) => name));
  const news = routinesOf(after.cell);
  const byName = groupBy(news, ({ name }) => name);
  const added = news.filter((routine) => isPublic(routine) && !oldNames.has(routine.name));
  const byWrites = groupBy(added, ({ body }) => writesOf(body, after));
  byWrites.delete("");
  return olds.map((old) => {
    const found = byName.get(old.name) ?? (isPublic(old) ? byWrites.get(writesOf(old.body, before)) : undefined) ?? [];
    const formsFor = (routine: Routine): Form[] =>
      positionsOf(routine, old).map((at) => after.version.forms.parameter(at));
    return [old, found.map((routine) => ({ ...routine, parameters: formsFor(routine) }))];
  });
}

function writesOf(body: Body, { version }: Side): string {
  const { writes = [], transitions = [] } = version.program.effects.get(body) ?? {};
  return [...writes, ...transitions]
    .map(({ cell, name }) => `${cell.name}.${name}`)
    .sort()
    .join();
}

/** By name where the list grew, shrank or is a helper's in another order. Otherwise by position, so that renaming is no change. */
function positionsOf(routine: Routine, old: Routine): number[] {
  const namesOf = ({ body }: Routine): string[] => body.parameters.map(({ name }) => name);
  const [was, is] = [namesOf(old), namesOf(routine)];
  const [shorter, longer] = was.length < is.length ? [was, is] : [is, was];
  const isByName = shorter.every((name) => longer.includes(name)) && (was.length !== is.length || !isPublic(old));
  return is.map((name, at) => (!isByName ? at : was.includes(name) ? was.indexOf(name) : was.length + at));
}
