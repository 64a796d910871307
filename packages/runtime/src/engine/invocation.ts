/**
 * One top-level call. It is a single step, which commits or is undone as a whole, unless it is a `[task]`: that ends
 * a step wherever its code yields a `Pause`, and waits without the lock.
 */
import type { Body } from "@soma/lang";
import { Session } from "../agents/session";
import { asSomaError, SomaError } from "../errors";
import { type List, Pause, type Suspending, type Value } from "../values/value";
import type { Engine } from "./engine";

/** All its functions run inside the step's transaction, which is undone if they throw. */
export interface Job<Result> {
  /** A handler's, a tick's or a test rule's. */
  readonly body: Body;
  /** One for each parameter, then one for each input. */
  readonly arguments: readonly (Value | undefined)[];
  /** Makes the result. It comes before the commit, so that a value too large or too deep for it stores nothing. */
  present(value: Value): Result;
  /** Makes a result of an error that the body raised. The step then commits, with all that it wrote. */
  recover?(error: SomaError): Result;
  /** Runs first. If it gives a result, that is the job's, and the body does not run. */
  instead?(): Result | undefined;
  /** Runs as each step starts. What it gives runs as that step is about to commit. */
  readonly watchStep?: ((entry: Body) => (isLast: boolean) => void) | undefined;
}

/** How the runtime's own invocations differ from a caller's. */
export interface Setting {
  readonly session?: Session;
  /** The call depth at which it starts. */
  readonly depth?: number;
  /** In place of the body's own annotation. */
  readonly isTask?: boolean;
  /** Run after the body, in the body's last step. Their results are dropped. */
  readonly followUps?: readonly { readonly body: Body; argumentsFor(result: Value): List }[] | undefined;
}

/** What running code may ask of its invocation. */
export type CurrentInvocation = Pick<Invocation, "isTask" | "session" | "watchStep">;

type Outcome = PromiseSettledResult<unknown>;
type Progress = IteratorResult<Promise<unknown> | Pause, Value | SomaError>;
type StepEnd<Result> = Pause | { readonly result: Result };

export class Invocation<Result = unknown> {
  /** A test rule changes it while it calls a handler. */
  isTask: boolean;
  readonly #isAlone: boolean;
  #code: Suspending | undefined;
  /** How many savepoints were open at the last pause. */
  #depth = 0;
  /** Where the code was at the last pause. */
  #site = -1;
  #session: Session | undefined;
  #beforeCommit: ((isLast: boolean) => void) | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly job: Job<Result>,
    private readonly setting: Setting = {},
  ) {
    const { isTask = engine.taskBodies.has(job.body), followUps = [] } = setting;
    this.isTask = isTask;
    this.#session = setting.session;
    this.#isAlone =
      this.#holdsUpOthers(job.body, isTask) || followUps.some(({ body }) => this.#holdsUpOthers(body, false));
  }

  get session(): Session {
    this.#session ??= new Session();
    return this.#session;
  }

  get watchStep(): Job<Result>["watchStep"] {
    return this.job.watchStep;
  }

  /** Gives the result once it is committed. Whatever it throws is a `SomaError`, and the open step stored nothing. */
  async run(): Promise<Result> {
    const { scheduler } = this.engine;
    for (let outcome: Outcome | undefined; ; ) {
      const end: StepEnd<Result> = await (this.#isAlone
        ? scheduler.alone(() => this.#stepWithWaits(outcome))
        : scheduler.share(() => this.#step(outcome)));
      if (!(end instanceof Pause)) return end.result;
      [outcome] = await Promise.allSettled([end.wait()]);
    }
  }

  /** A task that keeps off the outside world waits only for models, and does so between its steps. */
  #holdsUpOthers(body: Body, isTask: boolean): boolean {
    const effects = this.engine.program.effects.get(body);
    // A voter may be handed a lambda, whose effects are not among its own.
    const waitsInStep = !isTask || (this.setting.isTask === true && effects?.callsUnknownLambda === true);
    return effects?.builtins.has("outside") === true || (effects?.suspends === true && waitsInStep);
  }

  #step(outcome: Outcome | undefined): StepEnd<Result> {
    try {
      return this.#begin() ?? this.#end(this.#advance(outcome));
    } catch (error) {
      throw this.#located(error);
    }
  }

  /** Resumes the code each time that what it waits for settles. Past the deadline it is never resumed. */
  async #stepWithWaits(outcome: Outcome | undefined): Promise<StepEnd<Result>> {
    const { meter } = this.engine;
    const expiry = new AbortController();
    const timer = meter.deadline === undefined ? undefined : setTimeout(() => expiry.abort(), meter.deadline);
    this.engine.signal = expiry.signal;
    try {
      const known = this.#begin();
      if (known) return known;
      let progress = this.#advance(outcome);
      while (progress.value instanceof Promise) {
        const settled = await settledOrAborted(progress.value, expiry.signal);
        if (!settled || expiry.signal.aborted) throw meter.expired();
        progress = this.#advance(settled);
      }
      return this.#end(progress);
    } catch (error) {
      throw this.#located(error);
    } finally {
      clearTimeout(timer);
    }
  }

  #begin(): StepEnd<Result> | undefined {
    const { engine, job } = this;
    engine.invocation = this;
    engine.meter.start();
    engine.meter.site = this.#site;
    engine.state.counters.forget();
    engine.transaction.reopen(this.#depth);
    const result = this.#code ? undefined : job.instead?.();
    if (result !== undefined) return { result };
    this.#beforeCommit = (job.watchStep ?? engine.rules.watchEveryStep)?.(job.body);
    return undefined;
  }

  #advance(outcome: Outcome | undefined): Progress {
    try {
      return this.#resume(outcome);
    } catch (error) {
      return { done: true, value: this.#located(error) };
    }
  }

  #resume(outcome: Outcome | undefined): Progress {
    if (!this.#code) {
      const { body, arguments: values } = this.job;
      // A test rule is not itself a call.
      const { depth = body.kind === "test-rule" ? 0 : 1, followUps } = this.setting;
      const { run, suspends } = this.engine.codeOf(body);
      if (!suspends && !followUps) return { done: true, value: run(depth, ...values) as Value };
      this.#code = this.#calls(values, depth);
    }
    return outcome?.status === "rejected" ? this.#code.throw(outcome.reason) : this.#code.next(outcome?.value);
  }

  *#calls(values: Job<Result>["arguments"], depth: number): Suspending {
    const { followUps } = this.setting;
    const result = yield* this.engine.call(this.job.body, values, depth);
    if (!followUps) return result;
    this.isTask = false;
    for (const { body, argumentsFor } of followUps) {
      if (this.#beforeCommit) this.engine.rules.watch?.handOver(body);
      // At a helper's depth, so that they cannot start the budget afresh.
      yield* this.engine.call(body, argumentsFor(result), depth + 1);
    }
    return result;
  }

  #end(progress: Progress): StepEnd<Result> {
    const { state, transaction } = this.engine;
    const end = progress.done ? { result: this.#resultOf(progress.value) } : progress.value;
    if (end instanceof Promise) throw new Error("a step that shares its transaction cannot wait");
    this.#beforeCommit?.(progress.done === true);
    state.counters.save();
    this.#depth = transaction.depth;
    this.#site = this.engine.meter.site;
    return end;
  }

  #resultOf(ending: Value | SomaError): Result {
    if (!(ending instanceof SomaError)) return this.job.present(ending);
    if (!this.job.recover) throw ending;
    return this.job.recover(ending);
  }

  #located(thrown: unknown): SomaError {
    const error = asSomaError(thrown);
    error.location ??= this.engine.meter.location;
    return error;
  }
}

/** A host's function may ignore the signal, so expiry must not depend on the promise settling. */
function settledOrAborted(promise: Promise<unknown>, signal: AbortSignal): Promise<Outcome | undefined> {
  return new Promise((resolve) => {
    const onAbort = (): void => resolve(undefined);
    signal.addEventListener("abort", onAbort);
    void Promise.allSettled([promise]).then(([outcome]) => {
      signal.removeEventListener("abort", onAbort);
      resolve(outcome);
    });
  });
}
