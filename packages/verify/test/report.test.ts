import { expect, test } from "vitest";
import { renderReport } from "../src";
import { cell, machine, verifyMachines, verifyText } from "./support";

const ORDER = machine("initial: open", "open -> paid -> shipped", "open -> cancelled");
const ORDER_PROPERTIES = `[verify]
eventually = ["shipped", "cancelled"]
always = ["open", "paid", "shipped", "cancelled"]
[verify.after.cancelled]
never = ["paid", "shipped"]
[verify.after.paid]
never = ["cancelled"]
eventually = ["shipped"]
[verify.before.shipped]
requires = ["paid"]
requires_all = ["open", "paid"]`;

const CASES = {
  passing: { source: ORDER, manifest: ORDER_PROPERTIES },
  verbose: { source: ORDER, manifest: ORDER_PROPERTIES, verbose: true },
  "broken-properties": {
    source: machine(
      "initial: open",
      "open -> paid -> shipped",
      "paid -> open",
      "open -> shipped",
      "* -> cancelled",
      "cancelled -> refunded",
    ),
    manifest: ORDER_PROPERTIES,
  },
  "broken-structure": {
    source:
      cell("Sound", "open -> closed") +
      cell("Drifting", "boot -> idle -> busy -> idle") +
      cell("Stuck", "initial: open", "final: [paid]", "open -> paid", "open -> held", "lost -> paid") +
      cell("Guarded", "open -> review", "review -> paid { guard { amount > 100 && amount < 10 } }"),
    manifest: "",
  },
  vacuous: {
    source: machine("open -> paid", "refunded -> paid", "* -> void except [paid]"),
    manifest:
      '[verify]\nnever = ["refunded"]\n[verify.after.refunded]\nnever = ["open"]\n[verify.after.void]\nnever = ["void"]',
  },
  rule: {
    source: "cell Bank {\n    memory { money: Map<String, Int> }\n    prove { kept: sum(money.values) >= 0 }\n}\n",
    manifest: "",
  },
  empty: { source: "cell App {\n}\n", manifest: "" },
};

test.each(Object.entries(CASES))("the printed report: %s", async (name, options) => {
  const { source, manifest } = options;
  const printed = renderReport(await verifyMachines(source, manifest), { verbose: "verbose" in options });
  const page = `--- app.cell\n${source}--- soma.toml\n${manifest}\n--- soma verify\n${printed}`;
  await expect(page).toMatchFileSnapshot(`reports/${name}.txt`);
});

test("the printed report on handlers", async () => {
  const source = `cell Orders {
    memory {
        totals: Map<String, Int> [persistent]
        invariant totals >= 0
    }
    state order {
        open -> paid { guard { cents > 0 } }
        open -> void
    }
    on pay(id: String, cents: Int) {
        require cents >= 0 else negative
        totals.set(id, cents)
        transition(id, "paid")
        Stock.hold(id)
    }
    on reset(id: String) { totals.set(id, -1) }
    on wait(n: Int) { while n != 0 { n -= 1 } }
}
cell Stock {
    state item { free -> held }
    on hold(id: String) { transition(id, "held") }
}
`;
  const printed = renderReport(await verifyText(source, "", { solver: false }));
  await expect(`--- app.cell\n${source}--- soma verify\n${printed}`).toMatchFileSnapshot("reports/handlers.txt");
});

test("a long path is shortened unless the report is verbose", async () => {
  const edges = Array.from({ length: 99 }, (_, n) => `s${n} -> s${n + 1}`);
  const report = await verifyMachines(machine(...edges), '[verify]\nnever = ["s99"]');
  expect(renderReport(report)).toContain("s8 → s9 → … 80 more … → s90 → s91");
  expect(renderReport(report, { verbose: true })).toContain("s49 → s50");
});

test("colours are those passed in", async () => {
  const tag = (name: string) => (text: string) => `<${name}>${text}</>`;
  const colours = {
    red: tag("red"),
    green: tag("green"),
    yellow: tag("yellow"),
    bold: tag("bold"),
    dim: tag("dim"),
    cyan: tag("cyan"),
  };
  const printed = renderReport(await verifyMachines(ORDER, '[verify]\nnever = ["paid"]'), { colours });
  expect(printed).toContain("<red>✗</> never");
  expect(printed).toContain("<red>VERIFY FAILED — 1 failed, 3 proven</>");
});
