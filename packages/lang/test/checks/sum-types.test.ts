import { describe, expect, test } from "vitest";
import { checked, handler } from "../support";
import { app, cases, everywhere, tests } from "./cases";

const TYPE = "cell type Pay { variants { Due  Lost(String)  Paid { sum: Int, fee: Int } } }\n";
const matching = (...arms: string[]) => handler(`match p {\n${arms.join("\n")}\n}`, "p: Any") + TYPE;
const pattern = (text: string) => matching(`${text} -> 1`, "_ -> 0");

describe("exhaustiveness", () => {
  everywhere("a missing variant", "match Due { Due -> true }", "match-incomplete: match", TYPE);
  cases(
    ["in a guard", app("state m { a -> b { guard { match Due { Due -> true } } } }") + TYPE, "match-incomplete: match"],
    ["all variants", matching("Due || Lost(_) -> 1", "Pay::Paid { .. } -> 2")],
    ["a binding catches the rest", matching("Due -> 1", "other -> other")],
    [
      "a guarded arm covers nothing",
      matching("Due || Lost(_) -> 1", "Paid { sum, .. } if sum > 0 -> 2"),
      "match-incomplete: match",
    ],
    ["nor does a guarded catch-all", matching("Due -> 1", "_ if true -> 2"), "match-incomplete: match"],
    ["no variants", matching("1 -> 1", '"a" -> 2')],
    ["variants inside a Map pattern", matching("{ pay: Due } -> 1")],
    [
      "a misspelt variant is one mistake",
      matching("Dew || Lost(_) -> 1", "Paid { .. } -> 2"),
      "pattern-variant-unknown: Dew",
    ],
  );

  test("a long list of missing variants is cut short", () => {
    const source = `cell type T { variants { A B C D E F G H } } ${handler("match A { B -> 1 }")}`;
    expect(checked(source).diagnostics[0]?.message).toContain("`A`, `C`, `D`, `E`, `F` and 2 more");
  });
});

describe("patterns", () => {
  cases(
    ["an unknown variant, nested", pattern("{ pay: Lost(Why) }"), "pattern-variant-unknown: Why"],
    ["another type", pattern("Bill::Due"), "pattern-type-differs: Bill"],
    ["no payload", pattern("Lost"), "pattern-shape: Lost"],
    ["too many items", pattern("Lost(a, b)"), "pattern-shape: Lost(a, b)"],
    ["items for fields", pattern("Paid(a, b)"), "pattern-shape: Paid(a, b)"],
    ["an unknown field", pattern("Paid { sum, fees }"), "pattern-field-unknown: fees"],
    ["a missing field", pattern("Paid { sum }"), "pattern-field-missing: Paid { sum }"],
    ["fields in any order", pattern("Paid { fee: 0, sum: s }")],
    ["a standard variant", pattern("ToolCall { name, .. }")],
  );
});

describe("constructors", () => {
  cases(
    ["a missing field", handler("Paid { sum: 1 }") + TYPE, "variant-shape: Paid"],
    ["a wrong field", handler("Paid { sum: 1, tip: 2 }") + TYPE, "variant-shape: Paid"],
    ["fields on a tuple", handler("Lost { why: 1 }") + TYPE, "variant-shape: Lost"],
    ["right", handler("[Paid { fee: 1, sum: 2 }, Tagged { any: 1 }]") + TYPE],
    ["expected by a test to fail", tests("assert_fails Paid { sum: 1 }") + TYPE],
  );
});
