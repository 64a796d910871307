import { check, memoryFiles } from "@soma/lang";
import { expect, test } from "vitest";
import { runTests } from "../src";
import { failures, programOf } from "./support";

const SHOP = `
cell Shop {
  face { signal price(item: String) -> Int }
  memory { sold: List<String> [persistent]  invariant len(sold) > 0 }
  on price(item: String) { return 10 }
  on total(a: String, b: String) { return price(a) + price(b) }
  on sell(item: String) { sold.push(item)  let id = next_id()  require item != "bad" else refused "not {item}"  return id }
  on stamp() { return [now(), now_ms(), today()] }
  on rate() { return http_get("http://127.0.0.1:1/rate") }
}
cell Market { memory { sold: List [ephemeral] }  on price(item: String) { return 99 } }`;

const rules = (text: string) =>
  failures(`${SHOP}\ncell test T { on twice(n: Int) { return 2 * n }  rules {\n${text}\n} }`);

test("rules share state, and each handler call is a transaction of its own", async () => {
  expect(
    await rules(`
      let first = sell("pen")
      assert_fails [sell("ink"), sell("bad")] matching "refused"
      assert_fails sell("bad") matching "not bad"
      assert try { sell("bad") }.kind == "refused"
      assert [first, sell("cap"), twice(2)] == [1, 3, 4]
      assert sold == ["pen", "ink", "cap"] && Market.sold.len == 0
      assert_fails sold.push("") matching "invariant"`),
  ).toEqual([]);
});

test("each way of failing says why, and later rules still run", async () => {
  expect(
    await rules(`
      assert 1 == 2
      assert 1
      assert sell("bad") == 1
      assert_fails twice(1)
      assert_fails sell("bad") matching "invariant"
      let id = 1
      let id = sell("bad")
      assert_fails id
      assert true`),
  ).toEqual([
    "assert 1 == 2 — it is false",
    "assert 1 — it gave Int 1, not a Bool",
    'assert sell("bad") == 1 — it raised [refused] refused: not bad',
    "assert_fails twice(1) — it did not fail, but gave Int 2",
    'assert_fails sell("bad") matching "invariant" — the error does not match "invariant": it raised [refused] refused: not bad',
    'let id = sell("bad") — it raised [refused] refused: not bad',
    "assert_fails id — it raised [undefined_variable] undefined variable: id",
  ]);
});

test("a failed comparison shows both sides", async () => {
  const [result] = await runTests(programOf('cell test T {\n  assert "1" == to_string(2)\n}'));
  expect(result).toMatchObject({
    cell: "T",
    passed: false,
    left: '"1"',
    right: '"2"',
    location: { line: 2, column: 3 },
  });
});

test("each test cell starts empty, and imported ones do not run", async () => {
  const cell = (name: string) => `cell test ${name} { rules { assert sell("pen") == 1  assert sold.len == 1 } }`;
  const files = { "app.cell": `use shop\n${cell("A")}\n${cell("B")}`, "shop.cell": `${SHOP}\n${cell("Imported")}` };
  const results = await runTests(check("app.cell", memoryFiles(files)).program);
  expect(results.map(({ cell, passed }) => `${cell} ${passed}`)).toEqual(["A true", "A true", "B true", "B true"]);
});

test("mocks are queues, and the qualified one goes first", async () => {
  expect(
    await rules(`
      mock price [1, 2]
      mock Shop.price 100
      assert total("a", "b") == 101
      assert [Market.price("a"), Market.price("a")] == [2, 99]
      mock price "free"
      assert_fails Shop.price("a") matching "the face declares"
      mock price error "down: try later"
      mock price 5
      assert try { total("a", "b") }.detail == "try later"
      assert Shop.price("a") == 5
      mock price error "down"
      mock price 5
      assert_fails total("a", "b") matching "down: down"
      assert Shop.price("a") == 10
      mock sell [[1, 2]]
      assert sell("bad") == [1, 2]
      mock len 7
      assert [len([]), len([])] == [7, 0]`),
  ).toEqual([]);
});

test("the clock can be frozen, and HTTP never leaves the process unscripted", async () => {
  expect(
    await rules(`
      assert now() > 1700000000
      mock now 86400.5
      assert stamp() == [86400, 86400500, "1970-01-02"] && stamp()[1] == 86400500
      mock now_ms 5
      assert now_ms() == 5
      mock http_get map("eur", 2)
      mock http_get error "status_503: busy"
      assert rate().eur == 2
      assert select([rate()], "kind", "status") == [map("kind", "http_status", "status", 503)]
      assert rate().kind == "refused"`),
  ).toEqual([]);
});

test("a property tries a small range in order and samples a large one", async () => {
  expect(
    await rules(`
      property "in order" forall n: Int in 1..50 ensures sell("pen") == n
      property "small" forall n: Int in -5..100 ensures n < 7
      assert sold.len == 49
      property "count" forall n: Int in 0..1000000 count 10 ensures sell("pen") > 0 && n >= 0 && n < 1000000
      assert sold.len == 59
      property "last" forall n: Int in 0..100000000000000000000 ensures n != 99999999999999999999
      property "raises" forall n: Int in -1..2 ensures 1 / n != 0`),
  ).toEqual([
    expect.stringMatching(/"small".* — for n = 7, it is false$/),
    expect.stringMatching(/"last".* — for n = 99999999999999999999, it is false$/),
    expect.stringMatching(/"raises".* — for n = 0, it raised \[division_by_zero\]/),
  ]);
});
