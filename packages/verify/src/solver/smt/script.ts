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
  const cone = coneOf([...assertions, ...preferences.map(({ condition }) => condition), ...wanted]);
  const printer = new Printer();
  for (const node of cone) printer.define(node);
  const facts = [...cone].flatMap((node) => node.facts ?? []);
  return [
    PREAMBLE,
    ...printer.lines,
    ...[...facts, ...assertions].map((term) => `(assert ${printer.text(term)})`),
    ...preferences.map(({ condition, weight }) => `(assert-soft ${printer.text(condition)} :weight ${weight})`),
    "(check-sat)",
    ...(wanted.length > 0 ? [`(get-value (${wanted.map((term) => printer.text(term)).join(" ")}))`] : []),
  ].join("\n");
}

/** Each intermediate value is a constant with an equation: as macros, the same terms cost the solver far more. */
class Printer {
  readonly lines: string[] = [];
  readonly #names = new Map<Node, string>();
  readonly #functions = new Set<string>();

  define(node: Node): void {
    const name = node.kind === "view" ? this.text(node.args[0] as Term) : `t${this.#names.size}`;
    this.#names.set(node, name);
    if (node.kind === "view") return;
    if (node.kind === "function" && !this.#functions.has(node.name)) {
      this.#functions.add(node.name);
      this.lines.push(`(declare-fun ${node.name} (${node.args.map(sortOf).join(" ")}) ${node.sort})`);
    }
    this.lines.push(`(declare-const ${name} ${node.sort})`);
    if (node.kind === "variable") return;
    const parts = [node.name, ...node.args.map((argument) => this.text(argument))];
    this.lines.push(`(assert (= ${name} ${parts.length > 1 ? `(${parts.join(" ")})` : node.name}))`);
  }

  text(term: Term): string {
    if (isNode(term)) return this.#names.get(term) as string;
    return typeof term === "bigint" && term < 0n ? `(- ${-term})` : String(term);
  }
}
