/** Follows a call. Builtins on numbers are computed; of anything else only the type of its result may be known. */

import type { Builtin, CallSite } from "@soma/lang";
import { machineFor } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { isFunctionOfArguments } from "../code/builtin-calls";
import {
  ANY_LIST,
  ANY_MAP,
  ANY_TEXT,
  type Estimate,
  estimate,
  isWithin,
  ONLY_TRUE,
  ofType,
} from "../intervals/estimate";
import { NATURALS } from "../intervals/interval";
import { evaluateAll, isSequence, LIST_OF, lengthOf } from "./expressions";
import { apply, type Run, unmodelled } from "./run";
import { forget, forgetChangedBy, recordTransition, statusOf } from "./stores";
import type { Term } from "./terms";

/** What is known of some results beyond the table of builtins. */
const RESULTS: ReadonlyMap<string, Estimate> = new Map([
  ["next_id", estimate({ ints: { low: 1n, high: Infinity } })],
  ["count", estimate({ ints: NATURALS })],
  ["gcd", estimate({ ints: NATURALS })],
  ["sqrt_int", estimate({ ints: NATURALS })],
  ...["list", "push", "range", "filter"].map((name) => [name, ANY_LIST] as const),
]);

/** A longer List is not searched item by item. */
const MAX_CHOICES = 32;

export function evaluateCall(node: syntax.Call, run: Run): Term {
  const { known, world } = run;
  const site = world.program.calls.get(node);
  const args = evaluateAll(site?.arguments ?? [...(node.receiver ? [node.receiver] : []), ...node.arguments], run);
  if (!site || !known.isReachable) return unmodelled(run);
  run.observer?.call(site, args, run);
  forgetChangedBy(site, run);
  const { target, transition } = site;
  const [first] = args;
  // A variable of the builtin's name may or may not hold a lambda.
  if (transition && target.kind !== "builtin" && known.get(transition.machine)) forget(transition.machine, run);
  if (target.kind === "builtin") return evaluateBuiltin(target.builtin, site, args, run);
  if (target.kind !== "value-method" || target.otherwise || !first) return unmodelled(run);
  const isLength = target.method === "length" && isSequence(first, run);
  return isLength ? lengthOf(first, run) : apply(`.${target.method}()`, args, run);
}

/** Only a call that certainly reaches the builtin comes here, never a handler or a lambda of its name. */
function evaluateBuiltin(builtin: Builtin, site: CallSite, args: readonly Term[], run: Run): Term {
  const name = builtin.aliasOf ?? builtin.name;
  const { known, world } = run;
  const [first, second] = args;
  if (name === "fail") known.isReachable = false;
  if (first && site.transition) {
    recordTransition(site.transition.machine, first, site.transition.to, run);
    return unmodelled(run, ANY_MAP);
  }
  const machine = name === "get_status" ? machineFor(site.body.cell, world.program) : undefined;
  if (first && machine) return evaluateStatus(statusOf(machine, first, run), first, run);
  if (first && name === "len") return lengthOf(first, run);
  if (second && (name === "min" || name === "max")) return args.reduce((a, b) => apply(name, [a, b], run));
  const membership = first && second && name === "contains" ? asEqualities(first, second, run) : undefined;
  if (membership) return membership;
  const bounds = RESULTS.get(name) ?? ofType(builtin.returns, world.program);
  return isFunctionOfArguments(builtin) ? apply(name, args, run, bounds) : unmodelled(run, bounds);
}

function evaluateStatus(status: Term, id: Term, run: Run): Term {
  const value = run.known.estimateOf(id);
  if (!isWithin(value, estimate({ texts: "any", ints: value.ints }))) run.doubt.mayRaise = true;
  return status;
}

/** `contains(["a", "b"], s)` for a String `s` is `s == "a" || s == "b"`. */
function asEqualities({ operator, operands }: Term, item: Term, run: Run): Term | undefined {
  if (operator !== LIST_OF || operands.length === 0 || operands.length > MAX_CHOICES) return undefined;
  if (![item, ...operands].every((term) => isWithin(run.known.estimateOf(term), ANY_TEXT))) return undefined;
  const isListed = operands
    .map((choice) => apply("==", [item, choice], run))
    .reduce((a, b) => apply("||", [a, b], run));
  const choices = operands.flatMap(({ bounds: { texts } }) =>
    typeof texts === "object" && texts.length === 1 ? texts : [],
  );
  // No one equality is certain when the item is known to be among several of the choices.
  if (isWithin(run.known.estimateOf(item), estimate({ texts: choices }))) run.known.learn(isListed, ONLY_TRUE);
  return isListed;
}
