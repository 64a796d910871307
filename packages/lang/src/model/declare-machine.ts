/** Collects a cell's state machine. */
import type { Span } from "../source/source-file";
import type * as syntax from "../syntax/tree";
import { blockOf } from "../syntax/walk";
import { addIfNew, emptyBody } from "./mutable";
import type { Cell, Declarations, Edge, Machine } from "./program";

const NO_EXCEPTIONS: ReadonlySet<string> = new Set();

export function declareMachine(section: syntax.MachineSection, cell: Cell, types: Declarations["types"]): Machine {
  return {
    name: section.name.text,
    cell,
    syntax: section,
    type: section.type && types.get(section.type.text),
    states: statesOf(section),
    initial: (section.initials[0] ?? section.edges[0]?.from)?.text,
    edges: section.edges.map((edge) => edgeOf(edge, cell)),
  };
}

function statesOf({ initials, edges }: syntax.MachineSection): Map<string, Span> {
  const mentions = [...initials];
  for (const { from, to } of edges) {
    if (from) mentions.push(from);
    mentions.push(to);
  }
  const states = new Map<string, Span>();
  for (const { text, span } of mentions.sort((a, b) => a.span.start - b.span.start)) addIfNew(states, text, span);
  return states;
}

function edgeOf(edge: syntax.EdgeDeclaration, cell: Cell): Edge {
  return {
    from: edge.from?.text,
    to: edge.to.text,
    except: edge.except.length === 0 ? NO_EXCEPTIONS : new Set(edge.except.map(({ text }) => text)),
    guard: edge.guard && emptyBody("guard", cell, blockOf(edge.guard)),
    syntax: edge,
  };
}
