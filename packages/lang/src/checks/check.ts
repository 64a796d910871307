/** What a check is, and the questions about a program that several of them ask. */
import type { Reporter } from "../diagnostics/reporter";
import { type Body, builtinOf, type CallSite, calledHandler, type Local } from "../model/body";
import type { Cell, Handler, ResolvedProgram } from "../model/program";
import type { Span } from "../source/source-file";
import type * as syntax from "../syntax/tree";
import { type CodeNode, walk } from "../syntax/walk";

export type Check = (program: ResolvedProgram, reporter: Reporter) => void;

/** Something that code does and a rule forbids. The action completes the words "it cannot …". */
export interface Offence {
  readonly action: string;
  readonly span: Span;
}

/** The cells that own state and answer calls, unlike types, tests and the cells that extend the check. */
export function runningCells(program: ResolvedProgram): Cell[] {
  return [...program.cells.values()].filter(({ kind }) => kind === "plain" || kind === "agent");
}

export function allHandlers(program: ResolvedProgram): Handler[] {
  const handlers: Handler[] = [];
  for (const cell of program.cells.values()) for (const handler of cell.handlers.values()) handlers.push(handler);
  return handlers;
}

export function localOf(name: syntax.Expression | undefined, program: ResolvedProgram): Local | undefined {
  const binding = name?.kind === "name" ? program.bindings.get(name) : undefined;
  return binding?.kind === "local" ? binding.local : undefined;
}

/** The handler that a `delegate` with two literal names reaches. */
export function delegateOf(site: CallSite): Handler | undefined {
  return builtinOf(site) && calledHandler(site);
}

/** Whether the call is one that a test expects to fail, which is then no mistake. */
export function isExpectedToFail({ body, caught }: CallSite): boolean {
  return caught && body.cell.kind === "test";
}

/** Every node of a body that lies in a region, where `regionOf` gives the region that a node opens, if any. */
export function codeWithin({ block }: Body, regionOf: (node: CodeNode) => CodeNode | undefined): Set<CodeNode> {
  const within = new Set<CodeNode>();
  walk(block, (node) => {
    const region = within.has(node) ? undefined : regionOf(node);
    if (region) walk(region, (inner) => within.add(inner));
  });
  return within;
}
