/** One cell's hordes as they are stored, in the transaction of whoever calls. docs/storage.md has the layout. */
import type { Cell } from "@soma/lang";
import type { Confinement } from "../agents/session";
import { cellsCalling, HORDE_BUILTINS } from "../builtin-use";
import type { Engine } from "../engine/engine";
import { raise } from "../errors";
import { fromPlain, toPlain } from "../interop";
import type { StoredMap } from "../state/collections";
import type { Storage } from "../storage/storage";
import { Misfit } from "../values/declared-types";
import { SomaMap } from "../values/map";
import type { List, Value } from "../values/value";
import type { Plan } from "./plan";

/** What a horde is given when it starts. */
export interface Charter extends Plan {
  /** That of the code which started it, so that a confined tool cannot get out through a horde. */
  readonly confinement: Confinement;
  /** The nearest horde above it that has a budget. */
  readonly parent: string | null;
  /** How many hordes started by tasks lie above it. */
  readonly level: number;
}

export interface Horde extends Charter {
  readonly total: number;
  readonly done: number;
  readonly failed: number;
  readonly tokens: number;
  /** Why no more tasks start. */
  readonly stopped: "cancelled" | "exhausted" | null;
  readonly isClosed: boolean;
}

/** `retry` has failed, and has attempts left. `applied` is `done`, and `apply` has had its result. */
export type TaskState = "retry" | "done" | "applied" | "failed";

export interface Outcome {
  readonly state: TaskState;
  readonly attempts: number;
  readonly result: Value;
}

export interface FoundHorde {
  readonly store: HordeStore;
  readonly horde: Horde;
}

/** One for each cell that uses hordes. */
export class HordeStores {
  readonly all: readonly HordeStore[];

  /** Creates collections, so it needs a transaction that then commits. */
  constructor(engine: Engine, storage?: Storage) {
    this.all = [...cellsCalling(engine.program, HORDE_BUILTINS)].map((cell) => new HordeStore(cell, engine, storage));
  }

  of(owner: string): HordeStore | undefined {
    return this.all.find((store) => store.owner.name === owner);
  }

  find(id: string): FoundHorde | undefined {
    const store = this.of(id.split(":")[0] ?? "");
    const horde = store?.find(id);
    return store && horde && { store, horde };
  }
}

export class HordeStore {
  readonly #hordes: StoredMap;
  /** The hordes that are not closed, each with how many of its tasks are not finished. */
  readonly #open: StoredMap;
  readonly #inputs: StoredMap;
  readonly #outcomes: StoredMap;
  /** Kept up to date, since summing it over the open hordes would make starting many of them quadratic. */
  readonly #totals: StoredMap;

  constructor(
    readonly owner: Cell,
    private readonly engine: Engine,
    storage: Storage | undefined,
  ) {
    const named = (name: string): StoredMap =>
      engine.state.storedMap({ cell: owner.name, role: "horde", name }, storage);
    this.#hordes = named("hordes");
    this.#open = named("open");
    this.#inputs = named("inputs");
    this.#outcomes = named("outcomes");
    this.#totals = named("totals");
  }

  get pending(): number {
    return (this.#totals.get("pending") as number | undefined) ?? 0;
  }

  latestIds(count: number): string[] {
    const last = this.#hordes.size();
    return Array.from({ length: Math.min(count, last) }, (_, index) => this.#idOf(last - index));
  }

  openIds(): string[] {
    return this.#open.keys();
  }

  isOpen(id: string): boolean {
    return this.#open.has(id);
  }

  add(charter: Charter, inputs: List, snapshot: Value | undefined): string {
    const id = this.#idOf(this.#hordes.size() + 1);
    for (const value of [...inputs, snapshot ?? null]) this.#assertStorable(value, "an input");
    for (const [index, input] of inputs.entries()) this.#inputs.set(`${id}/${index}`, input);
    if (snapshot !== undefined) this.#inputs.set(`${id}/snapshot`, snapshot);
    this.save(id, { ...charter, total: inputs.length, done: 0, failed: 0, tokens: 0, stopped: null, isClosed: false });
    return id;
  }

  find(id: string): Horde | undefined {
    const stored = this.#hordes.get(id);
    return stored === undefined ? undefined : (toPlain(stored) as unknown as Horde);
  }

  save(id: string, horde: Horde): void {
    const pending = horde.isClosed ? 0 : horde.total - horde.done - horde.failed;
    this.#totals.set("pending", this.pending + pending - ((this.#open.get(id) as number | undefined) ?? 0));
    if (horde.isClosed) this.#open.delete(id);
    else this.#open.set(id, pending);
    this.#hordes.set(id, fromPlain(horde, this.engine));
  }

  input(id: string, index: number | "snapshot"): Value {
    return this.#inputs.get(`${id}/${index}`) ?? null;
  }

  outcome(id: string, index: number): Outcome | undefined {
    const stored = this.#outcomes.get(`${id}/${index}`) as SomaMap | undefined;
    return stored && (Object.fromEntries(stored.entries()) as unknown as Outcome);
  }

  record(id: string, index: number, outcome: Outcome): void {
    this.#assertStorable(outcome.result, "a result");
    this.#outcomes.set(`${id}/${index}`, SomaMap.from(Object.entries(outcome)));
  }

  #idOf(serial: number): string {
    return `${this.owner.name}:h${serial}`;
  }

  #assertStorable(value: Value, what: string): void {
    const fitted = this.engine.types.slotValue(undefined)(value);
    if (fitted instanceof Misfit) raise("type", `${what} of a horde is stored, so it ${fitted.problem}`);
  }
}
