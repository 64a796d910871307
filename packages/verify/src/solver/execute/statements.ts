/** Blocks and statements. */
import type { Local } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { not } from "../smt/logic";
import type { Term } from "../smt/term";
import { UNIT } from "../values/value";
import { readIndex, withPath } from "./access";
import { callHandler } from "./calls";
import { evaluate, evaluateAll, evaluateName } from "./expressions";
import { executeFor, executeWhile } from "./loops";
import { arithmetic, condition } from "./operators";
import type { Run } from "./run";
import { indexSlot, setEntry } from "./slots";

/** Gives the value of the last statement. */
export function executeBlock({ statements }: syntax.Block, run: Run): Term {
  let value: Term = UNIT;
  for (const statement of statements) {
    if (run.isDead) break;
    run.spend();
    value = execute(statement, run) ?? UNIT;
  }
  return value;
}

function execute(node: syntax.Statement, run: Run): Term | undefined {
  switch (node.kind) {
    case "expression":
      return evaluate(node.expression, run);
    case "for":
      return executeFor(node, run);
    case "let":
      run.bind(run.program.locals.get(node.name) as Local, evaluate(node.value, run));
      break;
    case "assign":
      assign(node, run);
      break;
    case "return":
      run.leave(run.context.returns, true, node.value ? evaluate(node.value, run) : UNIT);
      break;
    case "break":
      run.leave(run.context.loop?.breaks);
      break;
    case "continue":
      run.leave(run.context.loop?.continues);
      break;
    case "while":
      executeWhile(node, run);
      break;
    case "emit": {
      const args = evaluateAll(node.arguments, run);
      for (const listener of run.program.emits.get(node)?.listeners ?? []) callHandler(listener, args, node.span, run);
      break;
    }
    case "ensure":
      run.raise(not(condition(node.condition, run)), "ensure");
      break;
    case "require":
      executeRequire(node, run);
      break;
    default:
      node satisfies never;
  }
  return undefined;
}

/** The detail is code like any other: it may write, or end a task's step, before the error is raised. */
function executeRequire({ condition: required, tag, detail }: syntax.Require, run: Run): void {
  run.branch(not(condition(required, run)), () => {
    if (detail) evaluate(detail, run);
    run.raise(true, tag?.text ?? "require");
    return UNIT;
  });
}

function assign(node: syntax.Assign, run: Run): void {
  const { target, operator, span } = node;
  const binding = run.program.bindings.get(target);
  const access = run.program.slotAccesses.get(node);
  const keys = evaluateAll(node.path, run);
  const [first = UNIT, ...rest] = keys;
  const path = access ? rest : keys;
  const root = (): Term => (access ? indexSlot(access, first, run) : evaluateName(target, binding, run));
  // For `x += e` the old value is read before `e` is evaluated, and the root again after it.
  const old = operator && path.reduce((holder, key) => readIndex(holder, key, span, run), root());
  const operand = evaluate(node.value, run);
  const value = operator && old ? arithmetic(operator, old, operand, span, run) : operand;
  const rebuilt = path.length === 0 ? value : withPath(root(), path, value, span, run);
  if (access) setEntry(access, first, rebuilt, run);
  else if (binding?.kind === "local") run.bind(binding.local, rebuilt);
  else run.raise(true, "undefined_variable");
  if (!access) run.mayFail();
}
