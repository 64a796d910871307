/** Logic, Ints and arrays. Each function simplifies where that is cheap, so that most types never reach the solver. */
import { derive, isNode, isOperator, type Node, operator, type Sort, sortOf, type Term } from "./term";

export function not(a: Term): Term {
  if (typeof a === "boolean") return !a;
  return isOperator(a, "not") ? (a.args[0] as Term) : operator("not", "Bool", a);
}

export function and(...terms: Term[]): Term {
  return junction("and", true, terms);
}

export function or(...terms: Term[]): Term {
  return junction("or", false, terms);
}

export function implies(a: Term, b: Term): Term {
  return or(not(a), b);
}

function junction(name: string, neutral: boolean, terms: readonly Term[]): Term {
  const parts = new Set(terms.filter((term) => term !== neutral));
  for (const part of parts) {
    if (part === !neutral || (isOperator(part, "not") && parts.has(part.args[0] as Term))) return !neutral;
  }
  const [first = neutral] = parts;
  return parts.size > 1 ? operator(name, "Bool", ...parts) : first;
}

export function ite(condition: Term, a: Term, b: Term): Term {
  if (typeof condition === "boolean") return condition ? a : b;
  if (isOperator(condition, "not")) return ite(not(condition), b, a);
  const [yes, no] = [given(a, condition, true), given(b, condition, false)];
  if (yes === no) return yes;
  if (typeof yes === "boolean") return yes ? or(condition, no) : and(not(condition), no);
  if (typeof no === "boolean") return no ? implies(condition, yes) : and(condition, yes);
  if (isNode(yes) && isConstructor(yes) && isOperator(no, yes.name)) {
    return operator(yes.name, "Val", ...yes.args.map((part, at) => ite(condition, part, no.args[at] as Term)));
  }
  return operator("ite", sortOf(yes), condition, yes, no);
}

export function isConstructor(node: Node): boolean {
  return node.kind === "operator" && node.name.startsWith("a_");
}

function given(term: Term, condition: Term, truth: boolean): Term {
  if (term === condition) return truth;
  return isOperator(term, "ite") && term.args[0] === condition ? (term.args[truth ? 1 : 2] as Term) : term;
}

/** The condition and the two sides, if the term is a choice. */
export function choiceIn(term: Term): readonly [Term, Term, Term] | undefined {
  return isOperator(term, "ite") ? (term.args as [Term, Term, Term]) : undefined;
}

/** For Ints and Bools. */
export function equals(a: Term, b: Term): Term {
  if (a === b) return true;
  if (!isNode(a)) return isNode(b) && equals(b, a);
  if (typeof b === "boolean") return b ? a : not(a);
  const choice = typeof b === "bigint" ? choiceIn(a) : undefined;
  if (!choice || (isNode(choice[1]) && isNode(choice[2]))) return operator("=", "Bool", a, b);
  return derive(a, ["equals", b], () => ite(choice[0], equals(choice[1], b), equals(choice[2], b)));
}

export function less(a: Term, b: Term): Term {
  return typeof a === "bigint" && typeof b === "bigint" ? a < b : a !== b && operator("<", "Bool", a, b);
}

export function atMost(a: Term, b: Term): Term {
  return not(less(b, a));
}

/** From `low`, and below `high`. */
export function within(n: Term, low: Term, high: Term): Term {
  return and(atMost(low, n), less(n, high));
}

export function plus(...terms: Term[]): Term {
  const constant = terms.reduce<bigint>((total, term) => (typeof term === "bigint" ? total + term : total), 0n);
  const parts = [...terms.filter(isNode), ...(constant === 0n ? [] : [constant])];
  return parts.length > 1 ? operator("+", "Int", ...parts) : (parts[0] ?? 0n);
}

export function minus(a: Term, b: Term): Term {
  if (typeof b === "bigint") return plus(a, -b);
  return a === b ? 0n : operator("-", "Int", a, b);
}

export function times(a: Term, b: Term): Term {
  return typeof a === "bigint" && typeof b === "bigint" ? a * b : operator("*", "Int", a, b);
}

/** Rounds toward zero. SMT's own `div` rounds so that the remainder is never negative. */
export function quotient(a: Term, b: Term): Term {
  if (typeof a === "bigint" && typeof b === "bigint" && b !== 0n) return a / b;
  return ite(less(a, 0n), minus(0n, operator("div", "Int", minus(0n, a), b)), operator("div", "Int", a, b));
}

export function floorQuotient(a: Term, b: Term): Term {
  return ite(less(0n, b), operator("div", "Int", a, b), operator("div", "Int", minus(0n, a), minus(0n, b)));
}

export function divides(b: Term, a: Term): Term {
  if (typeof a === "bigint" && typeof b === "bigint" && b !== 0n) return a % b === 0n;
  return equals(operator("mod", "Int", a, b), 0n);
}

const ELEMENTS: Partial<Record<Sort, Sort>> = { Has: "Bool", Ints: "Int" };

export function filled(sort: Sort, element: Term): Term {
  return operator(`(as const ${sort})`, sort, element);
}

export function store(array: Term, key: Term, element: Term): Term {
  return operator("store", sortOf(array), array, key, element);
}

export function select(array: Term, key: Term): Term {
  let rest = array as Node;
  while (isOperator(rest, "store") && equals(rest.args[1] as Term, key) === false) rest = rest.args[0] as Node;
  if (rest.name === "store" && rest.args[1] === key) return rest.args[2] as Term;
  if (rest.name.startsWith("(as const")) return rest.args[0] as Term;
  return operator("select", ELEMENTS[rest.sort] ?? "Val", rest, key);
}
