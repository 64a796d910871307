/** Terms as an SMT-LIB script. Every name in it is generated, and the same question always gives the same text. */
import { coneOf, isNode, type Node, sortOf, type Term } from "./term";

export interface Question {
  readonly assertions: readonly Term[];
  /** Conditions to meet as far as the assertions allow. */
  readonly preferences?: readonly Preference[];
  /** Terms whose values to give, if the assertions can hold. */
  readonly wanted?: readonly Term[];
}

export interface Preference {
  readonly condition: Term;
  readonly weight: number;
}

/** A count of the solver's steps, which unlike a time is the same on any machine under any load. */
export const RESOURCE_LIMIT = 1_000_000;

const PREAMBLE = `(set-option :rlimit ${RESOURCE_LIMIT})
(declare-sort Ref 0)
(declare-const no_ref Ref)
(declare-datatypes ((Val 0)) (((unit) (absent) (a_int (int_of Int)) (a_bool (bool_of Bool)) (a_text (text_of Int))
  (a_float (float_of Ref)) (a_list (list_of Ref)) (a_map (map_of Ref)) (a_other (other_of Ref))
  (a_variant (definition_of Int) (variant_of Ref)))))
(define-sort Entries () (Array Int Val))
(define-sort Vals () (Array Int Val))
(define-sort Ints () (Array Int Int))
(define-sort Has () (Array Int Bool))`;

export function scriptOf({ assertions, preferences = [], wanted = [] }: Question): string {
  const conditions = preferences.map(({ condition }) => condition);
  const cone = [...coneOf([...assertions, ...conditions, ...wanted])];
  const asserted = [...cone.flatMap((node) => node.facts ?? []), ...assertions];
  const uses = [...cone.flatMap(({ kind, args }) => (kind === "view" ? [] : args)), ...asserted, ...conditions];
  // The solver repeats a wanted term in its answer.
  const printer = new Printer(new Set([...repeatedIn(uses.map(unviewed)), ...wanted.map(unviewed)]));
  for (const node of cone) printer.define(node);
  return [
    PREAMBLE,
    ...printer.lines,
    ...asserted.map((term) => `(assert ${printer.text(term)})`),
    ...preferences.map(({ condition, weight }) => `(assert-soft ${printer.text(condition)} :weight ${weight})`),
    "(check-sat)",
    ...(wanted.length > 0 ? [`(get-value (${wanted.map((term) => printer.text(term)).join(" ")}))`] : []),
  ].join("\n");
}

function unviewed(term: Term): Term {
  return isNode(term) && term.kind === "view" ? unviewed(term.args[0] as Term) : term;
}

function repeatedIn(terms: readonly Term[]): Term[] {
  const seen = new Set<Term>();
  return terms.filter((term) => seen.has(term) || !seen.add(term));
}

/**
 * A term that is used twice is a constant with an equation: as a macro it can cost the solver many times more.
 * Any other is written in place, which halves the solver's work.
 */
class Printer {
  readonly lines: string[] = [];
  readonly #texts = new Map<Term, string>();
  readonly #functions = new Set<string>();

  constructor(private readonly named: ReadonlySet<Term>) {}

  define(node: Node): void {
    if (node.kind === "view") return;
    if (node.kind === "function" && !this.#functions.has(node.name)) {
      this.#functions.add(node.name);
      this.lines.push(`(declare-fun ${node.name} (${node.args.map(sortOf).join(" ")}) ${node.sort})`);
    }
    const isNamed = node.kind === "variable" || this.named.has(node);
    const name = `t${this.#texts.size}`;
    this.#texts.set(node, isNamed ? name : this.#application(node));
    if (isNamed) this.lines.push(`(declare-const ${name} ${node.sort})`);
    if (isNamed && node.kind !== "variable") this.lines.push(`(assert (= ${name} ${this.#application(node)}))`);
  }

  text(viewed: Term): string {
    const term = unviewed(viewed);
    if (isNode(term)) return this.#texts.get(term) as string;
    return typeof term === "bigint" && term < 0n ? `(- ${-term})` : String(term);
  }

  /** Unlike `join`, a template does not copy the arguments' texts, which nest as deeply as the code is long. */
  #application({ name, args }: Node): string {
    return args.length === 0
      ? name
      : `${args.reduce((text: string, each) => `${text} ${this.text(each)}`, `(${name}`)})`;
  }
}
