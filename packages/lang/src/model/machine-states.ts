/** A machine's states as the verifier and the diagrams count them. */
import type { Span } from "../source/source-file";
import type { Machine } from "./program";

/** Every state with its first mention: those of the edges, those listed as final, and all variants of its type. */
export function allStatesOf({ states, syntax, type }: Machine): ReadonlyMap<string, Span> {
  if (!syntax.finals && !type) return states;
  const all = new Map(states);
  for (const { text, span } of syntax.finals ?? []) if (!all.has(text)) all.set(text, span);
  for (const { name } of type?.variants ?? []) if (!all.has(name)) all.set(name, (syntax.type ?? syntax.name).span);
  return all;
}

/**
 * The states listed after `final:`, or without that list, the states that no edge leaves.
 * A variant that the machine never mentions is not final, or it would stop a cycle from counting as reactive.
 */
export function finalStatesOf({ states, edges, syntax }: Machine): ReadonlySet<string> {
  if (syntax.finals) return new Set(syntax.finals.map(({ text }) => text));
  const sources = new Set(edges.map((edge) => edge.from));
  let finals = [...states.keys()].filter((state) => !sources.has(state));
  for (const { from, to, except } of edges) {
    if (from === undefined) finals = finals.filter((state) => state === to || except.has(state));
  }
  return new Set(finals);
}
