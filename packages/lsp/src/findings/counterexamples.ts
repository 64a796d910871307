/** A counterexample as places in the source, one for each step. */
import { type Machine, type Program, type RelatedSpan, textOf } from "@soma/lang";
import type { CallsCounterexample, Finding, PathCounterexample } from "@soma/verify";

/** A longer path shows its last steps, which are the ones that go wrong. */
const MAX_STEPS = 50;

export function stepsOf({ cell, counterexample }: Finding, program: Program): RelatedSpan[] {
  if (counterexample && "calls" in counterexample) return handlersAlong(counterexample, program);
  const machine = program.cells.get(cell)?.machine;
  return counterexample && machine ? edgesAlong(counterexample, machine) : [];
}

/** Some editors never show related places, so a run of calls, which is short, is told in the message too. */
export function messageOf({ message, counterexample }: Finding): string {
  const steps = counterexample && "calls" in counterexample ? counterexample.steps : [];
  return [message, ...steps.map((step) => `  ${step}`)].join("\n");
}

function handlersAlong({ calls }: CallsCounterexample, { cells }: Program): RelatedSpan[] {
  return calls.flatMap(({ handler, args }, index) => {
    const cell = cells.get(handler.slice(0, handler.indexOf(".")));
    const name = handler.slice(handler.indexOf(".") + 1);
    const timer = cell?.timers.find(({ syntax }) => name === `${syntax.kind} ${textOf(syntax.period.span)}`);
    const span = cell?.handlers.get(name)?.syntax.name.span ?? timer?.syntax.period.span ?? cell?.syntax.name.span;
    const call = timer ? handler : `${handler}(${args.map((value) => JSON.stringify(value)).join(", ")})`;
    return span ? [{ message: `${index + 1}. ${call}`, span }] : [];
  });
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
