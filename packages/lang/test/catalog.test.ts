import { describe, expect, test } from "vitest";
import { DIAGNOSTIC_AREAS } from "../src";
import { checked, printed } from "./support";

const rows = Object.values(DIAGNOSTIC_AREAS).flatMap((table) => Object.entries(table));

test("no code is declared twice", () => {
  const codes = rows.map(([code]) => code);
  expect(codes.filter((code, index) => codes.indexOf(code) !== index)).toEqual([]);
});

test("only what cannot be shown in a few lines lacks an example", () => {
  const without = rows.filter(([, { example }]) => example === undefined).map(([code]) => code);
  expect(without.sort()).toEqual([
    "diagnostics-omitted",
    "file-too-large",
    "file-unreadable",
    "nesting-too-deep",
    "verify-unknown-cell",
    "verify-unknown-state",
  ]);
});

describe.each(rows.flatMap(([code, row]) => (row.example ? [{ code, example: row.example }] : [])))(
  "$code",
  ({ code, example }) => {
    test("its example gets it, and no other error", () => {
      const { diagnostics } = checked(example);
      const codes = diagnostics
        .filter((each) => each.severity === "error" || each.code === code)
        .map((each) => each.code);
      expect([...new Set(codes)]).toEqual([code]);
    });

    test("as printed", () => {
      const source = typeof example === "string" ? example : Object.values(example).join("\n");
      expect(`${source}\n\n${printed(example)}`).toMatchSnapshot();
    });
  },
);
