/** One served program: what its routes share, and the place where finished requests can be observed. */
import type { Handler, Program } from "@soma/lang";
import { type HttpSurface, httpSurfaceOf } from "@soma/lang/internal";
import type { RuntimeOptions } from "@soma/runtime";
import { DeclaredTypes, type HostedRuntime, type JsonContext, type Leadership, type List } from "@soma/runtime/hosting";
import { Failures, Refused } from "./answers/failures";
import type { Cluster, JoinCluster } from "./cluster";
import type { FinishedRequest } from "./exchange";
import type { Log } from "./log";
import type { FindingsSource } from "./operations/dashboard/findings";

export interface ServiceOptions extends Omit<RuntimeOptions, "deadline" | "isServed"> {
  /** The folder whose `.soma_data` is audited and used, usually `program.directory`. Without it, `storage` is. */
  readonly dataDirectory?: string | undefined;
  /** Starts even if the stored data breaks a `prove` rule. */
  readonly allowDirtyData?: boolean | undefined;
  /** `false` keeps this server from running ticks and hordes. */
  readonly schedule?: boolean | undefined;
  /** Called once the port is bound, before the start hooks. Without it, nothing reaches other nodes. */
  readonly cluster?: JoinCluster | undefined;
  /** The bearer token that clients must send. It is required if `soma.toml` has a `token_env`. */
  readonly token?: string | undefined;
  /** Gives the verifier's findings, for the dashboard. */
  readonly findings?: FindingsSource | undefined;
  readonly log?: Log | undefined;
  /** Adds each request's arguments and answer to its log entry. */
  readonly verbose?: boolean | undefined;
  /** Whether only this machine can connect. The default goes by the address that the server is bound to. */
  readonly loopback?: boolean | undefined;
  /** How many invocations may wait for the lock before more are answered 503. The default is 10,000. */
  readonly maxWaiting?: number | undefined;
  /** Likewise, about how much memory the bodies and frames that await an answer may take. The default is 128 MiB. */
  readonly maxWaitingBytes?: number | undefined;
  /** Milliseconds after which an idle event stream gets a comment. The default is 15 seconds. */
  readonly keepalive?: number | undefined;
}

export type Observer = (request: FinishedRequest) => void;

/** A handler, and what it is to be called with. */
export interface Call {
  readonly handler: Handler;
  readonly arguments: List;
}

const MAX_WAITING = 10_000;
const MAX_WAITING_BYTES = 128 * 2 ** 20;

export class Service {
  readonly program: Program;
  /** The HTTP cell and its exposed endpoints. */
  readonly surface: HttpSurface;
  readonly json: JsonContext;
  readonly failures: Failures;
  /** Set as the service starts. */
  cluster: Cluster | undefined;
  readonly #observers: Observer[] = [];
  readonly #closers: (() => unknown)[] = [];
  #waitingBytes = 0;

  constructor(
    readonly runtime: HostedRuntime,
    /** Whether this server is the one, of those on its data, that does background work. */
    readonly leadership: Leadership,
    readonly log: Log,
    readonly options: ServiceOptions,
  ) {
    this.program = runtime.program;
    this.surface = httpSurfaceOf(this.program);
    this.json = { types: new DeclaredTypes(this.program), variants: this.program.variants };
    this.failures = new Failures(this.program);
  }

  /** Hordes lie in each node's own data, but a cluster runs its ticks on one node. */
  get tickLeadership(): Leadership {
    return this.cluster?.leadership ?? this.leadership;
  }

  /** The observer hears of every request as its answer is sent, refused ones too. */
  observe(observer: Observer): void {
    this.#observers.push(observer);
  }

  report(request: FinishedRequest): void {
    for (const observer of this.#observers) observer(request);
  }

  /** Closers run in the reverse of the order in which they were given. */
  onClose(closer: () => unknown): void {
    this.#closers.push(closer);
  }

  async close(): Promise<void> {
    for (const closer of this.#closers.splice(0).reverse()) await closer();
  }

  /** Refuses a call that would only lengthen a queue that is already too long. */
  admit(): void {
    const { maxWaiting = MAX_WAITING } = this.options;
    if (this.runtime.waiting >= maxWaiting) throw overloaded(`${maxWaiting} requests`);
  }

  /** Starts a call whose arguments take so many bytes, unless too much is waiting. One call alone may be any size. */
  enqueue<Result>(bytes: number, start: () => Promise<Result>): Promise<Result> {
    this.admit();
    if (bytes === 0) return start();
    const { maxWaitingBytes = MAX_WAITING_BYTES } = this.options;
    const held = this.#waitingBytes;
    if (held > 0 && held + bytes > maxWaitingBytes) throw overloaded(`${held} bytes of requests`);
    const result = start();
    this.#waitingBytes += bytes;
    return result.finally(() => {
      this.#waitingBytes -= bytes;
    });
  }
}

function overloaded(what: string): Refused {
  return new Refused(503, "overloaded", `${what} are waiting already; try again shortly`, [["Retry-After", "1"]]);
}
