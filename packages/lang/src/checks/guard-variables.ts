/** A guard reads the variables of the code that calls `transition`, so that code must have them. */
import type { Reporter } from "../diagnostics/reporter";
import { type Body, type CallSite, originOf, type TransitionSite } from "../model/body";
import type { Edge, Machine, ResolvedProgram } from "../model/program";
import type { Span } from "../source/source-file";
import { walk } from "../syntax/walk";
import { isExpectedToFail } from "./check";
import { EdgeFinder } from "./edge-finder";

/** A guard's use of a name that can only be a variable of the caller. */
interface Need {
  readonly edge: Edge;
  readonly span: Span;
}

/** What every transition gives its guard. */
const SUPPLIED: ReadonlySet<string> = new Set(["_id", "_from", "_to"]);

type Needs = ReadonlyMap<string, Need>;

type Transition = CallSite & { readonly transition: TransitionSite };

export function checkGuardVariables(program: ResolvedProgram, reporter: Reporter): void {
  const byMachine = new Map<Machine, Transition[]>(program.machines.map((machine) => [machine, []]));
  for (const site of program.calls.values()) {
    if (isTransition(site) && !isExpectedToFail(site)) byMachine.get(site.transition.machine)?.push(site);
  }
  for (const [machine, sites] of byMachine) checkMachine(machine, sites, program, reporter);
}

function isTransition(site: CallSite): site is Transition {
  return site.transition !== undefined;
}

function checkMachine(
  machine: Machine,
  sites: readonly Transition[],
  program: ResolvedProgram,
  reporter: Reporter,
): void {
  const byEdge = new Map<Edge | undefined, Needs>();
  const byTarget = new Map<string, Map<string, Need>>();
  for (const edge of machine.edges) {
    if (!edge.guard) continue;
    const needs = needsOf(edge, edge.guard, program);
    const merged = byTarget.get(edge.to) ?? new Map<string, Need>();
    for (const [name, need] of needs) if (!merged.has(name)) merged.set(name, need);
    byEdge.set(edge, needs);
    byTarget.set(edge.to, merged);
  }
  if (byEdge.size === 0) return;
  const edges = new EdgeFinder();
  for (const site of sites) {
    const { from, to } = site.transition;
    if (to === undefined || reporter.full) continue;
    checkSite(site, from === undefined ? byTarget.get(to) : byEdge.get(edges.find(machine, from, to)), reporter);
  }
  checkComputedTargets(sites, byTarget, reporter);
}

function checkSite({ node, transition }: Transition, needs: Needs | undefined, reporter: Reporter): void {
  for (const [name, { edge, span }] of needs ?? []) {
    if (transition.guardInputs.has(name)) continue;
    const related = [{ message: "the guard reads it here", span }];
    const values = { edge: `${edge.from ?? "*"} -> ${edge.to}`, name };
    reporter.report("guard-variable-unbound", node.name.span, values, { related });
  }
}

/** A caller with a computed target need not have the variables of every guard, but some caller must. */
function checkComputedTargets(
  sites: readonly Transition[],
  byTarget: ReadonlyMap<string, Needs>,
  reporter: Reporter,
): void {
  const computed = sites.filter(({ transition }) => transition.to === undefined);
  if (computed.length === 0) return;
  const bound = new Set(computed.flatMap(({ transition }) => [...transition.guardInputs.keys()]));
  const checkedTargets = new Set(sites.map(({ transition }) => transition.to));
  for (const [to, needs] of byTarget) {
    if (checkedTargets.has(to)) continue;
    for (const [name, { span }] of needs) {
      if (!bound.has(name)) reporter.report("guard-variable-never-bound", span, { name });
    }
  }
}

function needsOf(edge: Edge, guard: Body, program: ResolvedProgram): Needs {
  const needs = new Map<string, Need>();
  walk(guard.block, (node) => {
    const binding = node.kind === "name" ? program.bindings.get(node) : undefined;
    // A name with another meaning, such as a slot, falls back on that.
    const variable = binding?.kind === "local" && !binding.otherwise ? originOf(binding.local) : undefined;
    if (variable?.origin !== "input" || SUPPLIED.has(variable.name) || needs.has(variable.name)) return;
    needs.set(variable.name, { edge, span: node.span });
  });
  return needs;
}
