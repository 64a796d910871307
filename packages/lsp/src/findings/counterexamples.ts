/** A counterexample as places in the source, one for each step. */
import type { Machine, Program, RelatedSpan } from "@soma/lang";
import type { Finding, PathCounterexample } from "@soma/verify";

/** A longer path shows its last steps, which are the ones that go wrong. */
const MAX_STEPS = 50;

export function stepsOf({ cell, counterexample }: Finding, program: Program): RelatedSpan[] {
  const machine = program.cells.get(cell)?.machine;
  return counterexample && machine ? edgesAlong(counterexample, machine) : [];
}

function edgesAlong({ path, loopsTo }: PathCounterexample, machine: Machine): RelatedSpan[] {
  const states = loopsTo === undefined ? path : [...path, loopsTo];
  const steps = states.map((to, index) => ({ from: states[index - 1], to, index })).slice(-MAX_STEPS);
  return steps.map(({ from, to, index }) => {
    if (from === undefined) {
      return { message: `starts in ${to}`, span: machine.states.get(to) ?? machine.syntax.name.span };
    }
    const edge = machine.edges.find(
      (edge) => edge.to === to && (edge.from === undefined ? !edge.except.has(from) : edge.from === from),
    );
    const message = `${index}. ${from} → ${to}${index === path.length ? ", and round again for ever" : ""}`;
    return { message, span: edge?.syntax.span ?? machine.syntax.name.span };
  });
}
