/** Generic traversal of code, for passes that care about a few kinds of node. */
import type { Block, Expression, Identifier, Pattern, Statement } from "./code";

export type CodeNode = Expression | Statement | Block;

const NO_CHILDREN: readonly CodeNode[] = [];

/** Visits `node` and all below it, parents first, in evaluation order. Returning `false` skips the children. */
export function walk(node: CodeNode, visit: (node: CodeNode) => unknown): void {
  if (visit(node) === false) return;
  for (const child of childrenOf(node)) if (child) walk(child, visit);
}

/** The direct children in evaluation order; an optional child that is absent is `undefined`. */
export function childrenOf(node: CodeNode): readonly (CodeNode | undefined)[] {
  switch (node.kind) {
    case "int":
    case "float":
    case "string":
    case "bool":
    case "unit":
    case "name":
    case "invalid":
    case "break":
    case "continue":
      return NO_CHILDREN;
    case "template":
      return node.parts.filter((part) => typeof part !== "string");
    case "list":
      return node.items;
    case "record":
      return node.fields.map((field) => field.value);
    case "lambda":
    case "try":
      return [node.body];
    case "unary":
    case "propagate":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    case "call":
      return node.receiver ? [node.receiver, ...node.arguments] : node.arguments;
    case "misused-pipe":
      return [node.value, node.stage];
    case "field":
      return [node.receiver];
    case "index":
      return [node.receiver, node.index];
    case "if":
      return [node.condition, node.consequent, node.otherwise];
    case "match":
      return [node.subject, ...node.arms.flatMap((arm) => [arm.guard, arm.body])];
    case "block":
      return node.statements;
    case "let":
    case "return":
      return [node.value];
    case "assign":
      return [...node.path, node.value];
    case "for":
      return [node.source, node.body];
    case "while":
      return [node.condition, node.body];
    case "emit":
      return node.arguments;
    case "require":
      return [node.condition, node.detail];
    case "ensure":
      return [node.condition];
    case "expression":
      return [node.expression];
  }
}

export function subpatternsOf(pattern: Pattern): readonly Pattern[] {
  if (pattern.kind === "map") return pattern.fields.map((field) => field.pattern);
  if (pattern.kind !== "variant" || pattern.payload.shape === "unit") return [];
  const { payload } = pattern;
  return payload.shape === "tuple" ? payload.items : payload.fields.map((field) => field.pattern);
}

/** The names that a pattern binds, in source order. */
export function namesBoundBy(pattern: Pattern): readonly Identifier[] {
  if (pattern.kind === "binding") return [pattern.name];
  if (pattern.kind === "prefix") return [pattern.rest];
  return subpatternsOf(pattern).flatMap(namesBoundBy);
}

/** An expression as a body. */
export function blockOf(expression: Expression): Block {
  const { span } = expression;
  return { kind: "block", statements: [{ kind: "expression", expression, span }], span };
}
