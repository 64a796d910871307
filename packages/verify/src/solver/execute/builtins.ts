/** Calls of builtins. What is not modelled gives any value of the type that the builtin promises. */
import type { Builtin, CallSite } from "@soma/lang";
import { calledHandler, lambdaArgumentOf, takesArguments } from "@soma/lang/internal";
import { equals, less, or, plus, times, within } from "../smt/logic";
import { type Term, variable } from "../smt/term";
import { SCALARS } from "../values/types";
import { int, make, part, UNIT } from "../values/value";
import { askModel, vote } from "./agents";
import { callHandler, unfollowedCall } from "./calls";
import { readMachine, transition } from "./machines";
import { pureBuiltin } from "./pure-builtins";
import type { Run } from "./run";

export function callBuiltin(builtin: Builtin, site: CallSite, args: readonly Term[], run: Run): Term {
  const { name, effects } = builtin;
  const { span } = site.node;
  run.raise(!takesArguments(builtin, args.length));
  if (run.isDead) return UNIT;
  if (name === "transition") return site.transition ? transition(site, site.transition, args, run) : run.cases([]);
  if (name === "get_status" || name === "has_state") return readMachine(name, site, args[0] ?? UNIT, run);
  if (name === "next_id") return int(nextId(site, run));
  if (name === "think" || name === "think_json") return askModel(name, site, run);
  if (name === "vote") return vote(site, args, run);
  if (name === "delegate") return delegate(site, args, run);
  const otherwise = (): Term => typed(builtin, unknownResult(builtin, site, args, run));
  if (effects.every((effect) => effect === "calls-lambda")) return pureBuiltin(name, args, span, otherwise, run);
  return fromOutside(builtin, site, args, run);
}

function typed({ returns }: Builtin, value: Term): Term {
  const kind = SCALARS.get(returns ?? "");
  return kind ? make(kind, part(kind, value)) : value;
}

function unknownResult({ name, native }: Builtin, site: CallSite, args: readonly Term[], run: Run): Term {
  const { span } = site.node;
  // `list` appends in one form of assignment and nests elsewhere, and a buffer changes in place.
  const isFunction = !lambdaArgumentOf(site) && name !== "list" && native !== "only";
  if (isFunction) return run.unmodelled(`\`${name}\``, span, `builtin_${name}`, args);
  return unfollowedCall(`\`${name}\``, run.setting.footprints.graph.runBy(site), span, run);
}

/** A caller may already have used the number as a key, so for a proof it is not fresh, only positive. */
function nextId({ body: { cell } }: CallSite, run: Run): Term {
  if (!run.script) {
    const id = variable("Int");
    id.facts = [less(0n, id)];
    run.journal.ids.push(id);
    return id;
  }
  const id = plus(run.state.counters.get(cell) ?? 0n, 1n);
  run.update({ counters: new Map(run.state.counters).set(cell, id) });
  return id;
}

function delegate(site: CallSite, args: readonly Term[], run: Run): Term {
  const handler = calledHandler(site);
  if (handler) return callHandler(handler, args.slice(2), site.node.span, run);
  return unfollowedCall(
    "a `delegate` with a computed name",
    run.setting.footprints.graph.runBy(site),
    site.node.span,
    run,
  );
}

/** Clocks, chance, files, HTTP and people may answer anything. A horde's tasks are commits of their own. */
function fromOutside(builtin: Builtin, site: CallSite, args: readonly Term[], run: Run): Term {
  const { name, effects } = builtin;
  const { script, state } = run;
  if (script && (name === "now" || name === "now_ms")) {
    script.happenings.push({ kind: "clock", when: state.when });
    return int(name === "now" ? script.now : times(script.now, 1000n));
  }
  const value = name === "random" ? randomNumber(args, run) : typed(builtin, variable("Val"));
  run.mayRaise(!effects.includes("clock"));
  if (effects.includes("reads-state") || name === "today") run.noteGap(`\`${name}\``, site.node.span, [value]);
  else if (!effects.includes("writes-state")) {
    script?.happenings.push({ kind: "reply", builtin: name, value, when: state.when });
  }
  return value;
}

/** A replay scripts the draw, so a search must keep to what `random` could give. */
function randomNumber(args: readonly Term[], run: Run): Term {
  const bounds = args.map((bound) => part("int", bound));
  const high = bounds.at(-1);
  if (high === undefined) return make("float", variable("Ref"));
  const [low, drawn] = [bounds.at(-2) ?? 0n, variable("Int")];
  if (run.script) run.assume(or(equals(drawn, low), within(drawn, low, high)));
  return int(drawn);
}
