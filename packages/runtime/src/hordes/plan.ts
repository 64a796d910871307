/** The target and options of a `horde` call, checked, in a form that can be stored and outlive the program. */
import { acceptsArguments, type CallSite, type Cell, type Handler, type Program, qualifiedName } from "@soma/lang";
import { type Argument, asOptions, asPositiveOption, asString } from "../builtins/arguments";
import { raise } from "../errors";
import { findHandler } from "../handlers";
import type { SomaMap } from "../values/map";
import type { Value } from "../values/value";

/** How many arguments each callback can be given, the most first. */
const CALLBACKS = { on_result: [2, 1], apply: [2, 1], on_error: [2], on_done: [1] } as const;

export type Callback = keyof typeof CALLBACKS;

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

const CALLBACK_NAMES = Object.keys(CALLBACKS) as Callback[];
const OPTIONS = ["concurrency", "max_attempts", "snapshot", "budget_tokens", ...CALLBACK_NAMES];

export function planOf(target: Handler, given: Argument, { dispatches, body }: CallSite): Request {
  const options = asOptions("horde", given, OPTIONS);
  if (options.has("on_result") && options.has("apply")) raise("type", "horde() takes on_result or apply, not both");
  const callbackNamed = (name: string): string =>
    dispatches.some((handler) => handler.cell === body.cell && handler.name === name)
      ? name
      : raise("type", `horde(): the cell ${body.cell.name} has no handler '${name}' to call back`);
  const callbacks = CALLBACK_NAMES.filter((name) => options.has(name)).map((name) => [
    name,
    callbackNamed(asString("horde", options.get(name))),
  ]);
  const plan = {
    target: qualifiedName(target),
    hasSnapshot: options.has("snapshot"),
    concurrency: atMost(options, "concurrency", 1000) ?? 8,
    maxAttempts: atMost(options, "max_attempts", 10) ?? 1,
    budget: atMost(options, "budget_tokens", Number.MAX_SAFE_INTEGER) ?? null,
    callbacks: Object.fromEntries(callbacks),
  };
  return { plan, snapshot: options.get("snapshot") };
}

function atMost(options: SomaMap, name: string, most: number): number | undefined {
  const value = asPositiveOption("horde", options, name);
  if (value !== undefined && value > most) raise("type", `horde() expects ${name} to be at most ${most}, got ${value}`);
  return value;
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
    if (!handler || !CALLBACKS[name].some((each) => acceptsArguments(handler, each))) {
      return unusable(`${owner.name}.${written}`, CALLBACKS[name]);
    }
    callbacks[name] = handler;
  }
  return { target, callbacks };
}

function unusable(handler: string, counts: readonly number[]): string {
  return `it needs a handler ${handler} with ${counts.toReversed().join(" or ")} parameter${counts[0] === 1 ? "" : "s"}`;
}
