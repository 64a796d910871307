/** Builtins on the clock and the calendar. */
import { type Group, INT, STRING } from "../row";

// biome-ignore format: one row a line
export const TIME: Group = { title: "Time", rows: [
  ["now()", "Whole seconds since the start of 1970, UTC.", { ...INT, effects: ["clock"] }],
  ["now_ms()", "Milliseconds since the start of 1970, UTC.", { ...INT, effects: ["clock"] }],
  ["today()", "The date in UTC, as `YYYY-MM-DD`.", { ...STRING, effects: ["clock"] }],
  ["format_date(seconds)", "The UTC date of a time such as `now()` gives.", STRING],
  ["parse_date(date)", "`{year, month, day, weekday, epoch_day}`, with weekdays from 1 (Monday) to 7. Here and below, a date is `YYYY-MM-DD` or an Int of seconds, and a day that does not exist, or lies outside the years 0000 to 9999, raises `date`."],
  ["add_days(date, n)", "The date `n` days later, or earlier if `n` is negative.", STRING],
  ["add_months(date, n)", "The same day `n` months later, or that month's last day if it is shorter.", STRING],
  ["days_between(from, to)", "The days from one date to the other; negative if `to` is earlier.", INT],
  ["months_between(from, to)", "The whole months from one date to the other; negative if `to` is earlier.", INT],
  ["days_in_month(year, month)", "The length of a month, numbered 1 to 12, in the Gregorian calendar.", INT],
  ["sleep(milliseconds)", "Pauses for up to one day.", { effects: ["outside", "waits"] }],
] };
