/** The result of one check of one machine. */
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
