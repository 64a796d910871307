/** Builtins that treat a List of Maps, or of records, as a table. */
import { keyText } from "../values/access";
import { type Comparison, exact, holds } from "../values/compare";
import { display } from "../values/display";
import type { SomaMap } from "../values/map";
import { numberFromText } from "../values/number-text";
import { RecordMaker } from "../values/records";
import { type Float, fieldsOf, type Int, isNumber, type List, type Value } from "../values/value";
import { type Argument, asList, refuse } from "./arguments";
import { distinctBy } from "./distinct";
import type { Implementations } from "./implementation";
import { isNotANumber, sortedByKeys } from "./sorting";
import { trimmed } from "./whitespace";

export const ROW_BUILTINS: Implementations = {
  filter_by: (rows: Value, field: Value, third: Value, fourth) =>
    fourth === undefined ? filterBy(rows, field, "==", third) : filterBy(rows, field, asOperator(third), fourth),
  pluck: (rows: Value, field: Value) => column("pluck", rows, field).map((value) => value ?? null),
  select,
  count_by(rows: Value, field: Value, value: Value): number {
    const text = display(value);
    return column("count_by", rows, field).filter((own) => own !== undefined && display(own) === text).length;
  },
  distinct_by(rows: Value, field: Value): List {
    const name = keyText(field);
    return distinctBy(asList("distinct_by", rows), (row) => asRow("distinct_by", row).get(name) ?? null);
  },
  inner_join: (left: Value, right: Value, field: Value) => joinRows("inner_join", left, right, field),
  left_join: (left: Value, right: Value, field: Value) => joinRows("left_join", left, right, field),
};

export function asRow(builtin: string, row: Value): SomaMap {
  return fieldsOf(row) ?? refuse(builtin, "each row to be a Map", row);
}

/** Each row's value for the field, `undefined` where it has none. */
export function column(builtin: string, rows: Value, field: Value): Argument[] {
  const name = keyText(field);
  return asList(builtin, rows).map((row) => asRow(builtin, row).get(name));
}

/** A number, or text that spells a finite one. */
export function numericValue(value: Argument): Int | Float | undefined {
  if (typeof value === "string") return numberFromText(trimmed(value));
  return isNumber(value) ? value : undefined;
}

const OPERATORS: readonly Comparison[] = ["==", "!=", "<", "<=", ">", ">="];

function asOperator(value: Value): Comparison {
  const operator = value === "=" ? "==" : OPERATORS.find((known) => known === value);
  return operator ?? refuse("filter_by", `one of the operators ${OPERATORS.join(" ")}`, value);
}

function filterBy(rows: Value, field: Value, operator: Comparison, wanted: Value): List {
  const number = numericValue(wanted);
  const text = display(wanted);
  const values = column("filter_by", rows, field);
  return (rows as List).filter((_, i) => {
    const value = values[i];
    if (value === undefined) return false;
    if (isNumber(value) && number !== undefined) return holds(operator, exact(value), exact(number));
    return operator === (display(value) === text ? "==" : "!=");
  });
}

function select(rows: Value, ...fields: Value[]): List {
  const names = fields.map(keyText);
  const records = new RecordMaker();
  return asList("select", rows).map((item) => {
    const row = asRow("select", item);
    const present = names.filter((name) => row.has(name));
    return records.make(
      present,
      present.map((name) => row.get(name) as Value),
    );
  });
}

export function sortRows(rows: List, field: Value, descending: boolean): List {
  const keys = column("sort_by", rows, field).map((key) => key ?? null);
  if (!keys.some(isNotANumber)) return sortedByKeys(rows, keys, descending);
  const sortable = rows.filter((_, i) => !isNotANumber(keys[i] as Value));
  const last = rows.filter((_, i) => isNotANumber(keys[i] as Value));
  const sortableKeys = keys.filter((key) => !isNotANumber(key));
  return sortedByKeys(sortable, sortableKeys, descending).concat(last);
}

export function distinctValues(rows: Value, field: Value): List {
  const values = column("distinct", rows, field).filter((value) => value !== undefined);
  return distinctBy(values, (value) => value);
}

export function joinRows(builtin: "join" | "inner_join" | "left_join", left: Value, right: Value, field: Value): List {
  const partners = new Map<string, SomaMap>();
  column(builtin, right, field).forEach((value, i) => {
    const key = value === undefined ? undefined : display(value);
    if (key !== undefined && !partners.has(key)) partners.set(key, asRow(builtin, (right as List)[i] as Value));
  });
  const records = new RecordMaker();
  const joined: Value[] = [];
  column(builtin, left, field).forEach((value, i) => {
    const row = (left as List)[i] as Value;
    const partner = value === undefined ? undefined : partners.get(display(value));
    if (partner) joined.push(filledOut(asRow(builtin, row), partner, records));
    else if (builtin === "left_join") joined.push(row);
  });
  return joined;
}

function filledOut(row: SomaMap, partner: SomaMap, records: RecordMaker): SomaMap {
  const lacking = partner.keys().filter((key) => !row.has(key));
  return records.make(row.keys().concat(lacking), row.values().concat(lacking.map((key) => partner.get(key) as Value)));
}
