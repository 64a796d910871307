/**
 * SMT terms, as a graph. Constants are JavaScript's own values, and equal applications are one node,
 * so `===` finds most terms that are alike. No term holds any text of the program.
 */

export type Term = boolean | bigint | Atom | Node;

/** `absent` is no Soma value: it stands for a missing entry or an unset variable. */
export type Atom = "unit" | "absent" | "no_ref";

/** A `Ref` names a List, a Map, a Float or a function. `Entries` holds a container's, the other arrays a table's. */
export type Sort = "Bool" | "Int" | "Val" | "Ref" | "Entries" | "Has" | "Ints" | "Vals";

export interface Node {
  readonly sort: Sort;
  /** `variable` and `function` are declared in the script; a `view` is its one argument, with more known about it. */
  readonly kind: "operator" | "function" | "variable" | "view";
  readonly name: string;
  readonly args: readonly Term[];
  /** Of an operator, the most unknowns that are multiplied together in it. */
  readonly degree?: number;
  /** True in every run, and asserted wherever the node is used. They may only say what the node itself is. */
  facts?: readonly Term[];
  /** For a `Ref`, how to read the container without asking the solver. */
  shape?: Shape;
  /** For a variable, what it is a part of. */
  owner?: object;
  derived?: Trie;
}

export interface Shape {
  /** Of a List at a position within it, or of a Map at any key. */
  entry(key: Term): Term;
  readonly length?: Term | undefined;
  /** Of a List of Ints. */
  readonly sum?: Term | undefined;
  /** The declared type that its entries are known to have. */
  readonly elements?: string;
}

interface Trie {
  term?: Term;
  next?: Map<unknown, Trie>;
}

export function isNode(term: Term | undefined): term is Node {
  return typeof term === "object";
}

export function isOperator(term: Term, name: string): term is Node {
  return isNode(term) && term.kind === "operator" && term.name === name;
}

export function sortOf(term: Term): Sort {
  if (isNode(term)) return term.sort;
  if (typeof term === "string") return term === "no_ref" ? "Ref" : "Val";
  return typeof term === "boolean" ? "Bool" : "Int";
}

export function variable(sort: Sort, owner?: object): Node {
  return { sort, kind: "variable", name: "", args: [], owner };
}

export function operator(name: string, sort: Sort, ...args: Term[]): Node {
  const degree = args.reduce(
    (most: number, each) => (name === "*" ? most + degreeOf(each) : Math.max(most, degreeOf(each))),
    0,
  );
  return interned({ sort, kind: "operator", name, args, degree });
}

export function degreeOf(term: Term): number {
  return isNode(term) ? (term.degree ?? 1) : 0;
}

/** A function about which nothing is known, but that equal arguments give equal results. */
export function unknown(name: string, sort: Sort, ...args: Term[]): Node {
  return interned({ sort, kind: "function", name: `${name}_${args.length}`, args });
}

export function view(ref: Term, shape: Shape): Node {
  return { sort: "Ref", kind: "view", name: "", args: [ref], shape };
}

/** Computes a term once for each node and path. The table hangs off the node, and goes when it does. */
export function derive(node: Node, path: readonly unknown[], compute: () => Term): Term {
  node.derived ??= {};
  let trie = node.derived;
  for (const step of path) {
    trie.next ??= new Map();
    const next = trie.next.get(step) ?? {};
    trie.next.set(step, next);
    trie = next;
  }
  trie.term ??= compute();
  return trie.term;
}

function interned(node: Node): Node {
  const first = node.args.find(isNode);
  return first ? (derive(first, [node.name, ...node.args], () => node) as Node) : node;
}

/** The nodes that the terms depend on, facts included, each after its arguments. */
export function coneOf(terms: readonly Term[]): Set<Node> {
  const cone = new Set<Node>();
  const pending = terms.toReversed();
  const facts: Term[] = [];
  for (let term = pending.pop(); term !== undefined; term = pending.pop() ?? facts.pop()) {
    if (!isNode(term) || cone.has(term)) continue;
    const missing = term.args.filter((argument) => isNode(argument) && !cone.has(argument));
    if (missing.length > 0) pending.push(term, ...missing.toReversed());
    else {
      cone.add(term);
      facts.push(...(term.facts ?? []));
    }
  }
  return cone;
}
