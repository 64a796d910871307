/** The tokens that each horde may spend, whether or not its cell states a bound. */

import { builtinOf, type CallSite } from "../model/body";
import type { ResolvedProgram } from "../model/program";
import type { Amount } from "./amount";
import { bodyCost } from "./bodies";
import { callCost } from "./calls";
import type { Meter } from "./meter";

export interface HordeBound {
  readonly site: CallSite;
  readonly tokens: Amount;
}

/** For the calls of `horde` outside test cells. */
export function hordeBounds(program: ResolvedProgram): HordeBound[] {
  const meter: Meter = { program, measure: "tokens", bodies: new Map() };
  return [...program.calls.values()].filter(startsHorde).map((site) => {
    // This measures the tasks and the callbacks, which are among the body's callees.
    bodyCost(site.body, meter);
    return { site, tokens: callCost(site, meter) };
  });
}

function startsHorde(site: CallSite): boolean {
  return builtinOf(site)?.name === "horde" && site.body.cell.kind !== "test";
}
