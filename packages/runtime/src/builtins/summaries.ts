/** Builtins that group a table's rows and summarise its numeric fields. */
import { keyText } from "../values/access";
import { exact, holds } from "../values/compare";
import { preview } from "../values/display";
import { SomaMap } from "../values/map";
import { RecordMaker } from "../values/records";
import type { Float, Int, List, Value } from "../values/value";
import { type Argument, asString, refuse } from "./arguments";
import type { Implementations } from "./implementation";
import { column, numericValue } from "./rows";
import { isNotANumber } from "./sorting";
import { average, greatest, least, type Numbers, sum } from "./statistics";
import { trimmed } from "./whitespace";

export const SUMMARY_BUILTINS: Implementations = {
  sum_by: (rows: Value, field: Value) => sum(addends("sum_by", rows, field)),
  avg_by: (rows: Value, field: Value) => average(addends("avg_by", rows, field)),
  min_by: (rows: Value, field: Value) => extremeRow("min_by", rows, field),
  max_by: (rows: Value, field: Value) => extremeRow("max_by", rows, field),
  group_by: (rows: Value, field: Value) => SomaMap.from(groups("group_by", rows, field)),
  agg: aggregate,
};

/** A value that is there but is no number raises, since leaving it out would give a wrong total. */
function addends(builtin: string, rows: Value, field: Value): Numbers {
  return column(builtin, rows ?? [], field)
    .filter((value) => !isBlank(value))
    .map((value) => numericValue(value) ?? refuse(builtin, `numbers in the field '${preview(field)}'`, value));
}

function isBlank(value: Argument): boolean {
  return value === undefined || value === null || (typeof value === "string" && trimmed(value) === "");
}

function extremeRow(builtin: "min_by" | "max_by", rows: Value, field: Value): Value {
  const beats = builtin === "min_by" ? "<" : ">";
  let best: Int | Float | undefined;
  let bestRow: Value = null;
  for (const [i, value] of column(builtin, rows, field).map(numericValue).entries()) {
    if (value === undefined || isNotANumber(value)) continue;
    if (best !== undefined && !holds(beats, exact(value), exact(best))) continue;
    best = value;
    bestRow = (rows as List)[i] as Value;
  }
  return bestRow;
}

function groups(builtin: string, rows: Value, field: Value): Map<string, Value[]> {
  const grouped = new Map<string, Value[]>();
  column(builtin, rows, field).forEach((value, i) => {
    const key = value === undefined ? "unknown" : keyText(value);
    const row = (rows as List)[i] as Value;
    const group = grouped.get(key);
    if (group) group.push(row);
    else grouped.set(key, [row]);
  });
  return grouped;
}

interface Summary {
  readonly field: string;
  readonly operation: string;
}

function aggregate(rows: Value, field: Value, ...specifications: Value[]): List {
  const summaries = specifications.map(asSummary);
  const keys = [keyText(field), "count", ...summaries.map((summary) => `${summary.field}_${summary.operation}`)];
  const records = new RecordMaker();
  return Array.from(groups("agg", rows, field), ([key, group]) =>
    records.make(keys, [key, group.length, ...summaries.map((summary) => summarise(group, summary))]),
  );
}

function asSummary(value: Value): Summary {
  const text = asString("agg", value);
  const colon = text.lastIndexOf(":");
  if (colon < 0) refuse("agg", 'a field and a function, such as "price:sum"', value);
  return { field: text.slice(0, colon), operation: text.slice(colon + 1) };
}

const OPERATIONS: ReadonlyMap<string, (numbers: Numbers) => Value> = new Map([
  ["avg", average],
  ["sum", sum],
  ["min", least],
  ["max", greatest],
]);

function summarise(group: List, { field, operation }: Summary): Value {
  const values = column("agg", group, field);
  if (operation === "count") return values.filter((value) => value !== undefined && value !== null).length;
  return OPERATIONS.get(operation)?.(values.map(numericValue).filter((n) => n !== undefined)) ?? null;
}
