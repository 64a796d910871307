/** Code as the parser read it, written back with every grouping explicit. */
import { expect } from "vitest";
import { type CodeNode, childrenOf, textOf } from "../../src";
import { checked, handler } from "../support";

/** The statements of a handler's body, joined by `; `. Names need not be defined. */
export function shapeOf(code: string) {
  const { program, diagnostics } = checked(handler(code));
  expect(diagnostics.filter(({ code }) => /^(un(expected|closed)|foreign|map-lit|reserved)/.test(code))).toEqual([]);
  return program.cells.get("App")?.handlers.get("run")?.body.block.statements.map(shape).join("; ");
}

function shape(node: CodeNode): string {
  const parts = childrenOf(node).flatMap((child) => (child ? shape(child) : []));
  const group = (head: string) => `(${[head, ...parts].join(" ")})`;
  if (node.kind === "int" || node.kind === "bool") return `${node.value}`;
  if (node.kind === "float") return `${Object.is(node.value, -0) ? "-0" : node.value}f`;
  if (node.kind === "string") return `‹${node.value}›`;
  if (node.kind === "template") {
    return `‹${node.parts.map((part) => (typeof part === "string" ? part : `⟦${shape(part)}⟧`)).join("")}›`;
  }
  if (node.kind === "name") return node.text;
  if (node.kind === "expression") return parts.join("");
  if (node.kind === "block") return `{${parts.join("; ")}}`;
  if (node.kind === "binary" || node.kind === "unary") return group(node.operator);
  if (node.kind === "call") return `${node.name.text}(${parts.join(", ")})`;
  if (node.kind === "field") return `${parts[0]}.${node.name.text}`;
  if (node.kind === "let") return group(`let ${node.name.text}`);
  if (node.kind === "assign") return group(`${node.operator ?? ""}= ${node.target.text}`);
  if (node.kind === "require") return group(`require:${node.tag?.text ?? ""}`);
  if (node.kind !== "match") return group(node.kind);
  const arms = node.arms.map((arm) => `${arm.patterns.map(({ span }) => textOf(span)).join("|")}→${shape(arm.body)}`);
  return `(match ${[shape(node.subject), ...arms].join(" ")})`;
}
