/**
 * Works one horde off: its tasks, then `apply`, then `on_done`. Each outcome is recorded in the transaction that
 * earns it and only if none is there yet, so that neither a crash nor a second process can make it count twice.
 */
import type { Handler } from "@soma/lang";
import { acceptsArguments } from "@soma/lang/internal";
import type { Ceiling } from "../agents/budget";
import { Session } from "../agents/session";
import { completeArguments } from "../engine/calling";
import type { Engine } from "../engine/engine";
import type { Job } from "../engine/invocation";
import { failed } from "../engine/support";
import { asSomaError, FatalError, SomaError, StorageFailure } from "../errors";
import { SomaMap } from "../values/map";
import type { List, Value } from "../values/value";
import type { Crew } from "./plan";
import type { Horde, HordeStore, Outcome } from "./store";

export interface Assignment {
  readonly id: string;
  readonly store: HordeStore;
  readonly horde: Horde;
  readonly crew: Crew;
  readonly ceiling: Ceiling;
  /** Stores what the ceiling and its ancestors have counted. */
  saveTokens(): void;
  /** Once this says no, the tasks under way finish and the rest is left for a later run. */
  mayWork(): boolean;
}

export class HordeRun {
  /** Tasks that have started and are not recorded. */
  running = 0;
  #isHalted = false;
  /** Of the inputs, in the order in which they are to be tried. Those before `#next` have been taken. */
  #queue: number[] = [];
  #next = 0;
  /** Read once, since it may be far larger than a task's input. */
  #snapshot: List = [];

  constructor(
    private readonly engine: Engine,
    private readonly assignment: Assignment,
  ) {}

  /** Gives whether the horde is closed. It rejects if storage fails, and the horde then stays open too. */
  async finish(): Promise<boolean> {
    const { engine } = this;
    const { id, store, horde, crew } = this.assignment;
    await engine.transact(() => {
      this.#queue = this.#tasksWhere((outcome) => !isRecorded(outcome));
      this.#snapshot = horde.hasSnapshot ? [store.input(id, "snapshot")] : [];
    });
    const workers = Math.min(engine.test ? 1 : horde.concurrency, this.#queue.length);
    const endings = await Promise.allSettled(Array.from({ length: workers }, () => this.#work()));
    for (const ending of endings) if (ending.status === "rejected") throw ending.reason;
    if (crew.callbacks.apply) await this.#applyAll(crew.callbacks.apply);
    if (!this.#goesOn()) return false;
    await this.#close();
    return true;
  }

  #goesOn(): boolean {
    this.#isHalted ||= !this.assignment.mayWork();
    return !this.#isHalted;
  }

  async #work(): Promise<void> {
    while (this.#next < this.#queue.length && this.#goesOn()) {
      const index = this.#queue[this.#next++] as number;
      let ending = await this.#attempt(index);
      while (ending === "retry" && this.engine.test) ending = await this.#attempt(index);
      if (ending === "retry") this.#queue.push(index);
      if (ending === "stop") this.#next = this.#queue.length;
    }
  }

  async #attempt(index: number): Promise<"recorded" | "retry" | "stop"> {
    const { id, store, crew, ceiling } = this.assignment;
    const { on_result: onResult } = crew.callbacks;
    const snapshot = this.#snapshot;
    let hasStarted = false;
    const job: Job<"recorded" | "stop"> = {
      body: crew.target.body,
      get arguments() {
        return completeArguments(crew.target, [store.input(id, index), ...snapshot]);
      },
      watchStep: this.#watchOf(crew.target),
      instead: () => {
        if (this.#current().stopped || ceiling.isExhausted) return "stop";
        if (isRecorded(store.outcome(id, index))) return "recorded";
        hasStarted = true;
        this.running++;
        return undefined;
      },
      present: (result) => {
        if (!this.#isOwed(index)) throw new FatalError("conflict", "another process has ended the task");
        this.#record(index, "done", result);
        return "recorded";
      },
    };
    const followUps = onResult && [{ body: onResult.body, argumentsFor: this.#resultArguments(onResult, index) }];
    try {
      return await this.engine.invoke(job, { session: this.#session(1), followUps });
    } catch (error) {
      return await this.#afterFailure(index, survivable(error));
    } finally {
      if (hasStarted) this.running--;
    }
  }

  async #afterFailure(index: number, error: SomaError): Promise<"recorded" | "retry" | "stop"> {
    const { id, store, horde, crew, ceiling } = this.assignment;
    if (error.kind === "budget" && ceiling.isExhausted) return "stop";
    const next = await this.engine.transact(() => {
      if (!this.#isOwed(index)) return "recorded";
      if ((store.outcome(id, index)?.attempts ?? 0) + 1 >= horde.maxAttempts) return undefined;
      this.#record(index, "retry", null);
      return "retry";
    });
    if (next) return next;
    const markFailed = (): boolean => this.#isOwed(index) && this.#record(index, "failed", null);
    const { on_error: onError } = crew.callbacks;
    if (!onError) this.engine.host.log(`horde ${id}: task ${index} failed: ${error.message}`);
    await this.#callBack(onError, 1, () => [store.input(id, index), describe(error)], markFailed);
    return "recorded";
  }

  /** Another process may have recorded the task meanwhile, or closed the horde after a cancellation. */
  #isOwed(index: number): boolean {
    const { id, store } = this.assignment;
    return !isRecorded(store.outcome(id, index)) && store.isOpen(id);
  }

  async #applyAll(apply: Handler): Promise<void> {
    const { id, store } = this.assignment;
    for (const index of await this.engine.transact(() => this.#tasksWhere((outcome) => outcome?.state === "done"))) {
      if (!this.#goesOn()) return;
      const result = (): Value => store.outcome(id, index)?.result ?? null;
      const args = (): List => this.#resultArguments(apply, index)(result());
      const end = (state: "applied" | "failed"): boolean =>
        store.outcome(id, index)?.state === "done" && this.#record(index, state, state === "applied" ? result() : null);
      await this.#callBack(apply, 0, args, end.bind(null, "applied"), end.bind(null, "failed"));
    }
  }

  async #close(): Promise<void> {
    const { id, store, crew, saveTokens } = this.assignment;
    const close = (): boolean => {
      saveTokens();
      const horde = this.#current();
      store.save(id, { ...horde, isClosed: true });
      return !horde.isClosed;
    };
    await this.#callBack(crew.callbacks.on_done, 0, () => [id], close);
  }

  /**
   * `claim` records the event in the callback's own transaction, and says whether it is new. If the callback fails,
   * both are undone, and `otherwise` records the event alone. It is never divided into steps, or a crash could halve it.
   */
  async #callBack(
    handler: Handler | undefined,
    levels: number,
    args: () => List,
    claim: () => boolean,
    otherwise = claim,
  ): Promise<void> {
    const { engine, assignment } = this;
    if (!handler) return void (await engine.transact(claim));
    const job: Job<null> = {
      body: handler.body,
      get arguments() {
        return completeArguments(handler, args());
      },
      instead: () => (claim() ? undefined : null),
      present: () => assignment.saveTokens() ?? null,
      watchStep: this.#watchOf(handler),
    };
    try {
      await engine.invoke(job, { session: this.#session(levels), isTask: false });
    } catch (error) {
      engine.host.log(`horde ${assignment.id}: ${handler.name} failed and was undone: ${survivable(error).message}`);
      await engine.transact(otherwise);
    }
  }

  #record(index: number, state: Outcome["state"], result: Value): true {
    const { id, store, saveTokens } = this.assignment;
    const before = store.outcome(id, index);
    store.record(id, index, { state, attempts: (before?.attempts ?? 0) + Number(!isRecorded(before)), result });
    saveTokens();
    const horde = this.#current();
    const done = horde.done + Number(succeeded(state)) - Number(succeeded(before?.state));
    store.save(id, { ...horde, done, failed: horde.failed + Number(state === "failed") });
    return true;
  }

  #resultArguments(callback: Handler, index: number): (result: Value) => List {
    const { id, store } = this.assignment;
    const takesInput = acceptsArguments(callback, 2);
    return (result) => completeArguments(callback, takesInput ? [store.input(id, index), result] : [result]);
  }

  #tasksWhere(wanted: (outcome: Outcome | undefined) => boolean): number[] {
    const { id, store, horde } = this.assignment;
    return [...Array(horde.total).keys()].filter((index) => wanted(store.outcome(id, index)));
  }

  /** In a test cell, each commit is checked against the `prove` rules. */
  #watchOf({ body }: Handler): Job<unknown>["watchStep"] {
    const { test, rules, program } = this.engine;
    if (!test || program.rules.length === 0) return undefined;
    return () => {
      const watch = rules.begin(body);
      return () => watch.enforce();
    };
  }

  #current(): Horde {
    return this.assignment.store.find(this.assignment.id) as Horde;
  }

  /** A task, and what is called back for it, is one level further down; `apply` and `on_done` are not. */
  #session(levels: number): Session {
    const { horde, ceiling } = this.assignment;
    return new Session(horde.confinement, { ceiling, level: horde.level + levels });
  }
}

function isRecorded(outcome: Outcome | undefined): boolean {
  return outcome !== undefined && outcome.state !== "retry";
}

export function succeeded(state: Outcome["state"] | undefined): boolean {
  return state === "done" || state === "applied";
}

/** Lost storage is not the task's fault, and must not use up its attempts. */
function survivable(error: unknown): SomaError {
  if (error instanceof StorageFailure) throw error;
  return asSomaError(error);
}

/** `{error, kind, detail}`, as a `try` would give them. */
function describe({ kind, message }: SomaError): SomaMap {
  return SomaMap.from(failed(new SomaError(kind, message)).entries().slice(1));
}
