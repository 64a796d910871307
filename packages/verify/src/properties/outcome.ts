/** The result of one check of one machine, and the words that the checks share. */
import { locate, type Machine, type Span } from "@soma/lang";
import type { Finding, PathCounterexample, Property, Verdict } from "../findings";
import { namesAlong, type Trail } from "../graph/search";

export interface Outcome {
  readonly verdict: Verdict;
  readonly message: string;
  /** Where to look; by default the machine's name. */
  readonly span?: Span;
  readonly counterexample?: PathCounterexample;
}

export function findingOf(machine: Machine, property: Property, outcome: Outcome, subject = machine.name): Finding {
  const { verdict, message, span = machine.syntax.name.span, counterexample } = outcome;
  const finding = { property, verdict, cell: machine.cell.name, subject, message, location: locate(span) };
  return counterexample ? { ...finding, counterexample } : finding;
}

export function proven(message: string): Outcome {
  return { verdict: "proven", message };
}

/** A failure shown by a path. It points at the path's last edge, which is usually the one to change. */
export function failedAlong(trail: Trail, message: string, loop?: Trail): Outcome {
  const last = loop ?? trail;
  const path = namesAlong(trail);
  return {
    verdict: "failed",
    message,
    span: last.edge?.syntax.span ?? last.state.span,
    counterexample: loop ? { path, loopsTo: loop.state.name } : { path },
  };
}

const MAX_LISTED_NAMES = 10;

/** Such as "`a`, `b` or `c`". */
export function listed(names: readonly string[], conjunction: "and" | "or"): string {
  const words = names.slice(0, MAX_LISTED_NAMES).map((name) => `\`${name}\``);
  if (names.length > MAX_LISTED_NAMES) words.push(`${names.length - MAX_LISTED_NAMES} more`);
  const last = words.pop() ?? "";
  return words.length === 0 ? last : `${words.join(", ")} ${conjunction} ${last}`;
}
