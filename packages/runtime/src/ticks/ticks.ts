/** Runs a program's `every` and `after` sections for as long as this process leads. */
import { setMaxListeners } from "node:events";
import { type Cell, type Program, textOf } from "@soma/lang";
import { asSomaError, type SomaError } from "../errors";
import { type Host, nodeHost } from "../host";
import type { HostedRuntime } from "../runtime";
import type { Leadership } from "./leadership";

type Timer = Cell["timers"][number];

export interface TickOptions {
  readonly leadership: Leadership;
  /** Hears how each run ended; a name is such as `Orders every 5min`. A failed run was rolled back and stops nothing. */
  readonly onRun: (name: string, error: SomaError | undefined) => void;
  readonly sleep?: Host["sleep"];
}

export interface Ticks {
  /** Resolves once the runs under way have ended. Give up the lead only then, or a successor's would overlap them. */
  stop(): Promise<void>;
}

/** Node fires a timer of more than 2^31 ms, about 25 days, at once. */
const LONGEST_SLEEP_MS = 2 ** 31 - 1;

export function hasTicks(program: Program): boolean {
  return timersOf(program).length > 0;
}

/** Gaining the lead counts as start-up: `every` fires at once, and `after`, unless it has fired, starts its wait. */
export function startTicks(runtime: HostedRuntime, options: TickOptions): Ticks {
  return new RunningTicks(runtime, options);
}

function timersOf({ cells }: Program): Timer[] {
  return [...cells.values()].flatMap(({ kind, timers }) => (kind === "test" ? [] : timers));
}

class RunningTicks implements Ticks {
  /** For each timer, the end of its latest loop. */
  readonly #loops = new Map<Timer, Promise<void>>();
  readonly #fired = new Set<Timer>();
  readonly #unwatch: () => void;
  readonly #sleep: Host["sleep"];
  #term: AbortController | undefined;

  constructor(
    private readonly runtime: HostedRuntime,
    private readonly options: TickOptions,
  ) {
    this.#sleep = options.sleep ?? nodeHost().sleep;
    this.#unwatch = options.leadership.watch((leads) => this.#follow(leads));
    this.#follow(options.leadership.leads);
  }

  async stop(): Promise<void> {
    this.#unwatch();
    this.#follow(false);
    await Promise.all(this.#loops.values());
  }

  #follow(leads: boolean): void {
    if (!leads) {
      this.#term?.abort();
      this.#term = undefined;
    } else if (!this.#term) {
      this.#term = new AbortController();
      // Each timer sleeps on this signal, and Node warns of a leak past ten listeners.
      setMaxListeners(0, this.#term.signal);
      for (const timer of timersOf(this.runtime.program)) this.#loops.set(timer, this.#loop(timer, this.#term.signal));
    }
  }

  async #loop(timer: Timer, term: AbortSignal): Promise<void> {
    // A run from an earlier term may still be under way.
    await this.#loops.get(timer);
    if (timer.syntax.kind === "after") {
      if (!this.#fired.has(timer)) await this.#wait(timer, term);
      if (!this.#fired.has(timer) && !term.aborted) await this.#run(timer);
      return;
    }
    while (!term.aborted) {
      await this.#run(timer);
      await this.#wait(timer, term);
    }
  }

  /** Ends early when the term does. */
  async #wait({ syntax }: Timer, term: AbortSignal): Promise<void> {
    try {
      for (let left = Number(syntax.period.milliseconds); left > 0 && !term.aborted; left -= LONGEST_SLEEP_MS) {
        await this.#sleep(Math.min(left, LONGEST_SLEEP_MS), term);
      }
    } catch (error) {
      if (!term.aborted) throw error;
    }
  }

  async #run(timer: Timer): Promise<void> {
    const { body, syntax } = timer;
    this.#fired.add(timer);
    const error = await this.runtime.invoke({ body, arguments: [], present: () => undefined }).catch(asSomaError);
    this.options.onRun(`${body.cell.name} ${syntax.kind} ${textOf(syntax.period.span)}`, error);
  }
}
