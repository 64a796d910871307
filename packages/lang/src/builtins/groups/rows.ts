/** Builtins that treat a List of Maps as a table. */
import { type Group, INT } from "../row";

// biome-ignore format: one row a line
export const ROWS: Group = { title: "Rows", rows: [
  ["filter_by(rows, field, operator?, value)", "The rows whose field compares so with `value`: `==` (the default), `=`, `!=`, `<`, `<=`, `>` or `>=`. Numbers compare by value; anything else only as equal or unequal text."],
  ["pluck(rows, field)", "Each row's value for the field, or `()`."],
  ["select(rows, fields…)", "The rows with only those fields, in that order."],
  ["sum_by(rows, field)", "The total of a field of numbers or numeric text, passing over absent, `()` and blank values."],
  ["avg_by(rows, field)", "The mean of the values that `sum_by` adds; `()` if there are none."],
  ["min_by(rows, field)", "The first row with the least numeric value in the field; `()` if no row has one."],
  ["max_by(rows, field)", "The first row with the greatest numeric value in the field; `()` if no row has one."],
  ["count_by(rows, field, value)", "The number of rows whose field has the same text as `value`.", INT],
  ["group_by(rows, field)", "A Map from each text of the field to the rows that have it. Rows that lack the field are grouped as `unknown`."],
  ["agg(rows, field, summaries…)", "A row for each group, with its key, its `count`, and a `column_fn` field for each summary `\"column:fn\"`, where `fn` is `sum`, `avg`, `min`, `max` or `count`."],
  ["distinct_by(rows, field)", "The first row for each different value of the field.", { aliases: ["unique_by"] }],
  ["inner_join(left, right, field)", "The left rows that share the field's text with a right row, each filled out with the other fields of the first such row."],
  ["left_join(left, right, field)", "As `inner_join`, also keeping the left rows that match nothing."],
] };
