/**
 * The `require`s and `ensure`s that a handler runs, its helpers' included, so that moving one into a helper is no
 * change and dropping the call of that helper is. One that moves under a new condition, or into a `try`, is weaker.
 */
import {
  type Body,
  type CodeNode,
  calledHandler,
  childrenOf,
  oneLineTextOf,
  qualifiedName,
  type Span,
} from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import type { Change } from "./change";
import { type Clause, clausesOf, describeLoss, type Loss, lossesBetween } from "./clauses";
import type { Form } from "./form";
import { allImply } from "./implies";
import type { Pair, Side } from "./pair";
import { type Reading, shapeOf } from "./reading";
import type { Version } from "./version";

interface Requirement extends Clause {
  readonly word: "require" | "ensure";
  /** What must be so for it to run and to count. */
  readonly conditions: readonly Form[];
}

export function* requirementChanges({ before, after }: Pair): Iterable<Change> {
  if (!after) return;
  const successors = bodiesOf(after);
  const reported = new Set<Span>();
  for (const [subject, { body, span }] of bodiesOf(before)) {
    const successor = successors.get(subject);
    if (!successor) continue;
    const [was, is] = [new Survey(before.version, body).found, new Survey(after.version, successor.body).found];
    for (const [requirement, loss] of lossesOf(was, is)) {
      if (reported.has(requirement.span)) continue;
      reported.add(requirement.span);
      const detail = is.some(({ form }) => form === requirement.form)
        ? `${requirement.word} ${oneLineTextOf(requirement.span)} no longer applies on every path that it did`
        : describeLoss(requirement.word, loss);
      const isOwn = requirement.span.file === span.file;
      yield {
        kind: "require_removed",
        subject,
        detail,
        before: isOwn ? requirement.span : span,
        after: (loss.successor ?? successor).span,
      };
    }
  }
}

/** Ticks have no names, so those of one kind go by their order. */
function bodiesOf({ cell }: Side): Map<string, { readonly body: Body; readonly span: Span }> {
  const handlers = [...cell.handlers.values()].map(
    (handler) => [qualifiedName(handler), { body: handler.body, span: handler.syntax.name.span }] as const,
  );
  const ticks = cell.timers.map(
    ({ body, syntax }) =>
      [`${cell.name} ${syntax.kind} ${syntax.period.milliseconds}ms`, { body, span: syntax.period.span }] as const,
  );
  return new Map([...handlers, ...ticks]);
}

function* lossesOf(was: readonly Requirement[], is: readonly Requirement[]): Iterable<[Requirement, Loss]> {
  const keyOf = ({ form, conditions }: Requirement): string => `${form.id} ${conditions.map(({ id }) => id)}`;
  const [oldKeys, newKeys] = [new Set(was.map(keyOf)), new Set(is.map(keyOf))];
  const added = is.filter((each) => !oldKeys.has(keyOf(each)));
  for (const old of was.filter((each) => !newKeys.has(keyOf(each)))) {
    const applying = is.filter(({ conditions }) => conditions.every((each) => allImply(old.conditions, each)));
    if (
      allImply(
        applying.map(({ form }) => form),
        old.form,
      )
    )
      continue;
    yield [old, lossesBetween([old], added)[0] ?? { lost: old, successor: undefined }];
  }
}

/** Each helper is compared on its own too, so these only limit how far a move into one is recognised. */
const MAX_CALL_DEPTH = 4;
const MAX_CALLS = 200;

class Survey {
  readonly found: Requirement[] = [];
  #calls = 0;

  constructor(
    private readonly version: Version,
    body: Body,
  ) {
    this.#visit(body.block, version.read(body), [], 0);
  }

  #visit(node: CodeNode | undefined, reading: Reading, conditions: readonly Form[], depth: number): void {
    if (!node) return;
    if (node.kind === "require" || node.kind === "ensure") {
      for (const clause of clausesOf(node.condition, reading))
        this.found.push({ ...clause, word: node.kind, conditions });
    }
    for (const [child, condition] of this.#branchesOf(node, reading)) {
      this.#visit(child, reading, condition ? [...conditions, condition] : conditions, depth);
    }
    if (node.kind === "call") this.#follow(node, reading, conditions, depth);
  }

  #follow(node: syntax.Call, reading: Reading, conditions: readonly Form[], depth: number): void {
    const site = this.version.program.calls.get(node);
    const callee = site && calledHandler(site);
    if (!site || !callee || depth === MAX_CALL_DEPTH || this.#calls++ >= MAX_CALLS) return;
    const args = site.target.kind === "handler" ? site.arguments : site.arguments.slice(2);
    const parameters = args.map((argument) => reading.formOf(argument));
    this.#visit(callee.body.block, this.version.read(callee.body, { parameters }), conditions, depth + 1);
  }

  /** The children that can run, each with what it adds to the conditions. */
  #branchesOf(node: CodeNode, reading: Reading): [CodeNode | undefined, Form?][] {
    const { forms } = this.version;
    const within = (label: string, ...parts: CodeNode[]): Form =>
      forms.make(
        label,
        parts.map((part) => reading.formOf(part)),
      );
    switch (node.kind) {
      case "if": {
        const holds = reading.formOf(node.condition);
        return [[node.condition], [node.consequent, holds], [node.otherwise, forms.not(holds)]];
      }
      case "binary": {
        const left = reading.formOf(node.left);
        const needed = { "&&": left, "||": forms.not(left), "??": within("is absent", node.left) }[
          node.operator as string
        ];
        return [[node.left], needed ? [node.right, needed] : [node.right]];
      }
      case "match":
        return [
          [node.subject],
          ...node.arms.map(({ patterns, guard, body }): [CodeNode, Form] => [
            body,
            within(`matches ${patterns.map(shapeOf)}`, node.subject, ...(guard ? [guard] : [])),
          ]),
        ];
      case "for":
        return [[node.source], [node.body, within("for each", node.source)]];
      case "while":
        return [[node.condition], [node.body, reading.formOf(node.condition)]];
      case "try":
      case "lambda":
        return [[node.body, within(`in a ${node.kind}`)]];
      case "require":
        return [[node.condition]];
      case "block": {
        const end = node.statements.findIndex(
          ({ kind }) => kind === "return" || kind === "break" || kind === "continue",
        );
        return node.statements.slice(0, end < 0 ? undefined : end + 1).map((statement) => [statement]);
      }
      default:
        return childrenOf(node).map((child) => [child]);
    }
  }
}
