import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findingOf, machine, runs, verifyMachines } from "./support";

/** The verdict on deadlocks when `guard` stands on the only exit of a state. */
async function verdictWith(guard: string) {
  const source = `
    cell type Tier { variants { Gold Silver } }
    cell App {
      memory {
        stock: Map<String, Int> [persistent]
        orders: Map<String, Map> [persistent]
        log: List<Int> [persistent]
      }
      state flow { initial: open  open -> done { guard { ${guard} } } }
    }`;
  return findingOf(await verifyMachines(source), "deadlock_freedom").verdict;
}

describe("a guard that can never hold is a deadlock", () => {
  test.each([
    "false",
    "()",
    "!true",
    "1 > 2",
    "2 * 3 == 7",
    '"a" == "b"',
    "5",
    "ok && !ok",
    "ok && false",
    "n > 5 && n < 3",
    "n >= 10 * 10 && n < 100",
    "a < b && b < c && c < a",
    "n < n",
    'kind == "a" && kind == "b"',
    "tier == Gold && tier == Silver",
    "x == () && x > 0",
    "len(items) < 0",
    "stock.len < 0",
    "(stock.get(_id) ?? 0) > 0 && stock.get(_id) == ()",
    "a + b > 5 && a + b < 3",
    "sqrt(x) > 5 && sqrt(x) < 3",
    '_from == "done"',
    '_to != "done"',
    "_from == done",
  ])("%s", async (guard) => expect(await verdictWith(guard)).toBe("failed"));
});

describe("a guard that holds for some values is an exit", () => {
  test.each([
    "true",
    "ok",
    "!ok",
    "1 == 1.0",
    "n > 5 || n < 3",
    "n >= 5 && n <= 5",
    "rate > 0.0 && rate < 1.0",
    "wei > 1000000000000000000000",
    "a < b && b < c",
    "a > b && b > c && c > 0",
    "balance - amount >= 100 && amount > 0",
    "n % 2 == 1",
    "abs(drift) <= 5",
    'qty <= 100 || supervisor != ""',
    "order != () && amount <= order.amount && order.days <= 30",
    "tier == Gold",
    "tier != Gold && tier != Silver",
    "len(items) > 2",
    "items.len == 0",
    "stock.has(_id) && stock.get(_id) >= qty",
    "(stock.get(_id) ?? 0) > 0 && stock.len < 10",
    'orders.get(_id).state == "ready"',
    "log.len > 0",
    "now() >= deadline",
    'contains(roles, "admin")',
    'starts_with(_id, "vip")',
    '_from == "open" && _to == "done"',
    "ok || sqrt(x) < 0",
  ])("%s", async (guard) => expect(await verdictWith(guard)).toBe("proven"));
});

describe("a guard that is shown neither way leaves the verdict unproven", () => {
  test.each([
    // These can hold, so `failed` would be false.
    "random() > 0.6 && random() < 0.4",
    "x != x",
    "!(x > 1) && !(x <= 1)",
    'name > "a" && name < "b"',
    "n > 9007199254740992 && n < 9007199254740994 && sqrt(n) > 0",
    "sqrt(x) > 5",
    "n > 0 && (if true { n = 0 true } else { true }) && n == 0",
    // These cannot, so `proven` would be false.
    "n + 1 < n",
    "abs(n) < 0",
    "sqrt(x) < 0",
    "stock.get(a) > 0 && stock[b] < 0 && a == b",
    "stock.has(_id) && stock.len == 0",
    'stock.get(_id) == "many"',
    "order == 1 && order.total > 0",
    // This holds for a Float, and not for an Int.
    "n > 0 && n < 1",
  ])("%s", async (guard) => expect(await verdictWith(guard)).toBe("unproven"));
});

test("verdicts on random comparisons agree with trying every value", async () => {
  const operand = fc.constantFrom("a", "b", "0", "2");
  const comparison = fc
    .tuple(operand, fc.constantFrom("<", "<=", "==", "!=", ">"), operand)
    .map((parts) => parts.join(" "));
  const { guard } = fc.letrec<{ guard: string }>((tie) => ({
    guard: fc.oneof(
      { maxDepth: 3 },
      comparison,
      tie("guard").map((inner) => `!(${inner})`),
      fc
        .tuple(tie("guard"), fc.constantFrom("&&", "&&", "||"), tie("guard"))
        .map(([l, op, r]) => `(${l}) ${op} (${r})`),
    ),
  }));
  const ints = [-2, -1, 0, 1, 2, 3, 4];
  const seen = new Set<string>();
  const agrees = fc.asyncProperty(guard, async (text) => {
    // On numbers this part of Soma is also JavaScript.
    const holds = new Function("a", "b", `return ${text}`);
    const holdsOn = (values: number[]) => values.some((a) => values.some((b) => holds(a, b)));
    const verdict = await verdictWith(text);
    seen.add(verdict);
    expect(verdict === "proven", text).toBe(holdsOn(ints));
    if (verdict === "failed") expect(holdsOn([...ints, 0.5, 1.5, Number.NaN]), text).toBe(false);
  });
  await fc.assert(agrees, { seed: 3, numRuns: runs(300) });
  expect([...seen]).toEqual(expect.arrayContaining(["proven", "failed"]));
}, 0);

test("a state's name in a guard is that state, unless a caller has a variable of that name", async () => {
  const withParameter = (name: string) =>
    verifyMachines(`cell App {
      state flow { open -> done { guard { _from == done } } }
      on finish(${name}: String) { transition("id", "done") }
    }`);
  expect(findingOf(await withParameter("other"), "deadlock_freedom").verdict).toBe("failed");
  expect(findingOf(await withParameter("done"), "deadlock_freedom").verdict).toBe("proven");
});

test("a later edge between the same states does not make up for a closed guard", async () => {
  const report = await verifyMachines(machine("open -> done { guard { false } }", "* -> done"));
  expect(findingOf(report, "deadlock_freedom").counterexample).toEqual({ path: ["open"] });
});

test("a closed guard beside an open exit is a note, and its edge stays in the graph", async () => {
  const report = await verifyMachines(
    machine("open -> paid { guard { false } }", "open -> void"),
    '[verify]\nnever = ["paid"]',
  );
  expect(report.findings.map(({ property, verdict }) => `${property} ${verdict}`)).toEqual([
    "reachability proven",
    "deadlock_freedom proven",
    "liveness proven",
    "never failed",
    "guard note",
  ]);
});

test("a guard with too many cases to try is given up on", async () => {
  const many = Array.from({ length: 40 }, (_, n) => `x${n} > ${n}`).join(" && ");
  expect(await verdictWith(many)).toBe("proven");
  expect(await verdictWith(`${many} && x0 < 0`)).toBe("unproven");
});
