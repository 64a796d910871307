/** The declaration of each state machine. What follows from its graph is the verifier's job. */
import type { Reporter } from "../diagnostics/reporter";
import type { Edge, Machine, ResolvedProgram, SumType } from "../model/program";
import type * as syntax from "../syntax/tree";

export function checkMachines(program: ResolvedProgram, reporter: Reporter): void {
  for (const machine of program.machines) {
    checkInitialState(machine, reporter);
    checkType(machine, program, reporter);
    for (const edge of machine.syntax.edges) checkExcept(edge, machine, program, reporter);
    checkFinalStates(machine, program, reporter);
  }
}

/**
 * Whether a name used outside the edges is a state, reporting it if not.
 * In a typed machine every variant is one: that no edge enters it is for the verifier to say.
 */
export function checkStateName(
  { text: name, span }: syntax.Identifier,
  machine: Machine,
  program: ResolvedProgram,
  reporter: Reporter,
): boolean {
  const { type, states } = machine;
  if (states.has(name) || (type && program.variants.get(name)?.type === type)) return true;
  if (type) {
    reportOutsideType({ text: name, span }, machine, type, reporter);
  } else if (states.size > 0) {
    const misspelt = { word: name, candidates: states.keys() };
    reporter.report("state-unknown", span, { machine: machine.name, name }, { misspelt });
  }
  return false;
}

function checkInitialState({ name, syntax, states }: Machine, reporter: Reporter): void {
  const [firstEdge] = syntax.edges;
  if (states.size === 0) {
    reporter.report("machine-empty", syntax.name.span, { name });
  } else if (syntax.initials.length === 0 && firstEdge && !firstEdge.from) {
    reporter.report("machine-initial-missing", firstEdge.span, { name });
  }
}

function checkType(machine: Machine, program: ResolvedProgram, reporter: Reporter): void {
  const { type, syntax } = machine;
  if (type) {
    const variants = new Set(variantNames(type));
    for (const [text, span] of machine.states) {
      if (!variants.has(text)) reportOutsideType({ text, span }, machine, type, reporter);
    }
  } else if (syntax.type) {
    const { text: name, span } = syntax.type;
    const misspelt = { word: name, candidates: program.types.keys() };
    reporter.report("machine-type-unknown", span, { name }, { misspelt });
  }
}

function reportOutsideType(state: syntax.Identifier, machine: Machine, type: SumType, reporter: Reporter): void {
  const misspelt = { word: state.text, candidates: variantNames(type) };
  const values = { name: state.text, type: type.name, machine: machine.name };
  reporter.report("state-outside-type", state.span, values, { misspelt });
}

function* variantNames({ variants }: SumType): Iterable<string> {
  for (const { name } of variants) yield name;
}

function checkExcept(
  { from, to, except }: syntax.EdgeDeclaration,
  machine: Machine,
  program: ResolvedProgram,
  reporter: Reporter,
): void {
  const [first] = except;
  if (from && first) reporter.report("edge-except-without-wildcard", first.span, { to: to.text });
  else for (const name of except) checkStateName(name, machine, program, reporter);
}

function checkFinalStates(machine: Machine, program: ResolvedProgram, reporter: Reporter): void {
  const { finals } = machine.syntax;
  if (!finals) return;
  const exits = new Map<string | undefined, Edge>(machine.edges.toReversed().map((edge) => [edge.from, edge]));
  const wildcards = machine.edges.filter(({ from }) => from === undefined);
  for (const final of finals) {
    if (!checkStateName(final, machine, program, reporter)) continue;
    const name = final.text;
    // `* -> t` lets an instance stay in `t`, which is not a way out of it.
    const exit = exits.get(name) ?? wildcards.find(({ to, except }) => to !== name && !except.has(name));
    if (!exit) continue;
    const related = [{ message: "this edge leaves it", span: exit.syntax.span }];
    reporter.report("state-final-has-exit", final.span, { name, to: exit.to }, { related });
  }
}
