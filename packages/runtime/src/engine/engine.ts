/** A program loaded and ready to run: its generated code, its stored state, and what both need. */
import type { Body, Builtin, Cell, Handler, Program } from "@soma/lang";
import { type Agent, agentOf } from "../agents/agent";
import type { Model, Models } from "../agents/model";
import { type Confinement, Session } from "../agents/session";
import { Trace } from "../agents/trace";
import { cellsCalling, THINKING_BUILTINS } from "../builtin-use";
import type { BuiltinContext } from "../builtins/implementation";
import { type Builtins, createBuiltins } from "../builtins/library";
import { compile } from "../compile/compile";
import { asSomaError, FatalError, raise } from "../errors";
import { Hordes } from "../hordes/hordes";
import type { Host } from "../host";
import { Journal, needsJournal } from "../replication/journal";
import { RuleBook } from "../rules/rule-book";
import { ProgramState } from "../state/state";
import { Transaction } from "../state/transaction";
import type { Storage } from "../storage/storage";
import { DeclaredTypes } from "../values/declared-types";
import { display } from "../values/display";
import { CodePoints } from "../values/text";
import { type Lambda, type List, Pause, type Suspending, type Value } from "../values/value";
import { CheckedValues } from "./checked-values";
import { Editor } from "./editor";
import { Events } from "./events";
import { type CurrentInvocation, Invocation, type Job, type Setting } from "./invocation";
import { Meter } from "./meter";
import { Scheduler } from "./scheduler";

/** A body as a function. It takes the call depth, then its parameters, then its inputs. */
export interface Compiled {
  readonly run: (depth: number, ...values: (Value | undefined)[]) => Value | Suspending;
  /** Whether `run` gives a generator. */
  readonly suspends: boolean;
}

/** How a test cell reaches into the code that it runs. */
export interface TestHooks {
  readonly cell: Cell;
  /** For something that may be mocked, a function that gives the next scripted result, if there is one. */
  standIn(target: Handler | Builtin): (() => Value | undefined) | undefined;
  /** The next scripted result of a builtin that does more than give it. */
  scripted(builtin: string): Value | undefined;
  /** Who answers this call of `think` or `think_json`. */
  modelFor(builtin: string, configured: Model | undefined): Model | undefined;
  /** Receives the two sides of the comparison that an assertion makes. */
  compared(left: Value, right: Value): void;
}

export interface EngineOptions {
  readonly storage: Storage;
  readonly host: Host;
  readonly deadline?: number | undefined;
  readonly models?: Models | undefined;
  /** How many of the latest steps `trace()` lists. */
  readonly traceLength?: number | undefined;
  readonly isServed?: (() => boolean) | undefined;
  readonly test?: TestHooks;
  /** Whether other nodes are to hear of what it does, unlike what a test or an audit does. */
  readonly keepsJournal?: boolean;
}

const DEFAULT_TRACE_LENGTH = 100_000;

export class Engine implements BuiltinContext {
  readonly host: Host;
  readonly test: TestHooks | undefined;
  readonly meter: Meter;
  readonly types: DeclaredTypes;
  readonly variants: Program["variants"];
  readonly codePoints = new CodePoints();
  readonly checkedValues: CheckedValues;
  readonly editor: Editor;
  readonly builtins: Builtins;
  readonly state: ProgramState;
  readonly events: Events;
  readonly journal: Journal | undefined;
  readonly trace: Trace;
  readonly hordes: Hordes;
  readonly rules: RuleBook;
  /** The bodies of the handlers and ticks that are marked `[task]`. */
  readonly taskBodies: ReadonlySet<Body>;
  /** The one whose step is running. */
  invocation: CurrentInvocation = { isTask: false, session: new Session(), watchStep: undefined };
  /** Replaced for each step that may wait. */
  signal: AbortSignal = new AbortController().signal;
  readonly #agents = new Map<Cell, Agent>();
  #code: ReadonlyMap<Body, Compiled> = new Map();

  static async open(program: Program, options: EngineOptions): Promise<Engine> {
    const transaction = new Transaction(options.storage);
    const scheduler = new Scheduler(transaction);
    const engine = await scheduler.share(() => new Engine(program, transaction, scheduler, options));
    for (const cell of cellsCalling(program, THINKING_BUILTINS)) {
      engine.#agents.set(cell, agentOf(cell, engine, options.models));
    }
    engine.#code = compile(engine);
    return engine;
  }

  private constructor(
    readonly program: Program,
    readonly transaction: Transaction,
    readonly scheduler: Scheduler,
    { host, deadline, test, traceLength = DEFAULT_TRACE_LENGTH, isServed, keepsJournal }: EngineOptions,
  ) {
    this.host = host;
    this.test = test;
    this.meter = new Meter(deadline);
    const journal = keepsJournal && needsJournal(program) ? new Journal(this) : undefined;
    this.journal = journal;
    this.events = new Events(transaction, journal?.mailbox);
    this.rules = new RuleBook(this);
    this.taskBodies = taskBodiesOf(program);
    this.variants = program.variants;
    this.types = new DeclaredTypes(program);
    this.checkedValues = new CheckedValues(this.types);
    this.editor = new Editor(this.types, this.checkedValues, this.codePoints);
    this.builtins = createBuiltins(this);
    const evaluate = this.#evaluate.bind(this);
    this.trace = new Trace(program, host, traceLength);
    const { types, trace } = this;
    this.state = new ProgramState(program, { transaction, types, host, evaluate, trace, journal });
    this.hordes = new Hordes(this, isServed);
  }

  /** The mocks that answer in place of the cells' models. */
  get mocks(): string[] {
    return [...new Set([...this.#agents.values()].flatMap(({ model }) => model?.mock ?? []))];
  }

  get confinement(): Confinement {
    return this.invocation.session.confinement;
  }

  invoke<Result>(job: Job<Result>, setting?: Setting): Promise<Result> {
    return new Invocation(this, job, setting).run();
  }

  /** For work that is no invocation, but may evaluate invariants and rules. */
  transact<Result>(work: () => Result): Promise<Result> {
    return this.scheduler.share(() => {
      this.meter.start();
      return work();
    });
  }

  codeOf(body: Body): Compiled {
    return this.#code.get(body) as Compiled;
  }

  agentOf(cell: Cell): Agent {
    return this.#agents.get(cell) as Agent;
  }

  *call(body: Body, values: readonly (Value | undefined)[], depth: number): Suspending {
    const { run, suspends } = this.codeOf(body);
    const result = run(depth, ...values);
    return suspends ? yield* result as Suspending : (result as Value);
  }

  /** Calls a handler for a builtin, in a savepoint as `try` would. Whatever it throws is a `SomaError`. */
  *attempt(body: Body, values: List, depth: number): Suspending {
    const { transaction, meter } = this;
    const [mark, site] = [transaction.mark(), meter.site];
    try {
      const result = yield* this.call(body, values, depth);
      transaction.release(mark);
      return result;
    } catch (thrown) {
      const error = asSomaError(thrown);
      error.location ??= meter.location;
      if (!(error instanceof FatalError)) transaction.undo(mark);
      throw error;
    } finally {
      meter.site = site;
    }
  }

  /** A task commits its step and waits without the lock. Other code keeps the lock, and is given its deadline's signal. */
  *betweenSteps<Result>(wait: (signal: AbortSignal | undefined) => Promise<Result>): Suspending<Result> {
    return (yield this.invocation.isTask ? new Pause(() => wait(undefined)) : wait(this.signal)) as Result;
  }

  /** The target of `delegate`. A test cell's handlers are hidden from all others. */
  findHandler(caller: Cell, cellName: Value, name: Value): Handler {
    const cell = this.program.cells.get(display(cellName));
    const handler = cell?.kind === "test" && cell !== caller ? undefined : cell?.handlers.get(display(name));
    return (
      handler ?? raise("no_handler", `no handler found for signal '${display(name)}' in cell '${display(cellName)}'`)
    );
  }

  callable({ code, suspends }: Lambda): (argument: Value) => Value {
    if (suspends) raise("type", "a guard or an invariant cannot call a lambda that waits");
    const depth = this.meter.depth + 1;
    return (argument) => code(depth, argument) as Value;
  }

  suspendable({ code, suspends }: Lambda): (argument: Value) => Suspending {
    const depth = this.meter.depth + 1;
    return function* (argument) {
      return suspends ? yield* code(depth, argument) as Suspending : (code(depth, argument) as Value);
    };
  }

  /** An error that a guard or an invariant causes is located at the write that asked it. */
  #evaluate(body: Body, inputs: readonly (Value | undefined)[]): Value {
    const { site } = this.meter;
    try {
      return this.codeOf(body).run(1, ...inputs) as Value;
    } finally {
      this.meter.site = site;
    }
  }
}

function taskBodiesOf({ cells }: Program): Set<Body> {
  const tasks = [...cells.values()].flatMap(({ handlers, timers }) => [
    ...[...handlers.values()].filter(({ annotations }) => annotations.has("task")),
    ...timers.filter(({ syntax }) => syntax.annotations.some(({ text }) => text === "task")),
  ]);
  return new Set(tasks.map(({ body }) => body));
}
