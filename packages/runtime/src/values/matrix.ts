/** A vector is a non-empty List of numbers, and a matrix a non-empty List of vectors of one length. */
import { raise } from "../errors";
import { describe } from "./display";
import { toDouble } from "./int";
import { checkListLength } from "./limits";
import { Float, type Int, isList, isNumber, type List, type Value } from "./value";

export type Vector = readonly (Int | Float)[];
export type Matrix = readonly [Vector, ...Vector[]];

export const MAX_MULTIPLICATIONS = 1e9;

export function isVector(value: Value | undefined): value is Vector {
  return isList(value) && value.length > 0 && value.every(isNumber);
}

/** Rows may be one shared List, so a small value can be a matrix too large to use: that raises `range`. */
export function isMatrix(value: Value | undefined): value is Matrix {
  if (!isList(value) || !isVector(value[0])) return false;
  const columns = value[0].length;
  if (!value.every((row) => isList(row) && row.length === columns)) return false;
  checkListLength(value.length * columns);
  return value.every(isVector);
}

export function buildMatrix(rows: number, columns: number, entry: (row: number, column: number) => number): List {
  checkListLength(rows * columns);
  const matrix: Float[][] = [];
  for (let row = 0; row < rows; row++) {
    const entries = new Array<Float>(columns);
    for (let column = 0; column < columns; column++) entries[column] = new Float(entry(row, column));
    matrix.push(entries);
  }
  return matrix;
}

export function entryAt(matrix: Matrix, row: number, column: number): number {
  return toDouble((matrix[row] as Vector)[column] as Int | Float);
}

export function mapMatrix(matrix: Matrix, change: (entry: number) => number): List {
  return buildMatrix(matrix.length, matrix[0].length, (row, column) => change(entryAt(matrix, row, column)));
}

/** Each row as raw doubles, which the caller may change. */
export function doubleRows(matrix: Matrix): Float64Array[] {
  return matrix.map((row) => new Float64Array(row.map(toDouble)));
}

export function shapeText(matrix: Matrix): string {
  return `${matrix.length}×${matrix[0].length}`;
}

export function shapeOf(list: List): List {
  if (!list.some(isList)) return [list.length];
  if (isMatrix(list)) return [list.length, list[0].length];
  return raise("type", `only a matrix or a flat List has a shape, got ${describe(list)}`);
}

export function transpose(matrix: Matrix): List {
  return buildMatrix(matrix[0].length, matrix.length, (row, column) => entryAt(matrix, column, row));
}

export function matrixProduct(a: Matrix, b: Matrix): List {
  const operands = `a ${shapeText(a)} matrix by a ${shapeText(b)} one`;
  const columns = b[0].length;
  if (a[0].length !== b.length) {
    raise("type", `cannot multiply ${operands}: the first needs as many columns as the second has rows`);
  }
  if (a.length * b.length * columns > MAX_MULTIPLICATIONS) {
    raise("range", `multiplying ${operands} would take more than 10^9 multiplications`);
  }
  checkListLength(a.length * columns);
  const right = doubleRows(b);
  return a.map((row) => rowProduct(row, right, columns));
}

/** Adds up multiples of whole rows, which reads memory in order. */
function rowProduct(factors: Vector, rows: readonly Float64Array[], columns: number): List {
  const sums = new Float64Array(columns);
  rows.forEach((row, position) => {
    const factor = toDouble(factors[position] as Int | Float);
    for (let i = 0; i < columns; i++) sums[i] = (sums[i] as number) + factor * (row[i] as number);
  });
  return Array.from(sums, (sum) => new Float(sum));
}
