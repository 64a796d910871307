/** Calls of handlers, lambdas, variants and value methods. A handler is followed into, unless it recurses. */
import type { Body, CallSite, CallTarget, Handler, Local, Span } from "@soma/lang";
import { acceptsArguments } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import type { Code } from "../../code/call-graph";
import { not } from "../smt/logic";
import { type Term, variable } from "../smt/term";
import { ABSENT, bool, int, is, orUnit, part, UNIT } from "../values/value";
import { readEntry, readItem, readLength } from "./access";
import { callBuiltin } from "./builtins";
import { noteRoute } from "./commits";
import { construct, evaluateAll, record } from "./expressions";
import { skip } from "./havoc";
import type { Run } from "./run";
import type { Arrival } from "./state";
import { executeBlock } from "./statements";
import { readTextLength, textOf } from "./strings";

/** How many calls of one handler a search follows at a time. */
const SEARCHED_RECURSION = 3;

export function evaluateCall(node: syntax.Call, run: Run): Term {
  const site = run.program.calls.get(node);
  if (!site) return run.cases([]);
  // The variable is to the left of its arguments, which may assign it.
  const callee = site.target.kind === "local" ? run.read(site.target.local) : undefined;
  const args = evaluateAll(site.arguments, run);
  noteRoute(site, run);
  if (!callee) return callTarget(site.target, site, args, run);
  return run.branch(
    is("other", callee),
    () => unfollowedCall("a call of a lambda", run.setting.footprints.graph.runBy(site), node.span, run),
    () => callTarget(site.target, site, args, run),
  );
}

function callTarget(target: CallTarget | undefined, site: CallSite, args: readonly Term[], run: Run): Term {
  const { span } = site.node;
  switch (target?.kind) {
    case undefined:
      return run.cases([]);
    case "handler":
      return callHandler(target.handler, args, span, run);
    case "builtin":
      return callBuiltin(target.builtin, site, args, run);
    case "variant":
      return construct(
        target.variant,
        args.map((value, at) => [BigInt(at), value]),
        run,
      );
    case "local":
      // The variable holds no lambda.
      return callTarget(target.otherwise, site, args, run);
    case "value-method":
      return callValueMethod(target.method, args, span, () => callTarget(target.otherwise, site, args, run), run);
  }
}

export function callHandler(handler: Handler, args: readonly Term[], span: Span, run: Run): Term {
  run.raise(!acceptsArguments(handler, args.length));
  const depth = run.context.stack.filter((body) => body === handler.body).length;
  if (run.isDead) return UNIT;
  if (depth >= (run.script ? SEARCHED_RECURSION : 1)) return unfollowedCall("recursion", [handler.body], span, run);
  if (!run.hasFuel) return unfollowedCall("a call in code this large", [handler.body], span, run);
  const values = handler.syntax.parameters.map(({ type }, at) => {
    const { mayFit, value } = run.types.fit(args[at] ?? record({}, run), type, "parameter");
    run.raise(not(mayFit));
    return [handler.body.parameters[at] as Local, value] as const;
  });
  return runBody(handler.body, new Map(values), run);
}

/** Runs code in a frame of its own. */
export function runBody(body: Body, variables: ReadonlyMap<Local, Term>, run: Run): Term {
  const depth = run.state.frames.length;
  const returns: Arrival[] = [];
  run.update({ frames: [...run.state.frames, variables] });
  const context = { stack: [...run.context.stack, body], returns, loop: undefined };
  const value = run.gather(
    returns,
    run.within(context, () => executeBlock(body.block, run)),
  );
  run.update({ frames: run.state.frames.slice(0, depth) });
  return value;
}

export function unfollowedCall(what: string, code: readonly Code[], span: Span, run: Run): Term {
  const [result, raises] = [variable("Val"), variable("Bool")];
  skip(what, span, run.setting.footprints.ofCode(code), run);
  run.noteGap(what, span, [result, raises]);
  run.mayRaise(true, raises);
  return result;
}

function callValueMethod(
  method: string,
  [receiver = UNIT, key = UNIT]: readonly Term[],
  span: Span,
  otherwise: () => Term,
  run: Run,
): Term {
  const entry = (): Term => readEntry(part("map", receiver), textOf(key, span, run), run);
  const list = part("list", receiver);
  const item = (): Term => run.branch(is("int", key), () => readItem(list, part("int", key), run));
  return run.cases(
    [
      [method === "get" && is("map", receiver), () => orUnit(entry())],
      [method === "has" && is("map", receiver), () => bool(not(is(ABSENT, entry())))],
      [method === "get" && is("list", receiver), item],
      [method === "length" && is("list", receiver), () => int(readLength(list, run))],
      [method === "length" && is("text", receiver), () => int(readTextLength(part("text", receiver), run))],
    ],
    otherwise,
  );
}
