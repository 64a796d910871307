/** Builtins on matrices. Every matrix they make has Float entries. */
import { raise } from "../errors";
import { toDouble } from "../values/int";
import { checkListLength } from "../values/limits";
import {
  buildMatrix,
  doubleRows,
  entryAt,
  isMatrix,
  isVector,
  MAX_MULTIPLICATIONS,
  type Matrix,
  mapMatrix,
  matrixProduct,
  shapeOf,
  shapeText,
  transpose,
  type Vector,
} from "../values/matrix";
import { doubleFromText } from "../values/number-text";
import { Float, type Int, type List, type Value } from "../values/value";
import { type Argument, asCount, asDouble, asList, asString, refuse } from "./arguments";
import type { Implementations } from "./implementation";
import { wordsOf } from "./whitespace";

export const MATRIX_BUILTINS: Implementations = {
  matrix: (text) => asMatrix("matrix", parse(asString("matrix", text))),
  mat: (rows, columns, entries) => filled("mat", rows, columns, asVector("mat", entries)),
  reshape: (entries, rows, columns) =>
    filled("reshape", rows, columns, isVector(entries) ? entries : asMatrix("reshape", entries).flat()),
  rows: (...vectors: Value[]) => mapMatrix(asMatrix("rows", vectors), (entry) => entry),
  cols: (...vectors: Value[]) => transpose(asMatrix("cols", vectors)),
  zeros: (rows, columns) => buildMatrix(asSize("zeros", rows), asSize("zeros", columns), () => 0),
  ones: (rows, columns) => buildMatrix(asSize("ones", rows), asSize("ones", columns), () => 1),
  eye: (size) => diagonal(asSize("eye", size), () => 1),
  diag(value: Value): List {
    const entries = asVector("diag", value);
    return diagonal(entries.length, (i) => toDouble(entries[i] as Int | Float));
  },
  shape: (list) => shapeOf(asList("shape", list)),
  transpose: (matrix) => transpose(asMatrix("transpose", matrix)),
  flatten_mat: (matrix) =>
    asMatrix("flatten_mat", matrix).flatMap((row) => row.map((entry) => new Float(toDouble(entry)))),
  matmul: (a, b) => matrixProduct(asMatrix("matmul", a), asMatrix("matmul", b)),
  scale(matrix: Value, value: Value): List {
    const factor = asDouble("scale", value);
    return mapMatrix(asMatrix("scale", matrix), (entry) => entry * factor);
  },
  det: (matrix) => new Float(determinant(asSquare("det", matrix))),
  diag_sum: (matrix) => new Float(trace(asSquare("diag_sum", matrix))),
};

function asMatrix(builtin: string, value: Argument): Matrix {
  return isMatrix(value) ? value : refuse(builtin, "a matrix: rows of numbers, all of one length", value);
}

function asVector(builtin: string, value: Argument): Vector {
  return isVector(value) ? value : refuse(builtin, "a List of one or more numbers", value);
}

function asSquare(builtin: string, value: Argument): Matrix {
  const matrix = asMatrix(builtin, value);
  if (matrix.length === matrix[0].length) return matrix;
  return raise("type", `${builtin}() expects a square matrix, got a ${shapeText(matrix)} one`);
}

function asSize(builtin: string, value: Argument): number {
  const size = asCount(builtin, value);
  return size > 0 ? size : refuse(builtin, "a size of at least 1", value);
}

function parse(text: string): List {
  let entries = 0;
  const rows: Value[] = [];
  for (const [row] of text.matchAll(/[^;]+/g)) {
    const words = wordsOf(row.replaceAll(",", " "));
    entries += words.length;
    checkListLength(entries);
    if (words.length > 0) rows.push(words.map(parseEntry));
  }
  return rows;
}

function parseEntry(word: string): Float {
  return new Float(doubleFromText(word) ?? refuse("matrix", "each entry to be a number", word));
}

function filled(builtin: string, rows: Argument, columns: Argument, entries: Vector): List {
  const height = asSize(builtin, rows);
  const width = asSize(builtin, columns);
  checkListLength(height * width);
  if (entries.length !== height * width) {
    raise("type", `${builtin}() needs ${height * width} numbers to fill ${height}×${width}, got ${entries.length}`);
  }
  return buildMatrix(height, width, (row, column) => toDouble(entries[row * width + column] as Int | Float));
}

function diagonal(size: number, entry: (position: number) => number): List {
  return buildMatrix(size, size, (row, column) => (row === column ? entry(row) : 0));
}

function trace(matrix: Matrix): number {
  return matrix.reduce((total, _, i) => total + entryAt(matrix, i, i), 0);
}

/** Gaussian elimination. Taking the largest entry of each column as its pivot keeps rounding errors small. */
function determinant(matrix: Matrix): number {
  if (matrix.length ** 3 / 3 > MAX_MULTIPLICATIONS) {
    raise("range", `det() of a ${shapeText(matrix)} matrix would take more than 10^9 multiplications`);
  }
  const remaining = doubleRows(matrix);
  let result = 1;
  for (let column = 0; column < matrix.length; column++) {
    const sizes = remaining.map((row) => Math.abs(row[column] as number));
    const position = sizes.reduce((best, size, i) => (size > (sizes[best] as number) ? i : best), 0);
    const pivot = remaining.splice(position, 1)[0] as Float64Array;
    if (pivot[column] === 0) return 0;
    // Lifting the pivot's row to the top is one swap for each row above it.
    result *= (position % 2 === 0 ? 1 : -1) * (pivot[column] as number);
    for (const row of remaining) eliminate(row, pivot, column);
  }
  return result;
}

function eliminate(row: Float64Array, pivot: Float64Array, column: number): void {
  const factor = (row[column] as number) / (pivot[column] as number);
  for (let i = column + 1; i < row.length; i++) row[i] = (row[i] as number) - factor * (pivot[i] as number);
}
