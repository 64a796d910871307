/** In a test cell each commit is checked: those of the handlers that a test calls, and of the writes it makes itself. */
import { type Body, isSlotWrite, withLambdas } from "@soma/lang";
import type { Engine } from "../engine/engine";
import type { Job } from "../engine/invocation";

/** The calls of handlers are watched by `RuleCall`. A task's step can end in the middle of one. */
export function watchTestRule({ rules }: Engine, body: Body): Job<unknown>["watchStep"] {
  let hasBegun = false;
  return () => {
    if (hasBegun) rules.watch?.restart();
    else rules.watch = writesDirectly(body) ? rules.begin(body) : undefined;
    hasBegun = true;
    return () => rules.watch?.enforce();
  };
}

function writesDirectly(body: Body): boolean {
  return withLambdas(body).some(
    ({ slotAccesses, calls }) => slotAccesses.some(isSlotWrite) || calls.some(({ transition }) => transition),
  );
}
