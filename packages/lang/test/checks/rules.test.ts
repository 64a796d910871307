import { expect, test } from "vitest";
import { qualifiedName } from "../../src";
import { checked } from "../support";
import { app } from "./cases";

const STOCK = `cell Stock {
  memory { taken: Map<String, Int> [persistent] }
  state lot { free -> used }
  on fill() { 1 }
  on sum(xs: List) { 0 }
}`;

function program(rule: string) {
  const memory =
    "memory { totals: Map<String, Int> [persistent]  owners: Map<String, Map> [persistent] log: List [persistent] }";
  return (
    app(memory, "state order { new -> held }", `prove { r: ${rule} }`, "on fill() { 2 }", "on len(x: Any) { 0 }") +
    STOCK
  );
}

function codes(rule: string) {
  return checked(program(rule)).diagnostics.map(({ code }) => code);
}

test.each([
  'forall id: (get_status(id) == "held") == Stock.taken.has(id)',
  'forall id: Stock.get_status(id) != "used" || get_status(id) == held',
  "forall a, b: a == b || totals[a] != totals[b] || !totals.has(a)",
  "forall id, who: !owners.has(id) || owners.get(id).name != who || totals.has(who)",
  "forall id, role: !(owners.get(id) ?? map()).has(role) || log.has(role)",
  "forall id: old(totals.get(id) ?? 0) <= (totals.get(id) ?? 0) except [fill, Stock.fill]",
  "len(totals) >= sum(Stock.taken.values)",
  "all(totals.values, n => n >= old(totals.len))",
])("a rule may say %s", (rule) => expect(codes(rule)).toEqual([]));

test.each([
  ["Stock.fill() == 1", "rule-impure"],
  ["random(2) == 1", "rule-impure"],
  ['recall("n") == ()', "rule-impure"],
  ["next_id() > 0", "rule-impure"],
  ['totals.delete("a")', "rule-impure"],
  ['all([1], n => read_file("x") == "")', "rule-impure"],
  ["if true { let n = 1\n n > 0 } else { false }", "rule-impure"],
  ['forall id: id < "m"', "rule-variable-misused"],
  ['forall id: totals.has("{id}:1")', "rule-variable-misused"],
  ["forall id: id != to_string(totals.len)", "rule-variable-misused"],
  ["forall id: all(totals.keys, key => len(id) > 0)", "rule-variable-misused"],
  ["forall id: log.get(id) == ()", "rule-variable-misused"],
  ["forall id, id: totals.has(id)", "duplicate-parameter"],
  ["forall totals: true", "slot-hidden-by-parameter"],
  ["old(1, 2) == 1", "argument-count"],
  ["old(true) except [Stock.nothing]", "rule-except-unknown"],
])("a rule may not say %s", (rule, code) => expect(codes(rule)).toEqual([code]));

test("a rule knows its kind, what it reads, and the very handlers that it excepts", () => {
  const [rule] = checked(program('forall id: old(Stock.get_status(id)) == "free" || totals.has(id) except [fill, sum]'))
    .program.rules;
  expect(rule.kind).toBe("step");
  expect([...rule.slots, ...rule.machines, ...rule.except].map(qualifiedName)).toEqual([
    "App.totals",
    "Stock.lot",
    "App.fill",
    "Stock.sum",
  ]);
});

test("`old` and `prove` are ordinary names elsewhere", () => {
  expect(checked(app("on old(prove: Int) { prove }", "on run() { let old = old(1)\n old }")).diagnostics).toEqual([]);
});
