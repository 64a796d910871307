/** The builtins of models and hordes, which need to know the call that they serve and how deep it is. */
import { type CallSite, type Handler, qualifiedName } from "@soma/lang";
import { VOTERS } from "@soma/lang/internal";
import { asCount, asCountBetween, asList, asString } from "../builtins/arguments";
import type { Engine } from "../engine/engine";
import { raise } from "../errors";
import { planOf } from "../hordes/plan";
import { display, preview } from "../values/display";
import type { Suspending, Value } from "../values/value";
import { approve } from "./approval";
import { questionOf } from "./question";
import { objectIn, Thought } from "./think";
import { vote } from "./vote";

/** It suspends if the builtin has the effect `waits`. */
export type AgentBuiltin = { call(depth: number, ...args: Value[]): Value | Suspending }["call"];

export function agentBuiltin(name: string, site: CallSite, engine: Engine): AgentBuiltin | undefined {
  const { cell } = site.body;
  const { hordes } = engine;
  switch (name) {
    case "think":
    case "think_json":
      return thinker(name, site, engine);
    case "approve":
      return (_, action: Value) => approve(asString(name, action), engine);
    case "set_budget":
      return (depth, tokens: Value) => setBudget(asCount(name, tokens), depth, engine);
    case "tokens_used":
      return () => engine.invocation.session.budget.used;
    case "tokens_remaining":
      return () => {
        const { remaining } = engine.invocation.session.budget;
        return remaining === Infinity ? -1 : remaining;
      };
    case "trace":
      return () => engine.trace.steps();
    case "clear_trace":
      return unit(() => engine.trace.clear());
    case "clear_context":
      return unit(() => engine.invocation.session.conversations.delete(cell));
    case "vote":
      return (depth, target: Value, input: Value, k: Value) =>
        vote(targetOf(target, site), input, asCountBetween(name, k, VOTERS.least, VOTERS.most), engine, depth);
    case "horde":
      return (_, target: Value, inputs: Value, options?: Value) =>
        hordes.start(cell, planOf(targetOf(target, site), options, site), asList(name, inputs));
    case "horde_status":
      return (_, id: Value) => hordes.status(cell, display(id));
    case "horde_results":
      return (_, id: Value) => hordes.results(cell, display(id));
    case "horde_cancel":
      return (_, id: Value) => hordes.cancel(cell, display(id));
    default:
      return undefined;
  }
}

function thinker(builtin: string, site: CallSite, engine: Engine): AgentBuiltin {
  const agent = engine.agentOf(site.body.cell);
  return function* (depth, ...args) {
    const text = yield* new Thought(engine, agent, questionOf(builtin, args, agent)).answer(depth);
    return builtin === "think_json" ? objectIn(text, engine) : text;
  };
}

/** Only the entry point's own code starts afresh, so nothing that a model can reach raises the budget. */
function setBudget(tokens: number, depth: number, { invocation }: Engine): null {
  if (tokens < 0) raise("range", `set_budget() expects an Int that is not negative, got ${tokens}`);
  const limit = Math.min(tokens, Number.MAX_SAFE_INTEGER / 2 + 0.5);
  if (depth <= 1) invocation.session.budget.restart(limit);
  else invocation.session.budget.lower(limit);
  return null;
}

/** Only among the handlers that the check knows the call may reach, since the proofs rest on those. */
function targetOf(written: Value, { dispatches, body }: CallSite): Handler {
  const text = display(written);
  const named = dispatches.filter((handler) => handler.name === text || qualifiedName(handler) === text);
  const target = named.find(({ cell }) => cell === body.cell) ?? named[0];
  return target ?? raise("no_handler", `no handler found for '${preview(text)}'`);
}

function unit(action: () => unknown): () => null {
  return () => {
    action();
    return null;
  };
}
