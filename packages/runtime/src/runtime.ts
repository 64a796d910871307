/** A running program, as a library offers it. */
import type { Body, Program } from "@soma/lang";
import { parseCommand, resultJson, resultText } from "./command-line";
import { completeArguments } from "./engine/calling";
import { Engine } from "./engine/engine";
import { invoke } from "./engine/invocation";
import { findHandler, noSuchHandler } from "./handlers";
import { type Host, nodeHost } from "./host";
import { fromPlain, type PlainValue, toPlain } from "./interop";
import { storesDurably } from "./state/state";
import { memory } from "./storage/memory";
import type { Storage } from "./storage/storage";
import type { List, Value } from "./values/value";

export interface RuntimeOptions {
  /** Where `[persistent]` slots, machine instances and id counters live. The default is `memory()`. */
  readonly storage?: Storage;
  readonly host?: Partial<Host>;
  /** Milliseconds after which an invocation is rolled back with the kind `deadline`. The default is none. */
  readonly deadline?: number;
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
  /** Waits for the calls already made, then closes the storage. */
  close(): Promise<void>;
}

export async function openRuntime(program: Program, options: RuntimeOptions = {}): Promise<Runtime> {
  assertValid(program);
  const storage = (storesDurably(program) ? options.storage : undefined) ?? memory();
  const host = { ...nodeHost(), ...options.host };
  try {
    return new OpenRuntime(await Engine.open(program, { storage, host, deadline: options.deadline }));
  } catch (error) {
    storage.close();
    throw error;
  }
}

export function assertValid(program: Program): void {
  if (!program.valid) throw new Error("a program with check errors cannot run; see the diagnostics that `check` gave");
}

class OpenRuntime implements Runtime {
  #last: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(private readonly engine: Engine) {}

  async call(name: string, ...args: unknown[]): Promise<PlainValue> {
    const { engine } = this;
    const handler = findHandler(engine.program, name);
    if (!handler) throw noSuchHandler(engine.program, name);
    const values = completeArguments(
      handler,
      args.map((argument) => fromPlain(argument, engine)),
    );
    return this.#invoke(handler.body, values, toPlain);
  }

  async run(words: readonly string[], { handler, fresh, json }: RunOptions = {}): Promise<string | undefined> {
    const command = parseCommand(this.engine.program, words, handler);
    if (fresh) await this.#inTurn(() => this.#clear());
    return this.#invoke(command.body, command.arguments, json ? resultJson : resultText);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#last;
    this.engine.transaction.durable.close();
  }

  #invoke<Result>(body: Body, values: List, present: (value: Value) => Result): Promise<Result> {
    return this.#inTurn(() => invoke(this.engine, body, values, present));
  }

  async #clear(): Promise<void> {
    const { transaction, program } = this.engine;
    await transaction.begin();
    transaction.commitAfter(() => {
      for (const storage of [transaction.durable, transaction.transient]) {
        for (const cell of program.cells.keys()) transaction.write(() => storage.clear(cell));
      }
    });
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#isClosed) throw new Error("the runtime is closed");
    const result = this.#last.then(work);
    this.#last = result.catch(() => undefined);
    return result;
  }
}
