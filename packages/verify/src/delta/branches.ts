/** Under which conditions the parts of some code run. */

import { type CodeNode, childrenOf } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { contains } from "../code/contains";
import type { Form, Forms } from "./form";
import { shapeOf } from "./labels";
import type { Reading } from "./reading";

/** A child, and what it adds to the conditions of its parent. */
type Branch = readonly [child: CodeNode | undefined, condition?: Form | undefined];

export function branchesOf(node: CodeNode, reading: Reading, forms: Forms): Branch[] {
  const within = (label: string, ...parts: (CodeNode | undefined)[]): Form =>
    forms.make(
      label,
      parts.map((part) => reading.formOf(part)),
    );
  if (node.kind === "if") {
    const holds = reading.formOf(node.condition);
    return [[node.condition], [node.consequent, holds], [node.otherwise, forms.not(holds)]];
  }
  if (node.kind === "match") {
    const armOf = ({ patterns, guard, body }: syntax.Arm): Branch => [
      body,
      within(`matches ${patterns.map(shapeOf)}`, node.subject, guard),
    ];
    return [[node.subject], ...node.arms.map(armOf)];
  }
  if (node.kind === "binary")
    return [[node.left], [node.right, neededBy(node.operator, reading.formOf(node.left), forms)]];
  if (node.kind === "for") return [[node.source], [node.body, within("for each", node.source)]];
  if (node.kind === "while") return [[node.condition], [node.body, reading.formOf(node.condition)]];
  if (node.kind === "try" || node.kind === "lambda") return [[node.body, within(`in a ${node.kind}`)]];
  if (node.kind === "require") return [[node.condition]];
  return childrenOf(node).map((child) => [child]);
}

function neededBy(operator: syntax.BinaryOperator, left: Form, forms: Forms): Form | undefined {
  if (operator === "&&") return left;
  if (operator === "||") return forms.not(left);
  return operator === "??" ? forms.make("is absent", [left]) : undefined;
}

interface Exit {
  readonly kind: "return" | "break" | "continue";
  readonly conditions: readonly Form[];
}

/** The ways in which a statement can skip those after it. */
export function exitsOf(node: CodeNode | undefined, reading: Reading, forms: Forms): Exit[] {
  if (!node || node.kind === "lambda") return [];
  if (isJump(node)) return [{ kind: node.kind, conditions: [] }];
  return branchesOf(node, reading, forms).flatMap(([child, condition]) =>
    exitsOf(child, reading, forms)
      .filter(({ kind }) => !isLoop(node) || kind === "return")
      .map((exit) => (condition ? { ...exit, conditions: [condition, ...exit.conditions] } : exit)),
  );
}

export function isJump(node: CodeNode): node is syntax.Return | syntax.Jump {
  return node.kind === "return" || node.kind === "break" || node.kind === "continue";
}

/** The expression of a statement that is one, or returns one; otherwise the statement. */
export function valueIn(statement: syntax.Statement): CodeNode | undefined {
  if (statement.kind === "return") return statement.value;
  return statement.kind === "expression" ? statement.expression : statement;
}

export function isLoop({ kind }: CodeNode): boolean {
  return kind === "for" || kind === "while";
}

export function mayReturn(statement: syntax.Statement): boolean {
  return contains(statement, ({ kind }) => kind === "return");
}
