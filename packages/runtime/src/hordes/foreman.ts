/**
 * Decides which stored hordes this process works on. A server works on all of them while it leads. Any other
 * process works on those that it started, unless a server does.
 */
import { setTimeout } from "node:timers/promises";
import type { Engine } from "../engine/engine";
import { asSomaError } from "../engine/support";
import type { Leadership } from "../ticks/leadership";
import { Ceilings } from "./ceilings";
import { crewOf } from "./plan";
import { HordeRun } from "./run";
import type { HordeStores } from "./store";

/** How often to look at what other processes have started or finished. */
const POLL_MS = 250;

export class Foreman {
  readonly ceilings: Ceilings;
  /** For each horde that is taken up, when that ends. */
  readonly #work = new Map<string, Promise<void>>();
  readonly #runs = new Map<string, HordeRun>();
  readonly #reportedAsPaused = new Set<string>();
  #supervision: { readonly leadership: Leadership; readonly stopped: AbortController } | undefined;
  #polling: Promise<void> | undefined;
  #isHalted = false;

  constructor(
    private readonly engine: Engine,
    private readonly stores: HordeStores,
    private readonly isServed: () => boolean,
  ) {
    this.ceilings = new Ceilings(stores);
  }

  runningIn(id: string): number {
    return this.#runs.get(id)?.running ?? 0;
  }

  /** The transaction that queued it has committed. */
  started(id: string): void {
    if (this.#supervision?.leadership.leads !== false) this.#takeUp(id);
  }

  supervise(leadership: Leadership): void {
    if (this.stores.all.length === 0) return;
    const stopped = new AbortController();
    const unwatch = leadership.watch((leads) => leads || this.#haltRuns());
    stopped.signal.addEventListener("abort", unwatch);
    this.#supervision = { leadership, stopped };
    this.#polling = this.#poll(leadership, stopped.signal);
  }

  /** Resolves when nothing is taken up. */
  async idle(): Promise<void> {
    while (this.#work.size > 0) await Promise.all(this.#work.values());
  }

  /** A server lets the tasks under way finish, and leaves the rest to its successor. Others finish their hordes. */
  async close(): Promise<void> {
    if (this.#supervision) {
      this.#isHalted = true;
      this.#supervision.stopped.abort();
      this.#haltRuns();
    }
    await this.#polling;
    await this.idle();
  }

  async #poll(leadership: Leadership, stopped: AbortSignal): Promise<void> {
    const openIds = (): string[] => this.stores.all.flatMap((store) => store.openIds());
    do {
      const ids = leadership.leads ? await this.engine.transact(openIds).catch((error) => this.#report(error)) : [];
      for (const id of ids ?? []) this.#takeUp(id);
    } while (await setTimeout(POLL_MS, true, { signal: stopped }).catch(() => false));
  }

  #takeUp(id: string): void {
    if (this.#work.has(id) || this.#isHalted) return;
    // A test's hordes run one after another, so that they take its scripted replies in order.
    const earlier = Promise.all(this.engine.test ? this.#work.values() : []);
    const work = earlier.then(() => this.#workOn(id)).catch((error) => this.#report(error));
    this.#work.set(
      id,
      work.finally(() => this.#work.delete(id)),
    );
  }

  async #workOn(id: string): Promise<void> {
    const isOpen = (): boolean => this.stores.find(id)?.horde.isClosed === false;
    while (!this.#supervision && this.isServed() && (await this.engine.transact(isOpen))) await setTimeout(POLL_MS);
    try {
      await this.engine.transact(() => this.#prepare(id));
      if (!this.#isHalted && this.#supervision?.leadership.leads !== false) await this.#runs.get(id)?.finish();
    } finally {
      if (this.#runs.delete(id)) this.ceilings.release(id);
    }
  }

  #prepare(id: string): void {
    const found = this.stores.find(id);
    if (!found || found.horde.isClosed) return;
    const crew = crewOf(found.horde, found.store.owner, this.engine.program);
    if (typeof crew !== "string") {
      const ceiling = this.ceilings.hold(id);
      const saveTokens = (): void => this.ceilings.save(ceiling);
      this.#runs.set(id, new HordeRun(this.engine, { id, ...found, crew, ceiling, saveTokens }));
    } else if (!this.#reportedAsPaused.has(id)) {
      this.#reportedAsPaused.add(id);
      this.engine.host.log(`horde ${id} is paused: ${crew}`);
    }
  }

  #haltRuns(): void {
    for (const run of this.#runs.values()) run.halt();
  }

  #report(error: unknown): undefined {
    this.engine.host.log(`a horde was interrupted, and stays queued: ${asSomaError(error).message}`);
  }
}
