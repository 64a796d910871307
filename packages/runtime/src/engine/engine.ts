/** A program loaded and ready to run: its generated code, its stored state, and what both need. */
import type { Body, Builtin, Cell, Handler, Program } from "@soma/lang";
import type { BuiltinContext } from "../builtins/implementation";
import { type Builtins, createBuiltins } from "../builtins/library";
import { compile } from "../compile/compile";
import { raise } from "../errors";
import type { Host } from "../host";
import { ProgramState } from "../state/state";
import { Transaction } from "../state/transaction";
import type { Storage } from "../storage/storage";
import { DeclaredTypes } from "../values/declared-types";
import { display } from "../values/display";
import { CodePoints } from "../values/text";
import type { Lambda, Suspending, Value } from "../values/value";
import { CheckedValues } from "./checked-values";
import { Editor } from "./editor";
import { Events } from "./events";
import { Invocation, type Job } from "./invocation";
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
  /** Receives the two sides of the comparison that an assertion makes. */
  compared(left: Value, right: Value): void;
}

export interface EngineOptions {
  readonly storage: Storage;
  readonly host: Host;
  readonly deadline?: number | undefined;
  readonly test?: TestHooks;
}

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
  /** The bodies of the handlers and ticks that are marked `[task]`. */
  readonly taskBodies: ReadonlySet<Body>;
  /** The one whose step is running. */
  invocation: Pick<Invocation, "isTask"> = { isTask: false };
  /** Replaced for each step that may wait. */
  signal: AbortSignal = new AbortController().signal;
  #code: ReadonlyMap<Body, Compiled> = new Map();

  static async open(program: Program, options: EngineOptions): Promise<Engine> {
    const transaction = new Transaction(options.storage);
    const scheduler = new Scheduler(transaction);
    const engine = await scheduler.share(() => new Engine(program, transaction, scheduler, options));
    engine.#code = compile(engine);
    return engine;
  }

  private constructor(
    readonly program: Program,
    readonly transaction: Transaction,
    readonly scheduler: Scheduler,
    { host, deadline, test }: EngineOptions,
  ) {
    this.host = host;
    this.test = test;
    this.meter = new Meter(deadline);
    this.events = new Events(transaction);
    this.taskBodies = taskBodiesOf(program);
    this.variants = program.variants;
    this.types = new DeclaredTypes(program);
    this.checkedValues = new CheckedValues(this.types);
    this.editor = new Editor(this.types, this.checkedValues, this.codePoints);
    this.builtins = createBuiltins(this);
    const evaluate = this.#evaluate.bind(this);
    this.state = new ProgramState(program, { transaction, types: this.types, host, evaluate });
  }

  invoke<Result>(job: Job<Result>): Promise<Result> {
    return new Invocation(this, job).run();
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
