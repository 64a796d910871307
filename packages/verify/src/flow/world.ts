/** What following one body needs to know of the rest of the program, each part worked out when first asked for. */
import type { Body, CallSite, EmitSite, Invariant, Program, Slot } from "@soma/lang";
import { CallGraph } from "../code/call-graph";
import { Changes, type Store } from "../code/changes";
import { programCells, type Routine, routinesOf } from "../code/entry-points";
import { StepBoundaries } from "../code/step-boundaries";
import { append, remembered } from "../collections";
import { storedBounds } from "./induction";
import type { SlotBounds, World } from "./run";

export class ProgramWorld implements World {
  readonly graph: CallGraph;
  readonly changes: Changes;
  readonly routines: readonly Routine[];
  readonly #boundaries: StepBoundaries;
  readonly #routines: ReadonlyMap<Body, Routine>;
  readonly #invariants = new Map<Slot, Invariant[]>();
  readonly #bounds = new Map<Slot, SlotBounds>();

  constructor(readonly program: Program) {
    const cells = programCells(program);
    this.graph = new CallGraph(program);
    this.changes = new Changes(this.graph);
    this.routines = cells.flatMap(routinesOf);
    this.#boundaries = new StepBoundaries(program, this.graph);
    this.#routines = new Map(this.routines.map((routine) => [routine.body, routine]));
    for (const invariant of cells.flatMap(({ invariants }) => invariants))
      for (const slot of invariant.guards) append(this.#invariants, slot, invariant);
  }

  routineOf(body: Body): Routine | undefined {
    return this.#routines.get(body);
  }

  invariantsOf(slot: Slot): readonly Invariant[] {
    return this.#invariants.get(slot) ?? [];
  }

  changedBy(site: CallSite | EmitSite, stores: ReadonlySet<Store>): Iterable<Store> {
    const called = "listeners" in site ? site.listeners.map(({ body }) => body) : this.graph.runBy(site);
    return called.flatMap((code) => this.changes.among(stores, code));
  }

  mayEndStep(site: CallSite | EmitSite): boolean {
    return this.#boundaries.mayBeCrossedAt(site);
  }

  boundsOf(slot: Slot): SlotBounds {
    return remembered(this.#bounds, slot, () => storedBounds(slot, this));
  }
}
