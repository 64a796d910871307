/** Findings about code, which are filed under the handler or timer in which it is written. */

import { type Body, locate, type Span } from "@soma/lang";
import { outermostBody, withLambdas } from "@soma/lang/internal";
import { isTransition, type Transition } from "../code/builtin-calls";
import type { Routine } from "../code/entry-points";
import type { Finding, Property, Verdict } from "../findings";
import type { World } from "../flow/run";

export function findingIn(
  routine: Routine,
  property: Property,
  verdict: Verdict,
  message: string,
  span: Span = routine.span,
): Finding {
  return { property, verdict, cell: routine.body.cell.name, subject: routine.name, message, location: locate(span) };
}

/** Absent for the code of a test cell, a guard or an invariant. */
export function routineAround(body: Body, world: World): Routine | undefined {
  return world.routineOf(outermostBody(body));
}

/** Those written in it, in its lambdas too. */
export function transitionsIn({ body }: Routine): Transition[] {
  return withLambdas(body).flatMap(({ calls }) => calls.filter(isTransition));
}
