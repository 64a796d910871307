/** What following one body needs to know of the rest of the program, each part worked out when first asked for. */
import {
  type Body,
  type CallSite,
  type EmitSite,
  type Invariant,
  isSlotWrite,
  type Program,
  type Slot,
} from "@soma/lang";
import { CallGraph, type Code } from "../code/call-graph";
import { programCells, type Routine, routinesOf } from "../code/entry-points";
import { StepBoundaries } from "../code/step-boundaries";
import { append } from "../collections";
import { storedBounds } from "./induction";
import type { SlotBounds, Store, World } from "./run";

export class ProgramWorld implements World {
  readonly graph: CallGraph;
  readonly routines: readonly Routine[];
  readonly #boundaries: StepBoundaries;
  readonly #routines: ReadonlyMap<Body, Routine>;
  readonly #invariants = new Map<Slot, Invariant[]>();
  readonly #directChangers = new Map<Store, Body[]>();
  readonly #changers = new Map<Store, ReadonlySet<Code>>();
  readonly #changingAny: ReadonlySet<Code>;
  readonly #bounds = new Map<Slot, SlotBounds>();

  constructor(readonly program: Program) {
    const cells = programCells(program);
    this.graph = new CallGraph(program);
    this.routines = cells.flatMap(routinesOf);
    this.#boundaries = new StepBoundaries(program, this.graph);
    this.#routines = new Map(this.routines.map((routine) => [routine.body, routine]));
    for (const invariant of cells.flatMap(({ invariants }) => invariants))
      for (const slot of invariant.guards) append(this.#invariants, slot, invariant);
    for (const body of program.bodies) {
      for (const access of body.slotAccesses) if (isSlotWrite(access)) append(this.#directChangers, access.slot, body);
      for (const { transition } of body.calls) if (transition) append(this.#directChangers, transition.machine, body);
    }
    this.#changingAny = this.graph.reaching([...this.#directChangers.values()].flat());
  }

  routineOf(body: Body): Routine | undefined {
    return this.#routines.get(body);
  }

  invariantsOf(slot: Slot): readonly Invariant[] {
    return this.#invariants.get(slot) ?? [];
  }

  /** All the code that may change it, through whatever it calls. */
  changersOf(store: Store): ReadonlySet<Code> {
    const changers = this.#changers.get(store) ?? this.graph.reaching(this.#directChangers.get(store) ?? []);
    this.#changers.set(store, changers);
    return changers;
  }

  changedBy(site: CallSite | EmitSite, stores: readonly Store[]): readonly Store[] {
    const called = "listeners" in site ? site.listeners.map(({ body }) => body) : this.graph.runBy(site);
    const changing = called.filter((code) => this.#changingAny.has(code));
    if (changing.length === 0) return [];
    return stores.filter((store) => changing.some((code) => this.changersOf(store).has(code)));
  }

  mayEndStep(site: CallSite | EmitSite): boolean {
    return this.#boundaries.mayBeCrossedAt(site);
  }

  boundsOf(slot: Slot): SlotBounds {
    const bounds = this.#bounds.get(slot) ?? storedBounds(slot, this);
    this.#bounds.set(slot, bounds);
    return bounds;
  }
}
