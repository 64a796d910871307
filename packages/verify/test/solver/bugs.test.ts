/** Bugs that move money. Each is found as a replayed run, and its repair is proven. */
import { expect, test } from "vitest";
import { renderReport } from "../../src";
import { app, expectFailed, expectProven, failuresOfTest, solve } from "./support";

const CONSERVED = "prove { r: sum(balances.values) == old(sum(balances.values)) except [deposit] }";
const DEPOSIT = "on deposit(to: String, n: Int) { require n > 0 else invalid\n _add(to, n) }";
const ADD = "on _add(id: String, n: Int) { balances.set(id, (balances.get(id) ?? 0) + n) }";

const bank = (...sections: string[]) =>
  app(
    ["balances: Map<String, Int>", "invariant balances >= 0 && balances <= 1000"],
    CONSERVED,
    DEPOSIT,
    ADD,
    ...sections,
  );

const transfer = (body: string) => bank(`on transfer(from: String, to: String, n: Int) {\n${body}\n}`);

const refunds = (limit: string) =>
  app(
    ["totals: Map<String, Int>", "refunded: Map<String, Int>"],
    "prove { r: forall id: (refunded.get(id) ?? 0) <= (totals.get(id) ?? 0) }",
    "on place(id: String, total: Int) { require total > 0 && !totals.has(id) else invalid\n totals.set(id, total) }",
    `on refund(id: String, n: Int) {
      let sofar = refunded.get(id) ?? 0
      require n > 0 && ${limit} <= totals.get(id) else invalid
      refunded.set(id, sofar + n)
    }`,
  );

const orders = (cancel: string) =>
  `cell Orders {
  state order { new -> held -> cancelled }
  prove { r: forall id: (get_status(id) == "held") == Stock.taken.has(id) }
  on hold(id: String) { transition(id, "held")\n Stock.take(id) }
  on cancel(id: String) { transition(id, "cancelled")\n ${cancel} }
}
cell Stock {
  memory { taken: Map<String, Int> [persistent] }
  on take(id: String) { require Orders.is_held(id) else not_held\n taken.set(id, 1) }
  on _release(id: String) { taken.delete(id) }
}`.replace("  on hold", '  on is_held(id: String) { get_status(id) == "held" }\n  on hold');

const router = (bonus: string) =>
  bank(`on request(method: String, path: String, body: String) {
    let data = from_json(body)
    return match path {
      "/deposit" -> deposit(data.to, data.n)
      "/bonus/" + id if method == "POST" -> ${bonus}
      _ -> "not found"
    }
  }`);

const agent = (tool: string) =>
  bank(
    'face { tool _tip(from: String, to: String) "Pays a tip" }',
    `on _tip(from: String, to: String) { ${tool} }`,
    "on advise(question: String) { think(question) }",
  ).replace("cell App", "cell agent App");

interface Bug {
  readonly broken: string;
  readonly repaired: string;
  readonly steps: RegExp[];
  readonly isTestable?: false;
}

const BUGS: Record<string, Bug> = {
  "a transfer that reads both balances first": {
    broken: transfer(`let a = balances.get(from) ?? 0\n let b = balances.get(to) ?? 0
      require n > 0 else invalid\n balances.set(from, a - n)\n balances.set(to, b + n)`),
    repaired: transfer("require n > 0 else invalid\n _add(from, -n)\n _add(to, n)"),
    steps: [/^App.deposit\("a", 1\)$/, /^App.transfer\("a", "a", 1\)$/],
  },
  "a negative amount": {
    ...Object.fromEntries(
      Object.entries({ broken: "", repaired: "n > 0 &&" }).map(([name, guard]) => [
        name,
        app(
          ["balances: Map<String, Int>"],
          "prove { r: forall id: (balances.get(id) ?? 0) >= 0 }",
          DEPOSIT,
          ADD,
          `on pay(from: String, to: String, n: Int) {
            require ${guard} n <= (balances.get(from) ?? 0) else short\n _add(from, -n)\n _add(to, n)
          }`,
        ),
      ]),
    ),
    steps: [/^App.pay\("a", "b", -1\)$/],
  } as Bug,
  "a fee that is debited and never credited": {
    broken: transfer("require n > 0 else invalid\n let fee = idiv(n, 100)\n _add(from, -n - fee)\n _add(to, n)"),
    repaired: transfer('let fee = idiv(n, 100)\n _add(from, -n - fee)\n _add(to, n)\n _add("house", fee)'),
    steps: [/deposit/, /transfer/],
  },
  "a credit whose failure is swallowed": {
    broken: transfer("require n > 0 else invalid\n _add(from, -n)\n let credit = try { _add(to, n) }"),
    repaired: transfer("_add(from, -n)\n let credit = try { _add(to, n) }\n if credit.error != () { _add(from, n) }"),
    steps: [/deposit/, /deposit/, /transfer/],
  },
  "two partial refunds": {
    broken: refunds("n"),
    repaired: refunds("sofar + n"),
    steps: [/^App.place\("a", 1\)$/, /^App.refund\("a", 1\)$/, /^App.refund\("a", 1\)$/],
  },
  "a cancel that leaves the other cell's stock taken": {
    broken: orders(""),
    repaired: orders("Stock._release(id)"),
    steps: [/^Orders.hold\("a"\)$/, /^Orders.cancel\("a"\)$/],
  },
  "a task that debits, thinks, then credits": {
    broken: bank('on pay(from: String, to: String, n: Int) [task] { _add(from, -n)\n think("ok?")\n _add(to, n) }'),
    repaired: bank('on pay(from: String, to: String, n: Int) [task] { think("ok?")\n _add(from, -n)\n _add(to, n) }'),
    steps: [/^App.pay\("a", "b", -1\)/],
  },
  "a task that writes what it read before it thought": {
    broken: bank('on touch(id: String) [task] { let n = balances.get(id) ?? 0\n think("ok?")\n balances.set(id, n) }'),
    repaired: bank(
      'on touch(id: String) [task] { think("ok?")\n let n = balances.get(id) ?? 0\n balances.set(id, n) }',
    ),
    steps: [/^App.touch\("a"\), where App.deposit\("a", 1\) runs while it waits/],
    isTestable: false,
  },
  "a route beside those that call excepted handlers": {
    broken: router("_add(id, 5)"),
    repaired: router("deposit(id, 5)"),
    steps: [/^App.request\("POST", "\/bonus\/\w", /],
  },
  "a tick": {
    broken: bank("every 1d { for id in balances.keys { _add(id, 1) } }"),
    repaired: bank('every 1d { for id in balances.keys { _add(id, 1)\n _add("house", -1) } }'),
    steps: [/deposit/, /^App: every 1d/],
    isTestable: false,
  },
  "a tool": {
    broken: agent("_add(to, 1)"),
    repaired: agent("_add(to, 1)\n _add(from, -1)"),
    steps: [/^App.advise\("a"\), where the model calls _tip\(/],
    isTestable: false,
  },
  "a delete": {
    broken: bank("on close(id: String) { balances.delete(id) }"),
    repaired: bank("on close(id: String) { require balances.get(id) == 0 else not_empty\n balances.delete(id) }"),
    steps: [/^App.deposit\("a", 1\)$/, /^App.close\("a"\)$/],
  },
};

test.each(Object.entries(BUGS))("%s", async (_, { broken, repaired, steps, isTestable = true }) => {
  const counterexample = await expectFailed(broken);
  expect(counterexample.steps).toEqual(steps.map((step) => expect.stringMatching(step)));
  expect(counterexample.test !== undefined).toBe(isTestable);
  await expectProven(repaired);
  if (isTestable) expect(await failuresOfTest(repaired, counterexample)).toEqual([]);
});

test("the report gives the run, a test, and what a proof assumed", async () => {
  const { broken, repaired } = BUGS["a transfer that reads both balances first"];
  const reports = [];
  for (const source of [broken, repaired]) {
    const report = await solve(source);
    reports.push(renderReport({ ...report, findings: report.findings.filter(({ property }) => property === "rule") }));
  }
  await expect(reports.join("\n")).toMatchFileSnapshot("../reports/solver.txt");
});
