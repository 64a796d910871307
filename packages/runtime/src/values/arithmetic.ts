/** The arithmetic operators on any values. Generated code handles small Ints and known Floats itself. */
import { raise } from "../errors";
import { preview } from "./display";
import { addInts, divideInts, multiplyInts, remainderOfInts, subtractInts, toDouble } from "./int";
import { checkListLength } from "./limits";
import { buildMatrix, entryAt, isMatrix, isVector, type Matrix, mapMatrix, matrixProduct, shapeText } from "./matrix";
import { limitedText } from "./text";
import { Float, isInt, isList, isNumber, type List, typeOf, type Value } from "./value";

export function add(a: Value, b: Value): Value {
  if (isInt(a) && isInt(b)) return addInts(a, b);
  if (isNumber(a) && isNumber(b)) return new Float(toDouble(a) + toDouble(b));
  if (typeof a === "string" && typeof b === "string") return limitedText(a + b);
  return onLists(ADD, a, b) ?? (isList(a) && isList(b) ? concatenate(a, b) : refuse("add", a, b));
}

export function subtract(a: Value, b: Value): Value {
  if (isInt(a) && isInt(b)) return subtractInts(a, b);
  if (isNumber(a) && isNumber(b)) return new Float(toDouble(a) - toDouble(b));
  return onLists(SUBTRACT, a, b) ?? refuse("subtract", a, b);
}

export function multiply(a: Value, b: Value): Value {
  if (isInt(a) && isInt(b)) return multiplyInts(a, b);
  if (isNumber(a) && isNumber(b)) return new Float(toDouble(a) * toDouble(b));
  return onLists(MULTIPLY, a, b) ?? refuse("multiply", a, b);
}

export function divide(a: Value, b: Value): Value {
  if (isInt(a) && isInt(b)) return divideInts(a, b);
  if (isNumber(a) && isNumber(b)) return new Float(toDouble(a) / toDouble(b));
  return onLists(DIVIDE, a, b) ?? refuse("divide", a, b);
}

export function remainder(a: Value, b: Value): Value {
  if (isInt(a) && isInt(b)) return remainderOfInts(a, b);
  if (isNumber(a) && isNumber(b)) return new Float(toDouble(a) % toDouble(b));
  return refuse("take the remainder of", a, b);
}

export function concatenate(a: List, b: List): List {
  checkListLength(a.length + b.length);
  return a.concat(b);
}

interface Operation {
  readonly verb: string;
  onValues(a: Value, b: Value): Value;
  onDoubles(a: number, b: number): number;
}

const ADD: Operation = { verb: "add", onValues: add, onDoubles: (a, b) => a + b };
const SUBTRACT: Operation = { verb: "subtract", onValues: subtract, onDoubles: (a, b) => a - b };
const MULTIPLY: Operation = { verb: "multiply", onValues: multiply, onDoubles: (a, b) => a * b };
const DIVIDE: Operation = { verb: "divide", onValues: divide, onDoubles: (a, b) => a / b };

/** Absent unless a vector or matrix meets a number or its own kind. */
function onLists(operation: Operation, a: Value, b: Value): List | undefined {
  const { verb, onValues, onDoubles } = operation;
  if (isNumber(b)) {
    if (isVector(a)) return a.map((entry) => onValues(entry, b));
    return isMatrix(a) ? mapMatrix(a, (entry) => onDoubles(entry, toDouble(b))) : undefined;
  }
  if (isNumber(a)) {
    if (isVector(b)) return b.map((entry) => onValues(a, entry));
    return isMatrix(b) ? mapMatrix(b, (entry) => onDoubles(toDouble(a), entry)) : undefined;
  }
  if (isVector(a) && isVector(b)) {
    if (a.length === b.length) return a.map((entry, i) => onValues(entry, b[i] as Value));
    const hint = operation === ADD ? "; to join two Lists of numbers, use concat(a, b)" : "";
    raise("type", `cannot ${verb} vectors of different lengths, ${a.length} and ${b.length}${hint}`);
  }
  return isMatrix(a) && isMatrix(b) ? onMatrices(operation, a, b) : undefined;
}

function onMatrices(operation: Operation, a: Matrix, b: Matrix): List {
  if (operation === MULTIPLY) return matrixProduct(a, b);
  if (operation === DIVIDE) raise("type", "cannot divide a matrix by a matrix");
  if (shapeText(a) !== shapeText(b)) {
    raise("type", `cannot ${operation.verb} matrices of different shapes, ${shapeText(a)} and ${shapeText(b)}`);
  }
  return buildMatrix(a.length, a[0].length, (row, column) =>
    operation.onDoubles(entryAt(a, row, column), entryAt(b, row, column)),
  );
}

function refuse(verb: string, a: Value, b: Value): never {
  return raise("type", `cannot ${verb} ${typeOf(a)} and ${typeOf(b)}: ${advice(verb, a, b)}`);
}

export const ADVICE_ON_UNIT = "one side is (); give it a default with ??";

function advice(verb: string, a: Value, b: Value): string {
  if (a === null || b === null) return ADVICE_ON_UNIT;
  if (verb === "add" && (typeof a === "string" || typeof b === "string")) {
    return "put the value in a {hole} of the String, or convert it with to_string or to_int";
  }
  return `the operands are ${preview(a)} and ${preview(b)}`;
}
