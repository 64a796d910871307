/** Follows an expression in the order that a run evaluates it, and gives the term for its value. */
import type { Binding } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import {
  ANY_LIST,
  ANY_MAP,
  ANY_TEXT,
  ANY_VARIANT,
  CONDITION,
  estimate,
  FUNCTION,
  isWithin,
  join,
  ONLY_UNIT,
  PRESENT,
} from "../intervals/estimate";
import { assume, assumeWithin } from "./assume";
import { evaluateCall } from "./calls";
import { evaluateIf, evaluateMatch, evaluateTry } from "./control";
import { apply, applyTo, type Run, unmodelled } from "./run";
import { evaluateAccess, evaluateWriteFact, LISTING } from "./slots";
import type { Term } from "./terms";

/** The operator of a term for a List that is written out. */
export const LIST_OF = "list of";

const SEQUENCE = join(ANY_LIST, ANY_TEXT);
const LENGTH_FIELDS: ReadonlySet<string> = new Set(["len", "length", "size"]);

export function evaluate(node: syntax.Expression, run: Run): Term {
  const { known, world } = run;
  const { terms } = known;
  if (!known.isReachable) return terms.unit();
  if (node.kind === "name") return evaluateName(node, world.program.bindings.get(node), run);
  const access = world.program.slotAccesses.get(node);
  if (access) return evaluateAccess(access, run);
  switch (node.kind) {
    case "int":
    case "float":
    case "string":
    case "bool":
    case "unit":
      return terms.literal(node);
    case "template":
      return evaluateTemplate(node, run);
    case "list":
      return terms.of(LIST_OF, evaluateAll(node.items, run), ANY_LIST);
    case "record":
      for (const { value } of node.fields) evaluate(value, run);
      return unmodelled(run, world.program.variants.has(node.tag.text) ? ANY_VARIANT : ANY_MAP);
    case "lambda": {
      const body = world.program.lambdas.get(node);
      if (body) run.observer?.lambda(body, run);
      return terms.unknown(estimate({ kinds: FUNCTION }));
    }
    case "unary": {
      const operand = evaluate(node.operand, run);
      return apply(node.operator, node.operator === "!" ? [operand] : [terms.int(0n), operand], run);
    }
    case "binary":
      return evaluateBinary(node, run);
    case "call":
      return evaluateCall(node, run);
    case "field": {
      const receiver = evaluate(node.receiver, run);
      const isLength = LENGTH_FIELDS.has(node.name.text) && isSequence(receiver, run);
      return isLength ? lengthOf(receiver, run) : apply(`.${node.name.text}`, [receiver], run);
    }
    case "index":
      return apply("[]", evaluateAll([node.receiver, node.index], run), run);
    case "propagate":
      return apply("?", [evaluate(node.operand, run)], run);
    case "if":
      return evaluateIf(node, run);
    case "match":
      return evaluateMatch(node, run);
    case "try":
      return evaluateTry(node, run);
    case "misused-pipe":
      evaluate(node.value, run);
      return unmodelled(run);
    case "invalid":
      return unmodelled(run);
  }
}

export function evaluateAll(nodes: readonly syntax.Expression[], run: Run): Term[] {
  return nodes.map((node) => evaluate(node, run));
}

/** Anything but a Bool or `()` raises where a condition is wanted. */
export function evaluateCondition(node: syntax.Expression, run: Run): Term {
  const condition = evaluate(node, run);
  if (!isWithin(run.known.estimateOf(condition, 0), CONDITION)) run.doubt.mayRaise = true;
  return condition;
}

export function applyOperator(operator: string, left: Term, right: Term, run: Run): Term {
  return operator === "*" && left === right ? apply("square", [left], run) : apply(operator, [left, right], run);
}

export function lengthOf(term: Term, run: Run): Term {
  const { operator, operands } = term;
  if (operator === LIST_OF) return run.known.terms.int(BigInt(operands.length));
  return (operator === LISTING && operands[1]) || apply("len", [term], run);
}

/** A Map may have an entry named `len`, and has no `length()`. */
export function isSequence(term: Term, { known }: Run): boolean {
  return isWithin(known.estimateOf(term), SEQUENCE);
}

function evaluateName(node: syntax.Name, binding: Binding | undefined, run: Run): Term {
  const { known, world } = run;
  switch (binding?.kind) {
    case undefined:
      return unmodelled(run);
    case "local":
      if (run.absent?.has(binding.local)) return evaluateName(node, binding.otherwise, run);
      return known.get(binding.local) ?? unmodelled(run);
    case "slot": {
      const access = world.program.slotAccesses.get(node);
      return access ? evaluateAccess(access, run) : unmodelled(run);
    }
    case "variant":
      return known.terms.variant(binding.variant.name);
    case "state":
      return known.terms.text(binding.state);
    case "write":
      return evaluateWriteFact(binding.fact, run);
  }
}

function evaluateTemplate({ parts }: syntax.Template, run: Run): Term {
  const { known } = run;
  const pieces = parts.map((part) => (typeof part === "string" ? known.terms.text(part) : evaluate(part, run)));
  const text = apply("template", pieces, run, ANY_TEXT);
  const written = [...parts.filter((part) => typeof part === "string").join("")].length;
  known.learn(known.terms.of("len", [text]), estimate({ ints: { low: BigInt(written), high: Infinity } }));
  return text;
}

function evaluateBinary({ operator, left, right }: syntax.Binary, run: Run): Term {
  const first = evaluate(left, run);
  if (operator !== "&&" && operator !== "||" && operator !== "??")
    return applyOperator(operator, first, evaluate(right, run), run);
  const { known } = run;
  const branch = (goesOn: boolean): void => {
    if (operator === "??") assumeWithin(first, goesOn ? ONLY_UNIT : PRESENT, known);
    else assume(first, goesOn === (operator === "&&"), known);
  };
  let [second, value] = [known.terms.unit(), ONLY_UNIT];
  const longWay = known.explore(() => {
    branch(true);
    second = evaluate(right, run);
    if (known.isReachable) value = known.estimateOf(second);
  });
  known.merge([longWay, known.explore(() => branch(false))]);
  if (operator === "??" && !longWay) return first;
  // The right side is known better where it was evaluated than it is here, after the merge.
  return applyTo(operator, [first, second], [known.estimateOf(first), value], run);
}
