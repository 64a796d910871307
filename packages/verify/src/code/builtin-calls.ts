/** What the provers ask about calls of builtins. */
import type { Builtin, CallSite, TransitionSite } from "@soma/lang";

export type Transition = CallSite & { readonly transition: TransitionSite };

export function isTransition(site: CallSite): site is Transition {
  return site.transition !== undefined;
}

/** Buffers change in place, and `xs = list(xs, x)` is not the `list(xs, x)` of any other place. */
export function isFunctionOfArguments({ name, effects, native }: Builtin): boolean {
  return effects.length === 0 && native !== "only" && name !== "list";
}
