/** The strings that are sure to be states: the arguments of `transition`, and what a state is compared with. */
import { type Body, type Machine, type Program, walk } from "@soma/lang";
import { builtinOf, machineFor, originOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { stateNamed } from "./meaning";
import { asName, type Mentions } from "./mentions";

interface Search {
  readonly body: Body;
  readonly program: Program;
  /** The variables that `let` gave a state, by their declaration. */
  readonly holders: Map<syntax.Identifier, Machine | undefined>;
}

export function noteStates(body: Body, mentions: Mentions): void {
  const { program } = mentions;
  const search: Search = { body, program, holders: new Map() };
  const note = (written: syntax.Expression, machine: Machine | undefined): void => {
    if (!machine) return;
    for (const result of resultsOf(written)) {
      if (result.kind === "string") mentions.add(asName(result), stateNamed(result.value, machine, program));
    }
  };
  walk(body.block, (node) => {
    if (node.kind === "let") {
      search.holders.set(node.name, machineBehind(node.value, search));
    } else if (node.kind === "call") {
      const site = program.calls.get(node);
      for (const state of site?.arguments.slice(1) ?? []) note(state, site?.transition?.machine);
    } else if (node.kind === "binary" && (node.operator === "==" || node.operator === "!=")) {
      note(node.left, machineBehind(node.right, search));
      note(node.right, machineBehind(node.left, search));
    } else if (node.kind === "match") {
      const machine = machineBehind(node.subject, search);
      for (const pattern of node.arms.flatMap(({ patterns }) => patterns)) {
        if (pattern.kind === "literal") note(pattern.literal, machine);
      }
    }
  });
}

/** The expressions that may give this one its value. */
function resultsOf(node: syntax.Expression): syntax.Expression[] {
  if (node.kind !== "if" && node.kind !== "match") return [node];
  const branches = node.kind === "if" ? [node.consequent, node.otherwise] : node.arms.map(({ body }) => body);
  return branches.flatMap((branch) => {
    const last = branch?.statements.at(-1);
    return last?.kind === "expression" ? resultsOf(last.expression) : [];
  });
}

/** The machine, if the expression's value is one of its states. */
function machineBehind(node: syntax.Expression, search: Search): Machine | undefined {
  const { body, program, holders } = search;
  if (node.kind === "call") {
    const site = program.calls.get(node);
    const builtin = builtinOf(site)?.name;
    if (builtin === "old" && site?.arguments[0]) return machineBehind(site.arguments[0], search);
    return builtin === "get_status" ? (program.machineReads.get(node) ?? machineFor(body.cell, program)) : undefined;
  }
  if (node.kind === "field") {
    const isEnd = node.name.text === "from" || node.name.text === "to";
    return isEnd && node.receiver.kind === "call" ? program.calls.get(node.receiver)?.transition?.machine : undefined;
  }
  if (node.kind !== "name") return undefined;
  const binding = program.bindings.get(node);
  const isStatus = binding?.kind === "write" && binding.fact === "status";
  if (isStatus || (body.kind === "guard" && (node.text === "_from" || node.text === "_to"))) return body.cell.machine;
  return binding?.kind === "local" ? holders.get(originOf(binding.local).declaration) : undefined;
}
