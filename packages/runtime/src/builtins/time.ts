/** Builtins on the clock and the calendar, all in UTC. A date is held as a `Date` at midnight. */
import { raise } from "../errors";
import { preview } from "../values/display";
import { remainderOfInts } from "../values/int";
import { layoutOf, SomaMap } from "../values/map";
import { isInt, type Suspending, type Value } from "../values/value";
import { type Argument, asCount, asCountBetween, asInt, refuse } from "./arguments";
import type { BuiltinContext, Implementations, SuspendingImplementations } from "./implementation";

const DAY = 86_400_000;
const DATE_PARTS = layoutOf(["year", "month", "day", "weekday", "epoch_day"]);

export function timeBuiltins(context: BuiltinContext): Implementations {
  return {
    now: () => Math.floor(context.host.now() / 1000) + 0,
    now_ms: () => Math.floor(context.host.now()) + 0,
    today: () => dateText(new Date(context.host.now())),
    format_date: (seconds) => dateText(asDate("format_date", seconds)),
    parse_date: (date) => partsOf(asDate("parse_date", date)),
    add_days: (date, days) => dateText(new Date(asDate("add_days", date).getTime() + DAY * asCount("add_days", days))),
    add_months: (date, months) => dateText(addMonths(asDate("add_months", date), asCount("add_months", months))),
    days_between: (from, to) => epochDay(asDate("days_between", to)) - epochDay(asDate("days_between", from)),
    months_between: (from, to) => monthsBetween(asDate("months_between", from), asDate("months_between", to)),
    days_in_month: daysInMonth,
  };
}

export function waitingBuiltins(context: BuiltinContext): SuspendingImplementations {
  return {
    *sleep(milliseconds: Value): Suspending {
      yield context.host.sleep(asCountBetween("sleep", milliseconds, 0, DAY), context.signal);
      return null;
    },
  };
}

/** Months count from 0, and a month or day out of range carries over. `Date.UTC` would read year 50 as 1950. */
function dateOf(year: number, month: number, day: number): Date {
  return new Date(new Date(0).setUTCFullYear(year, month, day));
}

function asDate(builtin: string, value: Argument): Date {
  if (isInt(value)) return inCalendar(new Date(Math.floor(Number(value) / 86_400) * DAY));
  if (typeof value !== "string") refuse(builtin, "a date, as a String or an Int of seconds", value);
  const date = new Date(/^\d{4}-\d\d-\d\d$/.test(value) ? value : Number.NaN);
  if (date.getUTCDate() === Number(value.slice(8))) return date;
  return raise("date", `${builtin}() expects a real day written YYYY-MM-DD, got '${preview(value)}'`);
}

function inCalendar(date: Date): Date {
  const year = date.getUTCFullYear();
  return year >= 0 && year <= 9999 ? date : raise("date", "a date must fall in the years 0000 to 9999");
}

function dateText(date: Date): string {
  return inCalendar(date).toISOString().slice(0, 10);
}

function epochDay(date: Date): number {
  return date.getTime() / DAY;
}

function partsOf(date: Date): SomaMap {
  const weekday = date.getUTCDay() || 7;
  const parts = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate(), weekday, epochDay(date)];
  return new SomaMap(DATE_PARTS, parts);
}

function addMonths(date: Date, months: number): Date {
  const year = date.getUTCFullYear();
  const month = date.getUTCMonth() + months;
  return dateOf(year, month, Math.min(date.getUTCDate(), lastDay(year, month)));
}

function lastDay(year: number, month: number): number {
  return dateOf(year, month + 1, 0).getUTCDate();
}

function monthsBetween(from: Date, to: Date): number {
  const months = 12 * (to.getUTCFullYear() - from.getUTCFullYear()) + to.getUTCMonth() - from.getUTCMonth();
  const days = to.getUTCDate() - from.getUTCDate();
  return months * days < 0 ? months - Math.sign(months) : months;
}

function daysInMonth(year: Argument, month: Argument): number {
  // The calendar repeats every 400 years.
  const yearOfCycle = Number(remainderOfInts(asInt("days_in_month", year), 400));
  const number = asInt("days_in_month", month);
  if (number < 1 || number > 12) raise("date", `days_in_month() expects a month from 1 to 12, got ${preview(number)}`);
  return lastDay(yearOfCycle, Number(number) - 1);
}
