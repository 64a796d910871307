/** Changes of a lifecycle: its states, its edges and where it starts and ends. */
import type { Edge, Machine } from "@soma/lang";
import { allStatesOf, finalStatesOf } from "@soma/lang/internal";
import type { Change } from "./change";

/** One step that an instance can take, by the first edge that allows it. */
interface Step {
  readonly from: string;
  readonly edge: Edge;
}

export function* machineChanges(was: Machine | undefined, is: Machine | undefined): Iterable<Change> {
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
  if (!was || !is) return;
  for (const edge of newStutters(was, is)) {
    const detail = `new edge ${edge.to} -> ${edge.to}, by * -> ${edge.to}`;
    yield { kind: "edge_added", ...inMachine, detail, after: edge.syntax.span };
  }
  for (const change of headerChanges(was, is)) yield { ...inMachine, before: was.syntax.name.span, ...change };
}

/** By `from -> to`. */
export function stepsOf(machine: Machine | undefined): Map<string, Step> {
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

/** `* -> t` also lets an instance enter `t` again, so that a refund, say, can be made twice. */
function newStutters(was: Machine, is: Machine): Edge[] {
  const stays = ({ from, to, except }: Edge): boolean => (from ?? to) === to && !except.has(to);
  const staying = new Set(was.edges.filter(stays).map(({ to }) => to));
  return is.edges.filter(
    (edge) => edge.from === undefined && stays(edge) && was.states.has(edge.to) && !staying.has(edge.to),
  );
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
