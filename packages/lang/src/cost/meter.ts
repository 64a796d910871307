/** What the parts of the cost analysis share while they measure one axis. */

import type { Body } from "../model/body";
import type { ResolvedProgram } from "../model/program";
import { type Amount, type Measure, NOTHING } from "./amount";

export interface Meter {
  readonly program: ResolvedProgram;
  readonly measure: Measure;
  /** The bodies measured so far. Callees come first, so only those on a cycle with the current one are missing. */
  readonly bodies: Map<Body, Amount>;
}

export function costOf(body: Body | undefined, { bodies }: Meter): Amount {
  return (body && bodies.get(body)) ?? NOTHING;
}
