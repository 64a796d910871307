/** Int `/` Int in native code, where the whole quotient is nearly always what was meant. */
import type { Reporter } from "../diagnostics/reporter";
import type { Local } from "../model/body";
import type { Handler, ResolvedProgram } from "../model/program";
import type * as syntax from "../syntax/tree";
import { walk } from "../syntax/walk";
import { localOf } from "./check";

const KEEPS_INTS: ReadonlySet<string> = new Set(["+", "-", "*", "%"]);

/** Builtins whose result is an Int whenever all their arguments are. */
const INT_PRESERVING_BUILTINS: ReadonlySet<string> = new Set(["abs", "clamp", "max", "min"]);

export function checkIntDivisions({ syntax, body }: Handler, program: ResolvedProgram, reporter: Reporter): void {
  // A variable counts as an Int if it is first bound to one.
  const ints = new Set<Local | undefined>();
  const declareInt = (name: syntax.Identifier): void => {
    const local = program.locals.get(name);
    if (local) ints.add(local);
  };
  const areInts = (...operands: syntax.Expression[]): boolean => operands.every((one) => isInt(one, ints, program));
  for (const { name, type } of syntax.parameters) if (type.name === "Int") declareInt(name);
  walk(body.block, (node) => {
    if (node.kind === "for") declareInt(node.variable);
    if (node.kind === "let" && areInts(node.value)) declareInt(node.name);
    const dividesInts =
      (node.kind === "binary" && node.operator === "/" && areInts(node.right, node.left)) ||
      (node.kind === "assign" && node.operator === "/" && areInts(node.target, node.value));
    if (dividesInts) reporter.report("native-int-division", node.span, {});
  });
}

function isInt(expression: syntax.Expression, ints: ReadonlySet<Local | undefined>, program: ResolvedProgram): boolean {
  const holdsInt = (operand: syntax.Expression): boolean => isInt(operand, ints, program);
  if (expression.kind === "name") return ints.has(localOf(expression, program));
  if (expression.kind === "unary") return expression.operator === "-" && holdsInt(expression.operand);
  if (expression.kind === "binary") {
    return KEEPS_INTS.has(expression.operator) && holdsInt(expression.right) && holdsInt(expression.left);
  }
  const site = expression.kind === "call" ? program.calls.get(expression) : undefined;
  if (site?.target.kind === "handler") return site.target.handler.returns?.name === "Int";
  if (site?.target.kind !== "builtin") return expression.kind === "int";
  const { name, returns } = site.target.builtin;
  return returns === "Int" || (INT_PRESERVING_BUILTINS.has(name) && site.arguments.every(holdsInt));
}
