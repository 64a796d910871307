/**
 * Decides which stored hordes this process works on. A server works on all of them while it leads. Any other
 * process works on those that it started, whenever no server does.
 */

import { setTimeout } from "node:timers/promises";
import type { Engine } from "../engine/engine";
import { asSomaError } from "../errors";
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
  readonly #notes = new Set<string>();
  readonly #closing = new AbortController();
  /** Only a server has one. */
  #leadership: Pick<Leadership, "leads"> | undefined;
  #polling: Promise<void> | undefined;
  #latest: Promise<void> | undefined;
  #lastProbe = { at: -Infinity, isServed: false };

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
  takeUp(id: string): void {
    if (this.#work.has(id) || (this.#leadership && !this.#mayWork())) return;
    // A test's hordes run one after another, so that they take its scripted replies in order.
    this.#latest = Promise.resolve(this.engine.test && this.#latest)
      .then(() => this.#workOn(id))
      .catch((error) => this.#report(error))
      .finally(() => this.#work.delete(id));
    this.#work.set(id, this.#latest);
  }

  supervise(leadership: Pick<Leadership, "leads">): void {
    this.#leadership = leadership;
    if (this.stores.all.length > 0) this.#polling = this.#poll();
  }

  /** Resolves when nothing is taken up. */
  async idle(): Promise<void> {
    while (this.#work.size > 0) await Promise.all(this.#work.values());
  }

  /** A server lets the tasks under way finish, and leaves the rest to its successor. Others finish their hordes. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#polling;
    await this.idle();
  }

  async #poll(): Promise<void> {
    const openIds = (): string[] => this.stores.all.flatMap((store) => store.openIds());
    do {
      const ids = this.#mayWork() ? await this.engine.transact(openIds).catch((error) => this.#report(error)) : [];
      for (const id of ids ?? []) this.takeUp(id);
    } while (await setTimeout(POLL_MS, true, { signal: this.#closing.signal }).catch(() => false));
  }

  /** Asked before each task, which is far more often than it is worth looking for a server. */
  #mayWork(): boolean {
    if (this.#leadership) return this.#leadership.leads && !this.#closing.signal.aborted;
    const at = performance.now();
    if (at - this.#lastProbe.at >= POLL_MS) this.#lastProbe = { at, isServed: this.isServed() };
    return !this.#lastProbe.isServed;
  }

  async #workOn(id: string): Promise<void> {
    const isOpen = (): boolean => this.stores.find(id)?.horde.isClosed === false;
    while (!(this.#mayWork() && (await this.#run(id))) && !this.#leadership) {
      this.#noteOnce(`a server works on horde ${id}; waiting until it ends`);
      await setTimeout(POLL_MS);
      if (!(await this.engine.transact(isOpen))) return;
    }
  }

  /** Gives false if it had to leave work undone, for another process. */
  async #run(id: string): Promise<boolean> {
    try {
      await this.engine.transact(() => this.#prepare(id));
      return (await this.#runs.get(id)?.finish()) ?? true;
    } finally {
      if (this.#runs.delete(id)) this.ceilings.release(id);
    }
  }

  #prepare(id: string): void {
    const found = this.stores.find(id);
    if (!found || found.horde.isClosed) return;
    const crew = crewOf(found.horde, found.store.owner, this.engine.program);
    if (typeof crew === "string") {
      this.#noteOnce(`horde ${id} is paused: ${crew}`);
      return;
    }
    const ceiling = this.ceilings.hold(id);
    const saveTokens = (): void => this.ceilings.save(ceiling);
    const mayWork = (): boolean => this.#mayWork();
    this.#runs.set(id, new HordeRun(this.engine, { id, ...found, crew, ceiling, saveTokens, mayWork }));
  }

  #noteOnce(message: string): void {
    if (!this.#notes.has(message)) this.engine.host.log(message);
    this.#notes.add(message);
  }

  #report(error: unknown): undefined {
    this.engine.host.log(`a horde was interrupted, and stays queued: ${asSomaError(error).message}`);
  }
}
