import { expect, test } from "vitest";
import { memory } from "../src";
import { hostProgram } from "../src/hosting";
import { observed } from "./storages";
import { failures, open, outcomeOf, programOf } from "./support";

const BANK = `cell Bank {
  memory { balances: Map<String, Int> [persistent]  log: List<Int> [persistent] }
  state account { new -> open -> closed }
  prove {
    conserved: sum(balances.values) == old(sum(balances.values)) except [deposit, _grant]
    covered: forall id: (balances.get(id) ?? 0) >= 0
    stays_closed: forall id: old(get_status(id)) != "closed" || balances.get(id) == old(balances[id])
    append_only: log.len >= old(log.len) && (old(log.len) == 0 || log.first == old(log.first))
  }
  on deposit(id: String, n: Int) { balances.set(id, (balances.get(id) ?? 0) + n) }
  on close(id: String) { transition(id, "open")  transition(id, "closed") }
  on promote(id: String) { deposit(id, 5) }
  on request(method: String, path: String, body: String) {
    match path { "/deposit" -> deposit("a", 1)  "/promote" -> promote("a")  _ -> balances.set("a", 99) }
  }
  on total() { sum(balances.values) }
  on _mint(id: String) { deposit(id, 1) }
  on _grant(id: String, n: Int) { deposit(id, n) }
  on _note(n: Int) { log.push(n) }
  on _forge() { log.set(0, 7) }
}`;

test("a private handler that breaks a rule raises `rule`, and is rolled back", async () => {
  const app = await open(BANK);
  expect(await outcomeOf(app.call("_mint", "a"))).toBe(
    "raises rule: rule 'conserved' is broken: sum(balances.values) == old(sum(balances.values)) is false",
  );
  expect(await outcomeOf(app.run(["_grant", "a", "-1"]))).toBe(
    `raises rule: rule 'covered' is broken for id = "a": (balances.get(id) ?? 0) >= 0 is false`,
  );
  expect(await app.call("total")).toBe(0);
  await app.call("_grant", "a", 3);
  expect(await app.call("total")).toBe(3);
});

test("`old` sees slots, Lists and machines as they were", async () => {
  const app = await open(BANK);
  await app.call("close", "a");
  expect(await outcomeOf(app.call("_grant", "a", 1))).toMatch(/'stays_closed' is broken for id = "a"/);
  await app.call("_note", 1);
  await app.call("_note", 2);
  expect(await outcomeOf(app.call("_forge"))).toMatch(/'append_only' is broken/);
});

test("a test cell checks every commit, and `except` goes by the entry point or the router's own call", async () => {
  const source = `${BANK}
  cell test T {
    rules {
      let _ = deposit("a", 2)
      assert_fails promote("a") matching "rule 'conserved'"
      let _ = request("POST", "/deposit", "")
      assert_fails request("POST", "/promote", "") matching "rule 'conserved'"
      assert_fails request("POST", "/other", "") matching "rule 'conserved'"
      assert_fails balances.set("b", 1) matching "rule 'conserved'"
      assert (try { deposit("b", -1) }).kind == "rule"
      assert_fails delegate("Bank", "promote", "a") matching "rule 'conserved'"
      let _ = funded("c")
      assert [total(), balances.has("b")] == [4, false]
    }
    on funded(id: String) { deposit(id, 1) }
  }`;
  expect(await failures(source)).toEqual([]);
});

async function violationsAfter(rule: string, writes: string) {
  const runtime = await hostProgram(
    programOf(`cell App {
      memory { a: Map<String, Any> [persistent]  b: Map<String, Any> [persistent] }
      prove { r: ${rule} }
      on fill() { ${writes} }
    }
    cell Other { state flow { idle -> busy }  on go(id: String) { transition(id, "busy") } }`),
  );
  await runtime.call("fill");
  return runtime.transact(({ rules }) =>
    rules.violations().map(({ message }) => message.replace(/: .*? (is|raised|gave)/, " $1")),
  );
}

test.each([
  ["a key that is stored nowhere", "forall k: a.has(k)", 'a.set("k", 1)', ' for k = "a" is false'],
  [
    "two unused keys",
    "forall j, k: j == k || a.has(j) || a.has(k)",
    'a.set("a", 1)',
    ' for j = "unused-1", k = "unused-2" is false',
  ],
  ["a literal", 'forall k: k != "root" || a.has(k)', "", ' for k = "root" is false'],
  [
    "a String deep in a value",
    "forall k, who: !a.has(k) || a.get(k).by != who || b.has(who)",
    'a.set(1, map("by", "ana"))',
    ' for k = "1", who = "ana" is false',
  ],
  ["another cell's instance", 'forall k: Other.get_status(k) == "idle"', 'go("x")', ' for k = "x" is false'],
  [
    "an error",
    'a.get("k") > 0',
    "",
    " raised (cannot compare Unit and Int with >: one side is (); give it a default with ??)",
  ],
  ["no Bool", 'a.get("k")', 'a.set("k", 1)', " gave Int 1, not a Bool"],
])("stored data is judged on %s", async (_, rule, writes, expected) => {
  expect(await violationsAfter(rule, writes)).toEqual([`rule 'r' is broken${expected}`]);
});

test("a rule too large to evaluate says so at once", async () => {
  const [message] = await violationsAfter(
    "forall i, j, k: a.has(i) || a.has(j) || !a.has(k) || true",
    "for n in range(0, 200) { a.set(n, n) }",
  );
  expect(message).toMatch(/cannot be evaluated/);
});

test("a rule of one variable is tried on every String of large data, also on one that looks unused", async () => {
  const writes = 'for n in range(0, 25000) { a.set(n, "unused-1") }  b.set("24999", 1)';
  expect(await violationsAfter("forall k: !a.has(k) || !b.has(k)", writes)).toEqual([
    `rule 'r' is broken for k = "24999" is false`,
  ]);
  expect(await violationsAfter('forall k: a.has(k) || a.get("0") == k || k == "a" || k == "0"', writes)).toEqual([
    `rule 'r' is broken for k = "unused-2" is false`,
  ]);
});

test("a private handler that only reads does not go through the data", async () => {
  const operations: string[] = [];
  const source = BANK.replace("on total()", "on _peek(id: String) { balances.get(id) }  on total()");
  const app = await open(source, { storage: observed(memory(), (operation) => operations.push(operation)) });
  operations.length = 0;
  await app.call("_peek", "a");
  expect(operations).toEqual(["begin", "get", "commit"]);
});
