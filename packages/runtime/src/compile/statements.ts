/** Blocks and statements. */
import type { Local } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { raiseOwn } from "../errors";
import { lowerAssignment } from "./assignments";
import { lowerEmit } from "./calls";
import { lowerIf } from "./control";
import { lowerExpression } from "./expressions";
import { type Code, js } from "./js";
import { lowerFor, lowerWhile } from "./loops";
import { lowerMatch } from "./match";
import { lowerCondition } from "./operators";
import { store } from "./variables";
import { type Operand, UNIT, type Writer } from "./writer";

/** Leaves the block's value in `result`, if one is wanted. */
export function lowerBlock({ statements }: syntax.Block, result: Operand | undefined, writer: Writer): void {
  for (const [index, statement] of statements.entries()) {
    // The braces let V8 reuse the statement's temporaries, which keeps stack frames small.
    writer.braces(js``, () => lowerStatement(statement, index === statements.length - 1 ? result : undefined, writer));
  }
  const givesUnit = !["expression", "for"].includes(statements.at(-1)?.kind ?? "");
  if (givesUnit && result?.type === "any") writer.assign(result, UNIT);
}

function lowerStatement(node: syntax.Statement, result: Operand | undefined, writer: Writer): void {
  switch (node.kind) {
    case "expression":
      lowerExpressionStatement(node.expression, result, writer);
      break;
    case "let":
      store(writer.engine.program.locals.get(node.name) as Local, lowerExpression(node.value, writer), writer);
      break;
    case "assign":
      lowerAssignment(node, writer);
      break;
    case "return":
      lowerReturn(node, writer);
      break;
    case "break":
    case "continue":
      writer.emit(jump(node, writer));
      break;
    case "for":
      lowerFor(node, result, writer);
      break;
    case "while":
      lowerWhile(node, writer);
      break;
    case "emit":
      lowerEmit(node, writer);
      break;
    case "require":
    case "ensure":
      writer.braces(js`if (!${lowerCondition(node.condition, writer)})`, () =>
        writer.emit(js`${failure(node, writer)};`),
      );
      break;
    default:
      node satisfies never;
  }
}

function lowerExpressionStatement(node: syntax.Expression, result: Operand | undefined, writer: Writer): void {
  if (node.kind === "if") lowerIf(node, result, writer);
  else if (node.kind === "match") lowerMatch(node, result, writer);
  else if (result) writer.assign(result, lowerExpression(node, writer));
  else lowerExpression(node, writer);
}

function lowerReturn(node: syntax.Return, writer: Writer): void {
  const value = node.value ? lowerExpression(node.value, writer) : UNIT;
  const { kind, block } = writer.body;
  if (kind !== "lambda" || block.statements.at(-1) === node) writer.finish(value, node.span);
  else writer.emit(js`${writer.raising(node.span, "type", "in a lambda, return can only be the last statement")};`);
}

function jump({ kind, span }: syntax.Jump, writer: Writer): Code {
  const loop = writer.loops.at(-1);
  if (!loop) return js`${writer.raising(span, "type", `${kind} cannot leave a lambda`)};`;
  return kind === "break" ? js`break ${loop};` : js`continue ${loop};`;
}

function failure(node: syntax.Require | syntax.Ensure, writer: Writer): Code {
  const { span } = node;
  if (node.kind === "ensure") return writer.raising(span, "ensure", "ensure postcondition failed");
  const tag = node.tag?.text;
  if (!node.detail)
    return writer.raising(span, tag ?? "require", `require failed: ${tag}: constraint violated`, raiseOwn);
  const detail = lowerExpression(node.detail, writer).code;
  return writer.raising(span, tag ?? "require", js`${`${tag ?? "require failed"}: `} + ${detail}`, raiseOwn);
}
