/** In a test cell each commit is checked: those of the handlers that a test calls, and of the writes it makes itself. */
import type { Body } from "@soma/lang";
import { isSlotWrite, withLambdas } from "@soma/lang/internal";
import type { Engine } from "../engine/engine";
import type { Job } from "../engine/invocation";
import { Watch } from "./watch";

/** The calls of handlers are watched by `RuleCall`. A task's step can end in the middle of one. */
export function watchTestRule(engine: Engine, body: Body): Job<unknown>["watchStep"] {
  const { rules, program } = engine;
  let paused: { readonly watch: Watch | undefined } | undefined;
  // Voters commit by themselves, while the test waits.
  const watchApart = (entry: Body): (() => void) => {
    const watch = new Watch(engine, entry, program.rules);
    return () => watch.enforce();
  };
  return (entry) => {
    if (entry !== body) return watchApart(entry);
    if (paused) rules.watch = paused.watch;
    else rules.watch = writesDirectly(body) ? rules.begin(body) : undefined;
    if (paused) rules.watch?.restart();
    return () => {
      paused = { watch: rules.watch };
      rules.watch?.enforce();
    };
  };
}

function writesDirectly(body: Body): boolean {
  return withLambdas(body).some(
    ({ slotAccesses, calls }) => slotAccesses.some(isSlotWrite) || calls.some(({ transition }) => transition),
  );
}
