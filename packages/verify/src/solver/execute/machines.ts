/** The instances of state machines: reading their states, and `transition`. */
import type { CallSite, Edge, Machine, TransitionSite } from "@soma/lang";
import { machineFor } from "@soma/lang/internal";
import { and, equals, ite, not, or, select } from "../smt/logic";
import type { Term } from "../smt/term";
import { isPresent, type Store, tableIn, withValue } from "../values/tables";
import { ABSENT, bool, is, isAny, part, text, UNIT } from "../values/value";
import { record } from "./expressions";
import { enforce, observe, type Proposal } from "./gate";
import { judgeBody } from "./judge";
import type { Run } from "./run";
import { getEntry } from "./slots";
import { textOf } from "./strings";

/** The key of the state's name. */
export function statusOf(machine: Machine, store: Store, id: Term, run: Run): Term {
  const table = tableIn(store, machine);
  return ite(isPresent(machine, table, id), select(table.values, id), run.texts.keyOf(machine.initial ?? ""));
}

export function readMachine(builtin: "get_status" | "has_state", site: CallSite, instance: Term, run: Run): Term {
  const { program, state } = run;
  const machine = program.machineReads.get(site.node) ?? machineFor(site.body.cell, program);
  if (!machine) return builtin === "has_state" ? bool(false) : run.cases([]);
  const store = program.past.has(site.node) ? state.before : state.store;
  const id = idOf(instance, site, run);
  return builtin === "has_state"
    ? bool(isPresent(machine, tableIn(store, machine), id))
    : text(statusOf(machine, store, id, run));
}

export function transition(
  site: CallSite,
  { machine, guardInputs }: TransitionSite,
  args: readonly Term[],
  run: Run,
): Term {
  const id = idOf(args[0] as Term, site, run);
  const to = stateNamed(args.at(-1) as Term, run);
  const from = statusOf(machine, run.state.store, id, run);
  if (args.length === 3) run.raise(not(equals(stateNamed(args[1] as Term, run), from)), "invalid_transition");
  const taken = edgesTaken(machine, from, to, run);
  run.raise(not(or(...taken.values())), "invalid_transition");
  const given = new Map([...guardInputs].map(([name, local]) => [name, run.read(local)]));
  given.set("_id", text(id)).set("_from", text(from)).set("_to", text(to));
  for (const [edge, isTaken] of taken) {
    if (edge.guard) run.branch(isTaken, () => checkGuard(edge, given, site, run));
  }
  enforce(statusProposals(machine, id, to, site, run), site.node, run);
  const { store } = run.state;
  run.update({ store: new Map(store).set(machine, withValue(machine, tableIn(store, machine), id, text(to))) });
  return record({ id: text(id), from: text(from), to: text(to) }, run);
}

function idOf(instance: Term, { node }: CallSite, run: Run): Term {
  run.raise(not(isAny(["text", "int"], instance)));
  return textOf(instance, node.span, run);
}

/** A String, or a variant without fields. */
function stateNamed(state: Term, run: Run): Term {
  const bare = run.types.definitions.filter(({ payload }) => payload.shape === "unit");
  const name = run.cases([
    [is("text", state), () => state],
    ...bare
      .map((each) => [run.types.isVariant(each, state), () => run.text(each.name)] as const)
      .filter(([may]) => may !== false),
  ]);
  return part("text", name);
}

/** The condition on which each edge is the first to lead there. Later ones are not tried, whatever its guard says. */
function edgesTaken({ edges }: Machine, from: Term, to: Term, { texts }: Run): Map<Edge, Term> {
  const taken = new Map<Edge, Term>();
  const earlier = new Map<string, Term>();
  const isAt = (state: string): Term => equals(from, texts.keyOf(state));
  for (const edge of edges) {
    const enters = equals(to, texts.keyOf(edge.to));
    if (enters === false) continue;
    const leaves = edge.from === undefined ? not(or(...[...edge.except].map(isAt))) : isAt(edge.from);
    taken.set(edge, and(enters, leaves, not(earlier.get(edge.to) ?? false)));
    earlier.set(edge.to, or(earlier.get(edge.to) ?? false, leaves));
  }
  return taken;
}

function checkGuard(edge: Edge, given: ReadonlyMap<string, Term>, { node }: CallSite, run: Run): Term {
  if (!edge.guard) return UNIT;
  const inputs = new Map(edge.guard.inputs.map((local) => [local, given.get(local.name) ?? ABSENT]));
  const holds = judgeBody(edge.guard, inputs, run.state, run);
  observe(node, edge, () => holds, run);
  run.raise(not(holds), "guard_failed");
  return UNIT;
}

function statusProposals({ cell }: Machine, id: Term, to: Term, { node }: CallSite, run: Run): Proposal[] {
  const key = text(id);
  return cell.invariants
    .filter(({ uses }) => uses.has("status"))
    .flatMap((invariant) =>
      (invariant.guards.length > 0 ? invariant.guards : [undefined]).map((target) => {
        const value = target ? getEntry(target, tableIn(run.state.store, target), key, node, run) : UNIT;
        return { invariant, target, key, value, growth: 0n, nextStatus: to };
      }),
    );
}
