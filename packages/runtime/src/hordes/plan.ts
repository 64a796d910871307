/** The target and options of a `horde` call, checked, in a form that can be stored and outlive the program. */
import { type CallSite, type Cell, type Handler, type Program, qualifiedName } from "@soma/lang";
import { acceptsArguments, HORDE_CALLBACKS, HORDE_OPTIONS } from "@soma/lang/internal";
import { optionsOf } from "../agents/options";
import type { Argument } from "../builtins/arguments";
import { raise } from "../errors";
import { findHandler } from "../handlers";
import type { Value } from "../values/value";

export type Callback = keyof typeof HORDE_CALLBACKS;

/** A type, not an interface, so that it counts as a plain value. */
export type Plan = {
  /** `Cell.handler` */
  readonly target: string;
  readonly hasSnapshot: boolean;
  readonly concurrency: number;
  readonly maxAttempts: number;
  readonly budget: number | null;
  /** Handlers of the owner. */
  readonly callbacks: { readonly [Name in Callback]?: string };
};

export interface Request {
  readonly plan: Plan;
  readonly snapshot: Value | undefined;
}

/** A plan's handlers in today's program. */
export interface Crew {
  readonly target: Handler;
  readonly callbacks: { readonly [Name in Callback]?: Handler };
}

const CALLBACK_NAMES = Object.keys(HORDE_CALLBACKS) as Callback[];
const DEFAULT_CONCURRENCY = 8;

export function planOf(target: Handler, given: Argument, { dispatches, body }: CallSite): Request {
  const options = optionsOf("horde", given, HORDE_OPTIONS);
  const callbacks = CALLBACK_NAMES.flatMap((option) => {
    const name = options[option];
    if (name === undefined) return [];
    if (dispatches.some((handler) => handler.cell === body.cell && handler.name === name)) return [[option, name]];
    return raise("type", `horde(): the cell ${body.cell.name} has no handler '${name}' to call back`);
  });
  if (options.on_result && options.apply) raise("type", "horde() takes on_result or apply, not both");
  const plan = {
    target: qualifiedName(target),
    hasSnapshot: options.snapshot !== undefined,
    concurrency: options.concurrency ?? DEFAULT_CONCURRENCY,
    maxAttempts: options.max_attempts ?? 1,
    budget: options.budget_tokens ?? null,
    callbacks: Object.fromEntries(callbacks),
  };
  return { plan, snapshot: options.snapshot };
}

/** Or why the plan cannot run, as when the program has changed since the horde was queued. */
export function crewOf(plan: Plan, owner: Cell, program: Program): Crew | string {
  const own = [...owner.handlers.values()].find((handler) => qualifiedName(handler) === plan.target);
  const target = own ?? findHandler(program, plan.target);
  const count = plan.hasSnapshot ? 2 : 1;
  if (!target || !acceptsArguments(target, count)) return unusable(plan.target, [count]);
  const callbacks: { [Name in Callback]?: Handler } = {};
  for (const name of CALLBACK_NAMES) {
    const written = plan.callbacks[name];
    if (written === undefined) continue;
    const handler = owner.handlers.get(written);
    const { counts } = HORDE_CALLBACKS[name];
    if (!handler || !counts.some((each) => acceptsArguments(handler, each))) {
      return unusable(`${owner.name}.${written}`, counts);
    }
    callbacks[name] = handler;
  }
  return { target, callbacks };
}

function unusable(handler: string, counts: readonly number[]): string {
  return `it needs a handler ${handler} with ${counts.join(" or ")} parameter${counts.at(-1) === 1 ? "" : "s"}`;
}
