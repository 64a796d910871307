/** Changes of a lifecycle: its states, its edges and their guards. */
import { allStatesOf, type Edge, finalStatesOf, type Machine } from "@soma/lang";
import { append } from "../append";
import type { Change } from "./change";
import { type Clause, clausesOf, describeLoss, type Loss, lossesBetween } from "./clauses";
import type { Form } from "./form";
import type { Side } from "./pair";
import type { Version } from "./version";

/** One step that an instance can take, by the first edge that allows it. */
interface Step {
  readonly from: string;
  readonly edge: Edge;
}

export function* machineChanges(before: Side | undefined, after: Side | undefined): Iterable<Change> {
  const [was, is] = [before?.cell.machine, after?.cell.machine];
  const subject = (is ?? was)?.cell.name ?? "";
  const [oldStates, newStates] = [was && allStatesOf(was), is && allStatesOf(is)];
  const [oldSteps, newSteps] = [stepsOf(was), stepsOf(is)];
  const inMachine = { subject, after: is?.syntax.name.span, ...(is && { picture: { machine: is } }) };
  for (const [state, span] of newStates ?? []) {
    if (!is || oldStates?.has(state)) continue;
    yield { kind: "state_added", subject, detail: `new state ${state}`, after: span, picture: { machine: is, state } };
  }
  for (const [state, span] of oldStates ?? []) {
    if (!newStates?.has(state))
      yield { kind: "state_removed", ...inMachine, detail: `state ${state} removed`, before: span };
  }
  for (const [name, { from, edge }] of newSteps) {
    if (!is || oldSteps.has(name)) continue;
    const picture = { machine: is, edge: [from, edge.to] as const };
    yield { kind: "edge_added", subject, detail: `new edge ${name}`, after: edge.syntax.span, picture };
  }
  for (const [name, { edge }] of oldSteps) {
    if (!newSteps.has(name))
      yield { kind: "edge_removed", ...inMachine, detail: `edge ${name} removed`, before: edge.syntax.span };
  }
  if (!before || !after || !was || !is) return;
  for (const change of headerChanges(was, is)) yield { ...inMachine, before: was.syntax.name.span, ...change };
  const [oldGuards, newGuards] = [new Guards(before.version, was), new Guards(after.version, is)];
  for (const [name, { edge }] of oldSteps) {
    const successor = newSteps.get(name)?.edge;
    if (!edge.guard || !successor) continue;
    const losses = (naming: Naming): Loss[] =>
      lossesBetween(oldGuards.of(edge, naming), newGuards.of(successor, naming));
    const byName = losses("by name");
    for (const loss of byName.length > 0 && losses("by value").length > 0 ? byName : []) {
      const detail = `on ${name}, ${describeLoss("guard", loss)}`;
      yield { kind: "guard_weakened", ...inMachine, detail, before: loss.lost.span, after: successor.syntax.span };
    }
  }
}

function stepsOf(machine: Machine | undefined): Map<string, Step> {
  const steps = new Map<string, Step>();
  for (const edge of machine?.edges ?? []) {
    const sources =
      edge.from === undefined ? [...(machine?.states.keys() ?? [])].filter((state) => state !== edge.to) : [edge.from];
    for (const from of sources) {
      if (!edge.except.has(from) && !steps.has(`${from} -> ${edge.to}`))
        steps.set(`${from} -> ${edge.to}`, { from, edge });
    }
  }
  return steps;
}

function* headerChanges(was: Machine, is: Machine): Iterable<Pick<Change, "kind" | "detail">> {
  if (was.initial !== is.initial) {
    yield { kind: "edge_added", detail: `instances now start in ${is.initial}, not in ${was.initial}` };
  }
  if (was.name !== is.name) {
    yield {
      kind: "slot_removed",
      detail: `machine ${was.name} renamed to ${is.name}, which loses its stored instances`,
    };
  }
  const listed = was.syntax.finals && finalStatesOf(was);
  const gained = [...finalStatesOf(is)].filter((state) => !listed?.has(state) && was.states.has(state));
  if (listed && !is.syntax.finals) yield { kind: "property_weakened", detail: "the list of final states removed" };
  else if (listed && gained.length > 0)
    yield { kind: "property_weakened", detail: `${gained.join(", ")} may now be final` };
}

/**
 * A guard reads variables of whoever calls `transition`. By name, renaming one would change the guard; by the values
 * that callers give them, a new caller would. A guard is weaker only if it is so both ways.
 */
type Naming = "by name" | "by value";

class Guards {
  #given: Map<string, Form[]> | undefined;

  constructor(
    private readonly version: Version,
    private readonly machine: Machine,
  ) {}

  of({ guard, syntax, to }: Edge, naming: Naming): Clause[] {
    const input = (name: string): Form | undefined => (naming === "by value" ? this.#valuesOf(name, to) : undefined);
    return guard ? clausesOf(syntax.guard, this.version.read(guard, { input })) : [];
  }

  #valuesOf(name: string, to: string): Form | undefined {
    this.#given ??= this.#survey();
    const values = new Set([to, undefined].flatMap((target) => this.#given?.get(`${name} ${target}`) ?? []));
    return values.size > 0
      ? this.version.forms.make(
          "given",
          [...values].sort((a, b) => a.id - b.id),
        )
      : undefined;
  }

  #survey(): Map<string, Form[]> {
    const given = new Map<string, Form[]>();
    for (const body of this.version.program.bodies) {
      const sites = body.calls.flatMap(({ transition }) => (transition?.machine === this.machine ? [transition] : []));
      const reading = sites.length > 0 ? this.version.read(body) : undefined;
      for (const { to, guardInputs } of sites) {
        for (const [name, local] of guardInputs)
          if (reading) append(given, `${name} ${to}`, reading.formOfLocal(local));
      }
    }
    return given;
  }
}
