/** Builtins on matrices: Lists of rows of numbers. */
import { FLOAT, type Group } from "../row";

// biome-ignore format: one row a line
export const MATRICES: Group = { title: "Matrices", rows: [
  ["matrix(s)", "The matrix written in text such as `\"1 2; 3 4\"`. As in every matrix that a builtin makes, its entries are Floats."],
  ["mat(rows, columns, xs)", "A matrix of that shape, filled row by row from a List of as many numbers."],
  ["reshape(x, rows, columns)", "The entries of a vector or matrix, laid out row by row in a new shape."],
  ["rows(vector, more…)", "The matrix whose rows are the vectors."],
  ["cols(vector, more…)", "The matrix whose columns are the vectors."],
  ["zeros(rows, columns)", "A matrix of that shape, filled with 0."],
  ["ones(rows, columns)", "A matrix of that shape, filled with 1."],
  ["eye(n)", "The identity matrix of `n` rows.", { aliases: ["identity"] }],
  ["diag(vector)", "The square matrix that has the vector as its diagonal and 0 elsewhere."],
  ["shape(x)", "`[rows, columns]` of a matrix, or `[length]` of a List that holds no Lists."],
  ["transpose(m)", "The matrix whose rows are the columns of `m`."],
  ["flatten_mat(m)", "The rows of `m`, joined into one vector."],
  ["matmul(a, b)", "The matrix product. Raises `range` if it needs over 10^9 multiplications."],
  ["scale(m, factor)", "Every entry multiplied by a number."],
  ["det(m)", "The determinant of a square matrix. Raises `range` if it needs over 10^9 multiplications.", FLOAT],
  ["diag_sum(m)", "The total of a square matrix's diagonal.", FLOAT],
] };
