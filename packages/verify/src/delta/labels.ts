/** The labels of forms: what tells two nodes apart, once their children are known to be the same. */
import type { CodeNode } from "@soma/lang";
import { namesBoundBy } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";

/** All that a node holds besides its children and the names of its variables. */
export function labelOf(node: CodeNode): string {
  switch (node.kind) {
    case "bool":
      return String(node.value);
    case "string":
      return `string ${node.value}`;
    case "template":
      return `template ${JSON.stringify(node.parts.map((part) => (typeof part === "string" ? part : null)))}`;
    case "record":
      return `record ${node.tag.text} ${node.fields.map(({ name }) => name.text)}`;
    case "call":
    case "field":
      return `${node.kind} ${node.name.text}`;
    case "match":
      return `match ${node.arms.map(({ patterns }) => patterns.map(shapeOf).join("||"))}`;
    case "assign":
      return `assign ${node.operator}`;
    case "for":
    case "while":
      return `${node.kind} ${node.bound}`;
    case "emit":
      return `emit ${node.event.text}`;
    case "require":
      return `require ${node.tag?.text}`;
    case "int":
    case "float":
    case "unit":
    case "name":
    case "list":
    case "lambda":
    case "unary":
    case "binary":
    case "misused-pipe":
    case "index":
    case "propagate":
    case "if":
    case "try":
    case "invalid":
    case "block":
    case "let":
    case "return":
    case "break":
    case "continue":
    case "ensure":
    case "expression":
      return node.kind;
  }
}

export function shapeOf(pattern: syntax.Pattern): string {
  const variables = new Set<unknown>(namesBoundBy(pattern));
  return JSON.stringify(pattern, function (this: { kind?: string }, key: string, value: unknown) {
    // In `{ name }` one word is both a key, which matters, and a variable, which does not.
    if (key === "span" || (variables.has(value) && this.kind !== undefined)) return undefined;
    return typeof value === "bigint" ? value.toString() : value;
  });
}
