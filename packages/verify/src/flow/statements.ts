/** Follows blocks and statements. */
import type { Local, SlotAccess } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { ANYTHING, estimate, isEmpty, LIST, MAP, meet } from "../intervals/estimate";
import { assume } from "./assume";
import { recordMove } from "./counters";
import { applyOperator, evaluate, evaluateAll, evaluateCondition } from "./expressions";
import { executeFor, executeWhile } from "./loops";
import { type Run, unmodelled } from "./run";
import { indexOf, write } from "./slots";
import { forgetChangedBy } from "./stores";
import type { Term } from "./terms";

const CONTAINER = estimate({ kinds: LIST | MAP, variants: "any" });

/** Gives the block's value. */
export function executeBlock({ statements }: syntax.Block, run: Run): Term {
  const { known } = run;
  let value: Term | undefined;
  for (const statement of statements) if (known.isReachable) value = execute(statement, run);
  return value ?? known.terms.unit();
}

function execute(node: syntax.Statement, run: Run): Term | undefined {
  const { known, world } = run;
  switch (node.kind) {
    case "expression":
      return evaluate(node.expression, run);
    case "for":
      executeFor(node, run);
      return known.terms.unknown();
    case "while":
      executeWhile(node, run);
      break;
    case "let":
      known.set(world.program.locals.get(node.name) as Local, evaluate(node.value, run));
      break;
    case "assign":
      executeAssignment(node, run);
      break;
    case "return":
      if (node.value) evaluate(node.value, run);
      known.isReachable = false;
      break;
    case "break":
    case "continue":
      run.jump?.(node.kind);
      known.isReachable = false;
      break;
    case "emit": {
      evaluateAll(node.arguments, run);
      const site = world.program.emits.get(node);
      if (site) forgetChangedBy(site, run);
      break;
    }
    case "require":
    case "ensure":
      executeRequirement(node, run);
      break;
    default:
      node satisfies never;
  }
  return undefined;
}

function executeRequirement(node: syntax.Require | syntax.Ensure, run: Run): void {
  const { known } = run;
  const condition = evaluateCondition(node.condition, run);
  if (node.kind === "require" && node.detail) {
    const { detail } = node;
    known.suppose(() => {
      assume(condition, false, known);
      evaluate(detail, run);
    });
  }
  assume(condition, true, known);
}

function executeAssignment(node: syntax.Assign, run: Run): void {
  const { known, world } = run;
  const { target, path, operator } = node;
  const keys = evaluateAll(path, run);
  const access = world.program.slotAccesses.get(node);
  const isWhole = keys.length === (access ? 1 : 0);
  // `x += e` reads `x` before it evaluates `e`.
  const old = operator && isWhole ? currentValue(node, access, keys, run) : undefined;
  const operand = evaluate(node.value, run);
  if (!known.isReachable) return;
  const whole = operator && old ? applyOperator(operator, old, operand, run) : operand;
  const binding = world.program.bindings.get(target);
  if (access) write(access, keys[0], isWhole ? whole : unmodelled(run, CONTAINER), run);
  else if (binding?.kind === "local") assign(binding.local, isWhole ? whole : rebuilt(binding.local, run), run);
}

function currentValue({ target }: syntax.Assign, access: SlotAccess | undefined, [key]: Term[], run: Run): Term {
  return access && key ? indexOf(access.slot, key, run) : evaluate(target, run);
}

/** Assigning to a part of a value leaves it the same kind of container. */
function rebuilt(local: Local, run: Run): Term {
  const before = run.known.get(local);
  const { kinds, variants } = meet(before ? run.known.estimateOf(before) : ANYTHING, CONTAINER);
  const after = estimate({ kinds, variants: variants && "any" });
  return unmodelled(run, isEmpty(after) ? CONTAINER : after);
}

function assign(local: Local, value: Term, run: Run): void {
  recordMove(local, value, run);
  run.known.set(local, value);
}
