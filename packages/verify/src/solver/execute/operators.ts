/** Arithmetic, comparison and logic. Ints, Bools and the equality of Strings are exact; the rest is not modelled. */
import type { Span, VariantDefinition } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { and, atMost, divides, equals, less, minus, not, or, plus, quotient, times } from "../smt/logic";
import { degreeOf, type Term, unknown } from "../smt/term";
import { bool, int, is, isAny, type Kind, make, part, text, UNIT } from "../values/value";
import { evaluate } from "./expressions";
import type { Run } from "./run";
import { joinTexts } from "./strings";

const NAMES = {
  "+": "add",
  "-": "subtract",
  "*": "multiply",
  "/": "divide",
  "%": "remainder",
  "<": "below",
  "<=": "at_most",
  ">": "above",
  ">=": "at_least",
} as const;

const MAX_DEGREE = 32;
const MAX_FACTOR = 1n << 256n;

export function evaluateBinary({ operator, left, right, span }: syntax.Binary, run: Run): Term {
  const second = (): Term => bool(condition(right, run));
  if (operator === "&&") return run.branch(condition(left, run), second, () => bool(false));
  if (operator === "||") return run.branch(condition(left, run), () => bool(true), second);
  const a = evaluate(left, run);
  if (operator === "??") return run.cases([[is(UNIT, a), () => evaluate(right, run)]], () => a);
  const b = evaluate(right, run);
  if (operator === "==" || operator === "!=") return equality(operator === "==", a, b, span, run);
  const isOrdering = operator === "<" || operator === "<=" || operator === ">" || operator === ">=";
  return isOrdering ? ordering(operator, a, b, span, run) : arithmetic(operator, a, b, span, run);
}

/** `()` counts as false, and anything else but a Bool raises. */
export function condition(node: syntax.Expression, run: Run): Term {
  const value = evaluate(node, run);
  run.raise(not(isAny(["bool", UNIT], value)));
  return isTrue(value);
}

export function isTrue(value: Term): Term {
  return and(is("bool", value), part("bool", value));
}

function both(kinds: readonly Kind[], a: Term, b: Term): Term {
  return and(isAny(kinds, a), isAny(kinds, b));
}

export function arithmetic(operator: syntax.ArithmeticOperator, a: Term, b: Term, span: Span, run: Run): Term {
  const name = NAMES[operator];
  const inexact = (): Term => {
    const result = unknown(`float_${name}`, "Ref", a, b);
    run.noteGap("Float arithmetic", span, [result]);
    return make("float", result);
  };
  return run.cases([
    [both(["int"], a, b), () => onInts(operator, part("int", a), part("int", b), inexact, span, run)],
    [both(["int", "float"], a, b), inexact],
    [operator === "+" && both(["text"], a, b), () => text(joinTexts(part("text", a), part("text", b), run))],
    [both(["int", "float", "list"], a, b), () => run.unmodelled("arithmetic on Lists", span, name, [a, b])],
  ]);
}

/** Each squaring doubles a degree, or the length of a constant, and the solver does not count that work. */
function product(a: Term, b: Term, span: Span, run: Run): Term {
  const isHuge = (n: Term): boolean => typeof n === "bigint" && (n > MAX_FACTOR || n < -MAX_FACTOR);
  if (degreeOf(a) + degreeOf(b) <= MAX_DEGREE && !isHuge(a) && !isHuge(b)) return times(a, b);
  const result = unknown("product", "Int", a, b);
  run.noteGap("a product this large", span, [result]);
  return result;
}

function onInts(
  operator: syntax.ArithmeticOperator,
  a: Term,
  b: Term,
  inexact: () => Term,
  span: Span,
  run: Run,
): Term {
  if (operator === "+") return int(plus(a, b));
  if (operator === "-") return int(minus(a, b));
  if (operator === "*") return int(product(a, b, span, run));
  run.raise(equals(b, 0n), "division_by_zero");
  if (operator === "%") return int(minus(a, times(b, quotient(a, b))));
  return run.branch(divides(b, a), () => int(quotient(a, b)), inexact);
}

export function ordering(operator: "<" | "<=" | ">" | ">=", a: Term, b: Term, span: Span, run: Run): Term {
  const [x, y] = operator.startsWith("<") ? [part("int", a), part("int", b)] : [part("int", b), part("int", a)];
  const name = NAMES[operator];
  return run.cases([
    [both(["int"], a, b), () => bool(operator.endsWith("=") ? atMost(x, y) : less(x, y))],
    [both(["int", "float"], a, b), () => bool(someTruth("comparing Floats", name, a, b, span, run))],
    [both(["text"], a, b), () => bool(someTruth("the order of Strings", name, a, b, span, run))],
    [both(["int", "float", "list"], a, b), () => run.unmodelled("comparing Lists", span, name, [a, b])],
  ]);
}

function equality(wanted: boolean, a: Term, b: Term, span: Span, run: Run): Term {
  const answer = (isEqual: () => Term) => (): Term => bool(equals(isEqual(), wanted));
  const alike = or(both(["list"], a, b), both(["map"], a, b));
  return run.cases([
    [or(is(UNIT, a), is(UNIT, b)), answer(() => and(is(UNIT, a), is(UNIT, b)))],
    [or(both(["int"], a, b), both(["text"], a, b), both(["bool"], a, b)), answer(() => sameScalar(a, b))],
    [both(["int", "float"], a, b), answer(() => someTruth("comparing Floats", "equal", a, b, span, run))],
    [both(["variant"], a, b), answer(() => sameVariant(a, b, span, run))],
    // A container that holds NaN differs even from itself.
    [alike, answer(() => someTruth("comparing Lists or Maps", "equal", a, b, span, run))],
    [both(["int", "float", "list"], a, b), () => run.unmodelled("comparing Lists", span, `mask_${wanted}`, [a, b])],
  ]);
}

export function sameScalar(a: Term, b: Term): Term {
  const kinds = ["int", "text", "bool"] as const;
  return or(...kinds.map((kind) => and(both([kind], a, b), equals(part(kind, a), part(kind, b)))));
}

function sameVariant(a: Term, b: Term, span: Span, run: Run): Term {
  const { types } = run;
  const isPlain = (definition: VariantDefinition): boolean =>
    [...types.fieldsOf(definition).values()].every(({ name }) => ["Int", "String", "Bool"].includes(name));
  const sameFields = (definition: VariantDefinition): Term =>
    and(
      ...[...types.fieldsOf(definition)].map(([key, type]) =>
        sameScalar(types.field(a, key, type), types.field(b, key, type)),
      ),
    );
  const candidates = types.definitions.filter(
    (each) => types.isVariant(each, a) !== false && types.isVariant(each, b) !== false,
  );
  const plain = candidates.filter(isPlain);
  const isOther = or(...candidates.filter((each) => !isPlain(each)).map((each) => types.isVariant(each, a)));
  const isSameKind = equals(part("definition", a), part("definition", b));
  const result = run.branch(
    and(isSameKind, isOther),
    () => bool(someTruth("comparing variants that hold more than scalars", "equal", a, b, span, run)),
    () => bool(and(isSameKind, or(...plain.map((each) => and(types.isVariant(each, a), sameFields(each)))))),
  );
  return part("bool", result);
}

/** A test that never raises, and is not modelled. */
export function someTruth(what: string, name: string, a: Term, b: Term, span: Span, run: Run): Term {
  const truth = unknown(`is_${name}`, "Bool", a, b);
  run.noteGap(what, span, [truth]);
  return truth;
}
