/** The code and the machine agree: each `transition` has an edge to take, and each edge a `transition`. */

import type { CallSite, Edge, Machine, Program } from "@soma/lang";
import { oneLineTextOf, withLambdas } from "@soma/lang/internal";
import type { Transition } from "../code/builtin-calls";
import type { Routine } from "../code/entry-points";
import type { Finding } from "../findings";
import type { ProgramWorld } from "../flow/world";
import { listed } from "../listed";
import { findingOf } from "../properties/outcome";
import { type Entrances, edgeText } from "./entrances";
import { findingIn, transitionsIn } from "./finding";

export function refinementFindings({ program, routines }: ProgramWorld, entrances: Entrances): Finding[] {
  const taken = new Set<Edge>();
  const counted = new Set<string>();
  const findings = routines.flatMap((routine) => {
    const sites = transitionsIn(routine);
    for (const { transition } of sites) {
      const key = JSON.stringify([transition.machine.cell.name, transition.from, transition.to]);
      if (!counted.has(key)) for (const edge of entrances.takenBy(transition)) taken.add(edge);
      counted.add(key);
    }
    const strays = strayTransitions(routine, program);
    const verdicts = judgeTargets(routine, sites, entrances);
    return strays.length > 0 ? [...strays, ...verdicts.filter(({ verdict }) => verdict !== "proven")] : verdicts;
  });
  return findings.concat(program.machines.flatMap((machine) => untakenEdges(machine, taken)));
}

/** A cell without a machine moves the program's only one. With none or several, the call always raises. */
function strayTransitions(routine: Routine, { machines }: Program): Finding[] {
  const isStray = ({ target, transition }: CallSite): boolean =>
    !transition && target.kind === "builtin" && target.builtin.name === "transition";
  return withLambdas(routine.body)
    .flatMap(({ calls }) => calls.filter(isStray))
    .map(({ node }) => {
      const [others, remedy] =
        machines.length > 0
          ? ["the program has several", "call a handler of the cell whose machine is meant"]
          : ["neither has any other", "declare one with `state`"];
      const message = `\`${routine.name}\` calls \`transition\`, but its cell has no machine and ${others}; ${remedy}`;
      return findingIn(routine, "refinement", "failed", message, node.span);
    });
}

function judgeTargets(routine: Routine, sites: readonly Transition[], entrances: Entrances): Finding[] {
  const problems = sites.flatMap(({ transition, node, arguments: args }) => {
    const { to, machine } = transition;
    const { span } = args.at(-1) ?? node;
    if (to === undefined) {
      const message =
        `\`${routine.name}\` computes the target \`${oneLineTextOf(span)}\`, so only a run shows whether an edge leads there; ` +
        "branch on it with `if` or `match`, and name a state in each `transition`";
      return [findingIn(routine, "refinement", "unproven", message, span)];
    }
    if (entrances.takenBy(transition).length > 0) return [];
    const message = `\`${routine.name}\` moves to \`${to}\`, but no edge of \`${machine.name}\` enters that state; add one, or correct the target`;
    return [findingIn(routine, "refinement", "failed", message, span)];
  });
  if (problems.length > 0 || sites.length === 0) return problems;
  const targets = [...new Set(sites.flatMap(({ transition }) => transition.to ?? []))];
  const message = `\`${routine.name}\` moves only along declared edges, into ${listed(targets, "and")}`;
  return [findingIn(routine, "refinement", "proven", message)];
}

function untakenEdges(machine: Machine, taken: ReadonlySet<Edge>): Finding[] {
  const untaken = machine.edges.filter((edge) => !taken.has(edge));
  if (untaken.length > 1 && untaken.length === machine.edges.length) {
    const message = `no handler takes any edge of \`${machine.name}\`: ${listed(untaken.map(edgeText), "or")}; call \`transition\` for each`;
    return [findingOf(machine, "refinement", { verdict: "unproven", message })];
  }
  return untaken.map((edge) => {
    const message = `no handler can take \`${edgeText(edge)}\`; call \`transition(id, "${edge.to}")\`, or remove the edge`;
    return findingOf(machine, "refinement", { verdict: "unproven", message, span: edge.syntax.span });
  });
}
