/** The hordes of a program as its code sees them: starting one, asking after it, cancelling it. */
import type { Cell } from "@soma/lang";
import type { Engine } from "../engine/engine";
import { raise } from "../errors";
import type { Storage } from "../storage/storage";
import { preview } from "../values/display";
import { SomaMap } from "../values/map";
import type { List } from "../values/value";
import { Foreman } from "./foreman";
import { crewOf, type Request } from "./plan";
import { succeeded } from "./run";
import { type FoundHorde, type Horde, type HordeStore, HordeStores } from "./store";

const MAX_PENDING = 1_000_000;
const MAX_LEVELS = 4;
const LATEST_LISTED = 100;

export interface HordeSummary {
  readonly id: string;
  readonly target: string;
  readonly status: SomaMap;
}

export class Hordes {
  readonly foreman: Foreman;
  readonly #stores: HordeStores;

  /** Creates collections, so it needs a transaction that then commits. */
  constructor(
    private readonly engine: Engine,
    isServed: () => boolean = () => false,
  ) {
    this.#stores = new HordeStores(engine);
    this.foreman = new Foreman(engine, this.#stores, isServed);
  }

  get areUsed(): boolean {
    return this.#stores.all.length > 0;
  }

  start(owner: Cell, { plan, snapshot }: Request, inputs: List): string {
    const { program, invocation, transaction } = this.engine;
    const { confinement, horde: place } = invocation.session;
    const crew = crewOf(plan, owner, program);
    if (typeof crew === "string") raise("type", `horde() cannot start: ${crew}`);
    const level = place?.level ?? 0;
    if (level > MAX_LEVELS) raise("limit", `limit: hordes started by tasks may go ${MAX_LEVELS} levels deep`);
    const pending = this.#stores.all.reduce((sum, store) => sum + store.pending, inputs.length);
    if (pending > MAX_PENDING) raise("limit", `limit: at most ${MAX_PENDING} tasks may be pending, not ${pending}`);
    const parent = place?.ceiling.lineage.find(({ limit }) => limit < Infinity)?.horde ?? null;
    const id = (this.#stores.of(owner.name) as HordeStore).add(
      { ...plan, confinement, parent, level },
      inputs,
      snapshot,
    );
    transaction.afterCommit(() => this.foreman.takeUp(id));
    return id;
  }

  status(caller: Cell, id: string): SomaMap {
    return this.#statusOf(id, this.#find(caller, id));
  }

  #statusOf(id: string, { store, horde }: FoundHorde): SomaMap {
    const { total, done, failed, budget, isClosed } = horde;
    const live = this.foreman.ceilings.find(id);
    const stopped = horde.stopped ?? (live?.isExhausted && !isClosed ? "exhausted" : null);
    const running = isClosed ? 0 : Math.min(this.foreman.runningIn(id), total - done - failed);
    const unstarted = total - done - failed - running;
    const [queued, cancelled] = stopped ? [0, unstarted] : [unstarted, 0];
    const state = this.#stateOf({ ...horde, stopped }, store.owner);
    const tokens = Math.max(horde.tokens, live?.used ?? 0);
    const status = SomaMap.from(Object.entries({ state, total, queued, running, done, failed, cancelled, tokens }));
    if (budget !== null) status.set("budget_tokens", budget);
    return status;
  }

  results(caller: Cell, id: string): List {
    const { store, horde } = this.#find(caller, id);
    const outcomes = Array.from({ length: horde.total }, (_, index) => store.outcome(id, index));
    return outcomes.map((outcome) => (outcome && succeeded(outcome.state) ? outcome.result : null));
  }

  cancel(caller: Cell, id: string): boolean {
    const { store, horde } = this.#find(caller, id);
    if (horde.isClosed || horde.stopped || this.foreman.ceilings.find(id)?.isExhausted) return false;
    store.save(id, { ...horde, stopped: "cancelled" });
    return true;
  }

  /** Every open horde, and each owner's latest. Without a `snapshot` to read them from, it needs a transaction. */
  summaries(snapshot?: Storage): HordeSummary[] {
    return (snapshot ? new HordeStores(this.engine, snapshot) : this.#stores).all.flatMap((store) =>
      [...new Set([...store.openIds(), ...store.latestIds(LATEST_LISTED)])].map((id) => {
        const horde = store.find(id) as Horde;
        return { id, target: horde.target, status: this.#statusOf(id, { store, horde }) };
      }),
    );
  }

  #stateOf(horde: Horde, owner: Cell): string {
    if (horde.isClosed) return horde.stopped ?? "done";
    if (typeof crewOf(horde, owner, this.engine.program) === "string") return "paused";
    return horde.stopped === null ? "running" : horde.stopped === "cancelled" ? "cancelling" : "exhausting";
  }

  #find(caller: Cell, id: string): FoundHorde {
    const found = this.#stores.find(id);
    if (found && (found.store.owner === caller || caller.kind === "test")) return found;
    return raise("not_found", `not_found: ${caller.name} has no horde '${preview(id)}'`);
  }
}
