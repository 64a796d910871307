/**
 * The checks that a handler makes, itself or through helpers: `require`, `ensure`, an `if` with a branch that calls
 * `fail`, and the guards that its transitions meet.
 */

import {
  type BuiltinEffect,
  type CodeNode,
  type Handler,
  type Program,
  qualifiedName,
  type Span,
  type TransitionSite,
} from "@soma/lang";
import { isSlotWrite, staticTargetOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { contains } from "../code/contains";
import { isPublic, type Routine } from "../code/entry-points";
import { branchesOf, exitsOf, isJump, mayReturn, valueIn } from "./branches";
import { type Clause, clausesOf } from "./clauses";
import type { Form } from "./form";
import { type Givens, type GuardValues, handlerCallAt, type Reading } from "./reading";
import type { Version } from "./version";

export interface Requirement extends Clause {
  readonly word: "require" | "ensure" | "refusal when" | "refusal unless" | "check through";
  /** What must be so for it to run and to count. */
  readonly conditions: readonly Form[];
}

export interface Move {
  readonly transition: TransitionSite;
  readonly values: GuardValues;
}

export interface Checks {
  readonly requirements: readonly Requirement[];
  /** The calls whose checks are among the requirements. In another version, one of them may be past the limits. */
  readonly followed: readonly Requirement[];
  /** Not those of the public handlers that it calls, to which anyone may give any values. */
  readonly moves: readonly Move[];
}

interface Place {
  readonly reading: Reading;
  readonly conditions: readonly Form[];
  readonly depth: number;
  readonly isInPublicCallee: boolean;
}

/** How far each call of a handler is followed. Past that, a call that leads to a check counts as a check itself. */
const MAX_CALL_DEPTH = 4;
const MAX_CALLS = 200;

export function checksOf(routine: Routine, version: Version, givens?: Givens): Checks {
  const survey = new Survey(version);
  const place = { reading: version.read(routine.body, givens), conditions: [], depth: 0, isInPublicCallee: false };
  survey.visitBlock(routine.body.block, place, isPublic(routine));
  return survey;
}

class Survey implements Checks {
  readonly requirements: Requirement[] = [];
  readonly followed: Requirement[] = [];
  readonly moves: Move[] = [];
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
      this.requirements.push({ ...check, conditions: place.conditions });
    const site = node.kind === "call" && !place.isInPublicCallee ? this.version.program.calls.get(node) : undefined;
    if (site?.transition) this.moves.push({ transition: site.transition, values: place.reading.guardValuesAt(site) });
    for (const [child, condition] of branchesOf(node, place.reading, this.version.forms)) {
      this.#visit(child, under(place, condition ? [condition] : []));
    }
    for (const [callee, args] of calleesOf(node, this.version.program)) this.#follow(callee, args, node.span, place);
  }

  #checksIn(node: CodeNode, reading: Reading): Omit<Requirement, "conditions">[] {
    if (node.kind === "require" || node.kind === "ensure") {
      return clausesOf(node.condition, reading).map((clause) => ({ ...clause, word: node.kind }));
    }
    if (node.kind !== "if") return [];
    const { forms, program } = this.version;
    const [form, { span }] = [reading.formOf(node.condition), node.condition];
    if (fails(node.consequent, program)) return [{ word: "refusal when", form: forms.not(form), span }];
    return node.otherwise && fails(node.otherwise, program) ? [{ word: "refusal unless", form, span }] : [];
  }

  #follow(callee: Handler, args: readonly syntax.Expression[], span: Span, place: Place): void {
    if (place.depth === 0) this.#calls = 0;
    const isFollowed = place.depth < MAX_CALL_DEPTH && this.#calls++ < MAX_CALLS;
    const parameters = args.map((argument) => place.reading.formOf(argument));
    if (this.version.mayRefuse(callee.body)) {
      const form = this.version.forms.make(`checks of ${qualifiedName(callee)}`, parameters);
      const call = { word: "check through", form, span, conditions: place.conditions } as const;
      (isFollowed ? this.followed : this.requirements).push(call);
    }
    if (!isFollowed) return;
    this.visitBlock(callee.body.block, {
      reading: this.version.read(callee.body, { parameters }),
      conditions: place.conditions,
      depth: place.depth + 1,
      isInPublicCallee: place.isInPublicCallee || isPublic(callee),
    });
  }
}

function under(place: Place, conditions: readonly Form[]): Place {
  return conditions.length > 0 ? { ...place, conditions: [...place.conditions, ...conditions] } : place;
}

function calleesOf(node: CodeNode, program: Program): [Handler, readonly syntax.Expression[]][] {
  if (node.kind === "emit") return (program.emits.get(node)?.listeners ?? []).map((each) => [each, node.arguments]);
  const site = node.kind === "call" ? program.calls.get(node) : undefined;
  // A variable that holds a lambda takes the call in place of the handler.
  const call = site && site.target.kind !== "local" && handlerCallAt(site);
  return call ? [[call.handler, call.args]] : [];
}

/** Whether the block calls `fail` before anything can leave it. */
function fails({ statements }: syntax.Block, program: Program): boolean {
  const isFailure = (statement: syntax.Statement): boolean => {
    const call = valueIn(statement);
    const target = call?.kind === "call" ? program.calls.get(call)?.target : undefined;
    return target?.kind === "builtin" && target.builtin.name === "fail";
  };
  const last = statements.find((statement) => isFailure(statement) || contains(statement, isJump));
  return last !== undefined && isFailure(last);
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
