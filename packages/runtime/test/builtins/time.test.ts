import { describe, expect, test } from "vitest";
import { evaluate } from "../support";
import { table, tableWith } from "../table";

describe("the clock", () => {
  tableWith({ host: { now: () => 1_709_251_199_999 } })`
    [now(), now_ms(), today()] ⟶ [1709251199, 1709251199999, "2024-02-29"]
  `;
  table`
    sleep(-1) ⟶ raises range
    sleep(86400001) ⟶ raises range
    sleep("1") ⟶ raises type
  `;

  test("sleep waits on the host", async () => {
    const waits = [];
    const sleep = async (milliseconds: number) => void waits.push(milliseconds);
    expect(await evaluate("[sleep(1d)]", { host: { sleep } })).toBe("[null]");
    expect(waits).toEqual([86_400_000]);
  });
});

describe("the calendar", () => {
  table`
    [format_date(0), format_date(-1), format_date(1709251200)] ⟶ ["1970-01-01", "1969-12-31", "2024-03-01"]
    parse_date("2024-03-03") ⟶ {"year": 2024, "month": 3, "day": 3, "weekday": 7, "epoch_day": 19785}
    parse_date(86399) ⟶ {"year": 1970, "month": 1, "day": 1, "weekday": 4, "epoch_day": 0}
    parse_date("2023-02-29") ⟶ raises date: parse_date() expects a real day written YYYY-MM-DD, got '2023-02-29'
    parse_date("2023-13-01") ⟶ raises date
    parse_date("2023-1-01") ⟶ raises date
    parse_date("2023-01-01T00:00") ⟶ raises date
    parse_date(1.5) ⟶ raises type
    [add_days("2024-02-28", 2), add_days("2024-01-01", -1), add_days(0, 1)] ⟶ ["2024-03-01", "2023-12-31", "1970-01-02"]
    [add_months("2024-01-31", 1), add_months("2024-03-31", -13), add_months("0050-01-15", 1)] ⟶ ["2024-02-29", "2023-02-28", "0050-02-15"]
    add_days("9999-12-31", 1) ⟶ raises date
    add_months("2024-01-01", 99999999999999) ⟶ raises date
    [days_between("2024-01-01", "2025-01-01"), days_between("2024-01-02", "2024-01-01")] ⟶ [366, -1]
    map(["2024-03-14", "2024-03-15", "2024-01-01", "2023-11-16", "2023-11-15"], d => months_between("2024-01-15", d)) ⟶ [1, 2, 0, -1, -2]
    [days_in_month(2024, 2), days_in_month(1900, 2), days_in_month(2000, 2), days_in_month(2023, 12)] ⟶ [29, 28, 29, 31]
    days_in_month(2024, 13) ⟶ raises date
  `;
});
