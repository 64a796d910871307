/** All findings about a program's code. */
import type { Program } from "@soma/lang";
import type { Finding } from "../findings";
import { ProgramWorld } from "../flow/world";
import type { Obligation } from "../invariants/obligation";
import { costFindings } from "./cost";
import { crossCellNotes } from "./cross-cell";
import { Entrances } from "./entrances";
import { refinementFindings } from "./refinement";
import { scaleFindings } from "./scale";
import { survey } from "./survey";
import { terminationFindings } from "./termination";
import { thinkIsolationFindings } from "./think-isolation";

interface HandlerProofs {
  readonly findings: readonly Finding[];
  /** The writes and guards, each with the interval prover's verdict. */
  readonly obligations: readonly Obligation[];
}

/** `checkpoint` is called before each body is followed, and may throw to stop the work. */
export function proveHandlers(program: Program, checkpoint: () => void): HandlerProofs {
  const world = new ProgramWorld(program);
  const entrances = new Entrances();
  const surveyed = survey(world, entrances, checkpoint);
  const findings = [
    refinementFindings(world, entrances),
    terminationFindings(world, surveyed),
    thinkIsolationFindings(world),
    costFindings(world),
    crossCellNotes(world),
    scaleFindings(world),
  ].flat();
  return { findings, obligations: surveyed.obligations };
}
