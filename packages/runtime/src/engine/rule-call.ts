/** A handler that a test rule calls is an outermost call: it is the entry point, and if it fails, it is undone. */
import type { Handler } from "@soma/lang";
import type { Watch } from "../rules/watch";
import { Pause, type Suspending } from "../values/value";
import type { Engine } from "./engine";

export class RuleCall {
  readonly #mark: number;
  readonly #wasTask: boolean;
  /** Of the writes that the test rule makes itself. */
  readonly #outerWatch: Watch | undefined;

  constructor(
    private readonly engine: Engine,
    handler: Handler,
  ) {
    const { state, transaction, invocation, rules } = engine;
    this.#outerWatch = rules.watch;
    this.#outerWatch?.enforce();
    rules.begin(handler.body);
    state.counters.save();
    this.#mark = transaction.mark();
    this.#wasTask = invocation.isTask;
    invocation.isTask = engine.taskBodies.has(handler.body);
  }

  succeed(): void {
    this.engine.rules.watch?.enforce();
    this.engine.transaction.release(this.#mark);
    this.#leave();
  }

  /** Commits, and waits for the hordes that the call started. */
  *awaitHordes(): Suspending<void> {
    yield new Pause(() => this.engine.hordes.foreman.idle());
  }

  fail(): void {
    this.engine.transaction.undo(this.#mark);
    this.engine.state.counters.forget();
    this.#leave();
  }

  #leave(): void {
    this.engine.invocation.isTask = this.#wasTask;
    this.engine.rules.watch = this.#outerWatch;
    this.#outerWatch?.restart();
  }
}
