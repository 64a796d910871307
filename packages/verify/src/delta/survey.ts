/** The checks that a handler makes, itself or through helpers: `require`, `ensure`, and `if … { fail(…) }`. */
import { type Body, type BuiltinEffect, type CodeNode, isSlotWrite, type Program, staticTargetOf } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import type { Routine } from "../code/entry-points";
import { branchesOf, contains, exitsOf, mayReturn } from "./branches";
import { type Clause, clausesOf } from "./clauses";
import type { Form } from "./form";
import { type Givens, handlerCallAt, type Reading } from "./reading";
import { isPublic } from "./routines";
import type { Version } from "./version";

export interface Requirement extends Clause {
  readonly word: "require" | "ensure" | "refusal when";
  /** What must be so for it to run and to count. */
  readonly conditions: readonly Form[];
}

interface Place {
  readonly reading: Reading;
  readonly conditions: readonly Form[];
  readonly depth: number;
}

/** Each helper is compared on its own too, so these only limit how far a move into one is recognised. */
const MAX_CALL_DEPTH = 4;
const MAX_CALLS = 200;

export function requirementsOf(routine: Routine, version: Version, givens?: Givens): Requirement[] {
  const survey = new Survey(version);
  const place = { reading: version.read(routine.body, givens), conditions: [], depth: 0 };
  survey.visitBlock(routine.body.block, place, isPublic(routine));
  return survey.found;
}

class Survey {
  readonly found: Requirement[] = [];
  #calls = 0;

  constructor(private readonly version: Version) {}

  /**
   * A statement runs only if none before it left. But a caller who is sent away before anything is done has got round
   * no check, and statements that each return are alternatives, as the routes of `request` are.
   */
  visitBlock({ statements }: syntax.Block, place: Place, isOutermost = false): void {
    const { forms, program } = this.version;
    const stayed: Form[] = [];
    let mayLeaveFreely = isOutermost;
    for (const statement of statements) {
      const isAlternative = mayReturn(statement) && !stayed.includes(forms.not(forms.all([])));
      this.#visit(statement, under(place, isAlternative ? [] : stayed));
      mayLeaveFreely &&= !contains(statement, (node) => acts(node, program));
      for (const { conditions } of exitsOf(statement, place.reading, forms)) {
        if (!mayLeaveFreely || conditions.length === 0) stayed.push(forms.not(forms.all(conditions)));
      }
    }
  }

  #visit(node: CodeNode | undefined, place: Place): void {
    if (node?.kind === "block") this.visitBlock(node, place);
    if (!node || node.kind === "block") return;
    for (const check of this.#checksIn(node, place.reading))
      this.found.push({ ...check, conditions: place.conditions });
    for (const [child, condition] of branchesOf(node, place.reading, this.version.forms)) {
      this.#visit(child, under(place, condition ? [condition] : []));
    }
    for (const [callee, args] of calleesOf(node, this.version.program)) this.#follow(callee, args, place);
  }

  #checksIn(node: CodeNode, reading: Reading): Omit<Requirement, "conditions">[] {
    if (node.kind === "require" || node.kind === "ensure") {
      return clausesOf(node.condition, reading).map((clause) => ({ ...clause, word: node.kind }));
    }
    if (node.kind !== "if" || !fails(node.consequent, this.version.program)) return [];
    return [
      { word: "refusal when", form: this.version.forms.not(reading.formOf(node.condition)), span: node.condition.span },
    ];
  }

  #follow(callee: Body, args: readonly syntax.Expression[], { reading, conditions, depth }: Place): void {
    if (depth === MAX_CALL_DEPTH || this.#calls++ >= MAX_CALLS) return;
    const parameters = args.map((argument) => reading.formOf(argument));
    this.visitBlock(callee.block, { reading: this.version.read(callee, { parameters }), conditions, depth: depth + 1 });
  }
}

function under(place: Place, conditions: readonly Form[]): Place {
  return conditions.length > 0 ? { ...place, conditions: [...place.conditions, ...conditions] } : place;
}

function calleesOf(node: CodeNode, program: Program): [Body, readonly syntax.Expression[]][] {
  if (node.kind === "emit") return (program.emits.get(node)?.listeners ?? []).map(({ body }) => [body, node.arguments]);
  const site = node.kind === "call" ? program.calls.get(node) : undefined;
  // A variable that holds a lambda takes the call in place of the handler.
  const call = site && site.target.kind !== "local" && handlerCallAt(site);
  return call ? [[call.handler.body, call.args]] : [];
}

function fails({ statements: [first] }: syntax.Block, program: Program): boolean {
  const call = first?.kind === "expression" ? first.expression : first?.kind === "return" ? first.value : undefined;
  const target = call?.kind === "call" ? program.calls.get(call)?.target : undefined;
  return target?.kind === "builtin" && target.builtin.name === "fail";
}

/** Whether the node may do more than read. */
function acts(node: CodeNode, program: Program): boolean {
  const access = program.slotAccesses.get(node as syntax.Expression);
  if (access) return isSlotWrite(access);
  const site = node.kind === "call" ? program.calls.get(node) : undefined;
  if (!site) return node.kind === "emit";
  const target = staticTargetOf(site.target);
  if (target?.kind === "builtin") return target.builtin.effects.some(isAction);
  if (target?.kind !== "handler") return site.target.kind === "local";
  const effects = program.effects.get(target.handler.body);
  return !effects || effects.writes.size + effects.transitions.size > 0 || [...effects.builtins].some(isAction);
}

function isAction(effect: BuiltinEffect): boolean {
  return !["clock", "random", "reads-state", "calls-lambda"].includes(effect);
}
