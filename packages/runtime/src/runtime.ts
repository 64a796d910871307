/** A running program, as a library offers it. */
import type { Handler, Program } from "@soma/lang";
import type { Models } from "./agents/model";
import { parseCommand, resultJson, resultText } from "./command-line";
import { reading } from "./data/access";
import { completeArguments } from "./engine/calling";
import { Engine } from "./engine/engine";
import type { Subscriber } from "./engine/events";
import type { Job } from "./engine/invocation";
import { invokeOnce, type RepeatableJob } from "./engine/once";
import { StorageCheck } from "./engine/storage-check";
import { UnderWay } from "./engine/under-way";
import type { SomaError } from "./errors";
import { findHandler, noSuchHandler } from "./handlers";
import type { HordeSummary } from "./hordes/hordes";
import { type Host, nodeHost } from "./host";
import { fromPlain, type PlainValue, toPlain } from "./interop";
import type { Journal } from "./replication/journal";
import { storesDurably } from "./state/state";
import { memory } from "./storage/memory";
import type { Storage } from "./storage/storage";
import type { Leadership } from "./ticks/leadership";

export interface RuntimeOptions {
  /** Where `[persistent]` slots, machine instances and id counters live. The default is `memory()`. */
  readonly storage?: Storage | undefined;
  readonly host?: Partial<Host>;
  /** Milliseconds after which an invocation is rolled back with the kind `deadline`. The default is none. */
  readonly deadline?: number;
  /** Who answers `think`, such as `openModels` of `@soma/llm` gives. Without it, `think` raises `llm`. */
  readonly models?: Models | undefined;
  /** Whether a server is working off this program's hordes, in which case this runtime only waits for its own. */
  readonly isServed?: (() => boolean) | undefined;
}

export interface RunOptions {
  /** The handler's name, so that every word is an argument. */
  readonly handler?: string | undefined;
  /** Erases the program's stored data first, once the words are known to be good. */
  readonly fresh?: boolean | undefined;
  /** Gives every result as JSON, scalars and `()` too. */
  readonly json?: boolean | undefined;
}

/** Calls run one at a time, in the order made. Each commits before it resolves; if it rejects, it stored nothing. */
export interface Runtime {
  /** Calls `Cell.handler`, or the first handler with a bare name. It rejects with a `SomaError`. */
  call(handler: string, ...args: unknown[]): Promise<PlainValue>;
  /** Makes a call written as command-line words, and gives the text to print, if the result is not `()`. */
  run(words: readonly string[], options?: RunOptions): Promise<string | undefined>;
  /** Waits for the calls already made and the hordes that they started, then closes the storage. */
  close(): Promise<void>;
}

/** The same, with what a server needs. */
export interface HostedRuntime extends Runtime {
  readonly program: Program;
  /** How many invocations are waiting for the lock. */
  readonly waiting: number;
  /** The mocks that answer in place of the program's models. */
  readonly mocks: readonly string[];
  /** What other nodes are to be told, if the program has replicated slots or `[peers]`. */
  readonly journal: Journal | undefined;
  invoke<Result>(job: Job<Result>): Promise<Result>;
  /** Gives the reply that is stored under the job's key, or else runs the job and stores its reply, for 24 hours. */
  invokeOnce(job: RepeatableJob): Promise<string>;
  /** Runs work on stored data as an invocation would: in turn, and undone if it throws. */
  transact<Result>(work: (engine: Engine) => Result): Promise<Result>;
  /** From now on, works on all of the program's hordes while it leads, and on none otherwise. `close` leaves them queued. */
  superviseHordes(leadership: Pick<Leadership, "leads">): void;
  /** Every open horde, and the latest hundred of each cell. Given the project's folder, it does not wait for the lock. */
  hordes(directory?: string): Promise<HordeSummary[]>;
  /** Why storage is failing, if it is. After a failure it tries a write. It waits for the lock only briefly. */
  storageFault(): Promise<SomaError | undefined>;
  /** Hears each `publish` and `emit` once it has committed, until the function that it gives is called. */
  subscribe(subscriber: Subscriber): () => void;
}

export function openRuntime(program: Program, options: RuntimeOptions = {}): Promise<Runtime> {
  return open(program, { ...options, storage: storesDurably(program) ? options.storage : undefined });
}

/** Uses the storage even for a program that stores nothing, since replies are kept there. */
export function hostProgram(program: Program, options: RuntimeOptions = {}): Promise<HostedRuntime> {
  return open(program, options, SERVED_TRACE_LENGTH);
}

const SERVED_TRACE_LENGTH = 1000;

async function open(program: Program, options: RuntimeOptions, traceLength?: number): Promise<HostedRuntime> {
  assertValid(program);
  const storage = options.storage ?? memory();
  const host = { ...nodeHost(), ...options.host };
  try {
    return new OpenRuntime(await Engine.open(program, { ...options, storage, host, traceLength, keepsJournal: true }));
  } catch (error) {
    storage.close();
    throw error;
  }
}

export function assertValid(program: Program): void {
  if (!program.valid) throw new Error("a program with check errors cannot run; see the diagnostics that `check` gave");
}

class OpenRuntime implements HostedRuntime {
  readonly #underWay = new UnderWay();
  readonly #storageCheck: StorageCheck;
  #isClosed = false;

  constructor(private readonly engine: Engine) {
    this.#storageCheck = new StorageCheck(engine);
  }

  get program(): Program {
    return this.engine.program;
  }

  get waiting(): number {
    return this.engine.scheduler.waiting;
  }

  get mocks(): readonly string[] {
    return this.engine.mocks;
  }

  get journal(): Journal | undefined {
    return this.engine.journal;
  }

  async call(name: string, ...args: unknown[]): Promise<PlainValue> {
    const { engine } = this;
    const handler = findHandler(engine.program, name);
    if (!handler) throw noSuchHandler(engine.program, name);
    const values = completeArguments(
      handler,
      args.map((argument) => fromPlain(argument, engine)),
    );
    return this.#start({ body: handler.body, arguments: values, present: toPlain });
  }

  async run(words: readonly string[], { handler, fresh, json }: RunOptions = {}): Promise<string | undefined> {
    const command = parseCommand(this.engine.program, words, handler);
    if (fresh) await this.transact(() => this.#clear());
    return this.#start({ ...command, present: json ? resultJson : resultText });
  }

  invoke<Result>(job: Job<Result>): Promise<Result> {
    return this.#track(() => this.engine.invoke(job));
  }

  invokeOnce(job: RepeatableJob): Promise<string> {
    return this.#track(() => invokeOnce(this.engine, job));
  }

  transact<Result>(work: (engine: Engine) => Result): Promise<Result> {
    return this.#track(() => this.engine.transact(() => work(this.engine)));
  }

  storageFault(): Promise<SomaError | undefined> {
    return this.#track(() => this.#storageCheck.fault());
  }

  subscribe(subscriber: Subscriber): () => void {
    return this.engine.events.subscribe(subscriber);
  }

  superviseHordes(leadership: Pick<Leadership, "leads">): void {
    this.engine.hordes.foreman.supervise(leadership);
  }

  async hordes(directory?: string): Promise<HordeSummary[]> {
    const { hordes } = this.engine;
    if (!hordes.areUsed) return [];
    if (directory === undefined) return this.transact(() => hordes.summaries());
    return reading(directory, (reader) => hordes.summaries(reader.freeze()));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#underWay.ended();
    await this.#storageCheck.trial;
    await this.engine.hordes.foreman.close();
    this.engine.transaction.durable.close();
  }

  /** The proofs of rules do not cover a private handler that is started by itself, so its commits are checked. */
  #start<Result>(job: Job<Result>): Promise<Result> {
    const { rules, program } = this.engine;
    const { body } = job;
    const isPrivate = (handler: Handler): boolean => handler.body === body && handler.name.startsWith("_");
    const needsWatching = program.rules.length > 0 && [...body.cell.handlers.values()].some(isPrivate);
    return this.invoke(needsWatching ? { ...job, watchStep: rules.watchStepsOf(body) } : job);
  }

  #clear(): void {
    const { transaction, program } = this.engine;
    for (const storage of [transaction.durable, transaction.transient]) {
      for (const cell of program.cells.keys()) transaction.write(() => storage.clear(cell));
    }
    this.journal?.home.erase();
  }

  #track<Result>(start: () => Promise<Result>): Promise<Result> {
    return this.#isClosed ? Promise.reject(new Error("the runtime is closed")) : this.#underWay.add(start());
  }
}
