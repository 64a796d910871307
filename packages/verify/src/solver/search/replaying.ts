/** Confirms a run on the real runtime, and tidies it there, which costs far less than asking the solver again. */
import type { Rule } from "@soma/lang";
import type { Setting } from "../execute/run";
import type { Breach, Replay } from "../replay";
import type { FoundCall } from "./calls";

/** A run that also breaks the rule at this time, in 2027, has no need to mention the clock. */
const ORDINARY_TIME = 1_800_000_000;

export interface Found {
  readonly calls: readonly FoundCall[];
  readonly breach: Breach;
}

export interface Replayer {
  readonly setting: Setting;
  readonly replay: Replay;
}

/** With no calls at all, it tries the rule on empty storage. */
export async function confirm(
  rule: Rule,
  calls: readonly FoundCall[] | undefined,
  { setting, replay }: Replayer,
): Promise<Found | undefined> {
  if (!calls) return undefined;
  const timeless = calls.map((call) => ({ ...call, now: ORDINARY_TIME, readsClock: false }));
  for (const run of calls.some(({ readsClock }) => readsClock) ? [timeless, calls] : [timeless]) {
    const breach = await replay(setting.program, rule, run);
    if (breach) return { calls: run.slice(0, breach.calls), breach };
  }
  return undefined;
}

/** The solver's large numbers are any that work. Each becomes the least power of ten that does, last call first. */
export async function rounded(rule: Rule, first: Found, replayer: Replayer): Promise<Found> {
  let found = first;
  for (const [at, { args }] of [...first.calls.entries()].reverse()) {
    for (const [position, n] of args.entries()) {
      for (let size = 10; typeof n === "number" && size < Math.abs(n); size *= 10) {
        const call = found.calls[at];
        const smaller = call && { ...call, args: call.args.with(position, Math.sign(n) * size) };
        const confirmed = smaller && (await confirm(rule, found.calls.with(at, smaller), replayer));
        if (!confirmed) continue;
        found = confirmed;
        break;
      }
    }
  }
  return found;
}

/** Without each call that it can do without. */
export async function trimmed(rule: Rule, first: Found, replayer: Replayer): Promise<Found> {
  let found = first;
  for (let at = first.calls.length - 2; at >= 0; at--) {
    found = (await confirm(rule, found.calls.toSpliced(at, 1), replayer)) ?? found;
  }
  return found;
}
