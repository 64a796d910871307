import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { display } from "../../src/values/display";
import { SomaMap } from "../../src/values/map";
import { table } from "../table";
import { builtins, SEEDED, scalar, text } from "./library";

describe("CSV", () => {
  table`
    from_csv("a, b ,1,d,e\n 1 ,2.5, \" 3\" ,007,0.5") ⟶ [{"a": 1, "b": 2.5, "1": " 3", "d": "007", "e": 0.5}]
    from_csv("a,b\n1\nNaN,5\" nail,3\n\"x\n\"\"y\",") ⟶ [{"a": 1, "b": ""}, {"a": "NaN", "b": "5\" nail"}, {"a": "x\n\"y", "b": ""}]
    from_csv("a\tb\tc\n1\t\t3", map("delimiter", "\t", "raw", true)) ⟶ [{"a": "1", "b": "", "c": "3"}]
    [from_csv(""), from_csv("a,b\n"), from_csv("a,b\n,\n")] ⟶ [[], [], [{"a": "", "b": ""}]]
    from_csv("a\r\n\"open") ⟶ raises type: CSV line 2: a quote is never closed…
    from_csv("a]b\r\"Big\" Al]\"]\"]", map("delimiter", "]")) ⟶ [{"a": "\"Big\" Al", "b": "]"}]
    len(from_csv("a\n" + pad_left("", 12000000, "😀"))[0].a) ⟶ 12000000
    from_csv("a😀b\n😁😀2", map("delimiter", "😀")) ⟶ [{"a": "😁", "b": 2}]
    from_csv("a", map("header", false)) ⟶ raises type: from_csv() has no option 'header'; its options are raw, delimiter, decimal, skip
    from_csv("a", map("delimiter", "")) ⟶ raises type
    [to_csv([map("a", "1", "b,", (), "c", [1, 2]), map("c", " x", "a", 1.0, "z", 9)]), to_csv([])] ⟶ ["a,\"b,\",c\n\"1\",,\"[1,2]\"\n1.0,,\" x\"\n", ""]
  `;

  test("Strings and numbers survive the round trip", () => {
    const cell = scalar.filter((value) => value !== null && typeof value !== "boolean");
    const tables = fc
      .uniqueArray(fc.oneof(text, fc.constantFrom("a;b", "sep=|")), { minLength: 1, maxLength: 3 })
      .chain((keys) =>
        fc.array(
          fc.tuple(...keys.map(() => cell)).map((cells) => SomaMap.from(keys.map((key, i) => [key, cells[i]]))),
          { maxLength: 3 },
        ),
      );
    const property = fc.property(tables, (rows) => {
      expect(display(builtins.from_csv(builtins.to_csv(rows)))).toBe(display(rows));
    });
    fc.assert(property, SEEDED);
  });
});

describe("CSV as spreadsheets save it", () => {
  table`
    from_csv("\u{feff}a;\"b,c,d\"\r\n1.5;x, y") ⟶ [{"a": 1.5, "b,c,d": "x, y"}]
    from_csv("\na\tb\n1\t2.500") ⟶ [{"a": 1, "b": 2.5}]
    [from_csv("a,\t\tb\n1,\t2"), from_csv("\tn\nx\t1")] ⟶ [[{"a": 1, "b": 2}], [{"": "x", "n": 1}]]
    from_csv("sep=|\na|b\n1|2") ⟶ [{"a": 1, "b": 2}]
    [from_csv("a;b,c\n1;2,3"), from_csv("a;b\n1;2", map("delimiter", ","))] ⟶ [[{"a;b": "1;2", "c": 3}], [{"a;b": "1;2"}]]
    from_csv("a;b;c, net\n1;2;3") ⟶ raises type: CSV line 1: the header has both "," and ";"; say which separates the cells, as in the option map("delimiter", ";")
    from_csv("a;b\n1;2\n3;12,5") ⟶ raises type: CSV line 3: '12,5' can be read in two ways; if a comma marks the decimals, pass the option map("decimal", ","); if a point does, map("decimal", ".")
    from_csv("a;b\n1.200;2") ⟶ raises type: CSV line 2: '1.200' can be read in two ways…
    values(from_csv("a;b;c;d;e\n1.200;-1 234,5;0,5;1.5;007", map("decimal", ","))[0]) ⟶ [1200, -1234.5, 0.5, "1.5", "007"]
    [map("decimal", "."), map("delimiter", ";")] |> map(options => values(from_csv("a;b\n1.200;1,5", options)[0])) ⟶ [[1.2, "1,5"], [1.2, "1,5"]]
    from_csv("a", map("decimal", ";")) ⟶ raises type
    from_csv("Report,,\n,,\na,b,c\n1,2,3") ⟶ raises type: CSV line 1: it names 1 of the 3 columns of line 3; if that line is the header, pass the option map("skip", 2); if this one is, map("skip", 0)
    from_csv("Report\r\n\r\na;b\r\n1;2", map("skip", 2)) ⟶ [{"a": 1, "b": 2}]
    from_csv("Report\n\na;b\n1;2") ⟶ raises type: CSV line 1: it names 1 of the 2 columns of line 3…
    [from_csv("a\n1,2\n3,4", map("skip", 0)), from_csv("a\n1", map("skip", 9))] ⟶ [[{"a": 1}, {"a": 3}], []]
    from_csv(",n\nx,1\ny,2") ⟶ [{"": "x", "n": 1}, {"": "y", "n": 2}]
    from_csv(pad_left("a", 100001, ",") + pad_left("", 100000, "\n1")) ⟶ raises range: the lines of a CSV may lack at most 10,000,000 cells in all
  `;
});
