import { check, memoryFiles } from "@soma/lang";
import { describe, expect, test, vi } from "vitest";
import { mergeReports, type Report, verify } from "../src";
import { cell, findingOf, machine, programOf, verifyMachines } from "./support";

const ORDER = machine("initial: open", "open -> paid -> shipped", "open -> cancelled");
const summary = ({ findings }: Report) => findings.map((f) => `${f.cell} ${f.property} ${f.verdict}`);
const stated = (report: Report) =>
  summary(report).filter((line) => !/reachability|deadlock|liveness|refinement/.test(line));
const errorsOf = ({ errors }: Report) => errors.map(({ message, fix }) => `${message}. ${fix}`);

test("a finding is plain data that points at the edge to change", async () => {
  const report = await verifyMachines(ORDER, '[verify.before.cancelled]\nrequires = ["paid"]');
  expect(findingOf(report, "precedence")).toStrictEqual({
    property: "precedence",
    verdict: "failed",
    cell: "App",
    subject: "cancelled",
    message: "a path reaches `cancelled` without passing through `paid`, which `requires` lists",
    location: { file: "app.cell", line: 5, column: 9 },
    counterexample: { path: ["open", "cancelled"] },
  });
});

test("a program with check errors is refused", async () => {
  const { program } = check("app.cell", memoryFiles({ "app.cell": "cell App { on run() { return nobody } }" }));
  await expect(verify(program)).rejects.toThrow("cannot verify a program that has errors");
});

test("an abort rejects with its reason", async () => {
  await expect(verifyMachines(ORDER, "", { signal: AbortSignal.abort("stale") })).rejects.toBe("stale");
});

test("an unproven finding fails only a strict report", async () => {
  const drifting = machine("boot -> idle -> busy -> idle");
  expect((await verifyMachines(drifting)).ok).toBe(true);
  expect((await verifyMachines(drifting, "", { strict: true })).ok).toBe(false);
});

test.each([
  [{}, false],
  [{ solver: false }, true],
  [{ solver: false, strict: true }, false],
] as const)("a stated rule is unproven, and with %j ok is %s", async (options, ok) => {
  const source = "cell Bank { memory { money: Map<String, Int> } prove { kept: sum(money.values) >= 0 } }";
  const report = await verifyMachines(source, "", options);
  expect(report).toMatchObject({ ok, findings: [{ property: "rule", verdict: "unproven", subject: "kept" }] });
});

test("a variant that no edge mentions is unreachable, and leaves a cycle reactive", async () => {
  const source = "cell type Mode { variants { On Off Broken } } cell App { state pump: Mode { Off -> On -> Off } }";
  expect(summary(await verifyMachines(source))).toEqual([
    "App reachability failed",
    "App deadlock_freedom proven",
    "App liveness proven",
  ]);
  expect((await verifyMachines(source, '[verify]\nnever = ["Broken"]')).ok).toBe(true);
});

test("a small loop further on is preferred to a large one at the start", async () => {
  const report = await verifyMachines(
    machine("a -> b -> c -> d -> a", "b -> b", "d -> end"),
    '[verify]\neventually = ["end"]',
  );
  expect(findingOf(report, "eventually").counterexample).toEqual({ path: ["a", "b"], loopsTo: "b" });
});

describe("which machines a property applies to", () => {
  const TWO = cell("Orders", "open -> paid") + cell("Stock", "open -> held -> sold");

  test("each that declares its subject", async () => {
    const report = await verifyMachines(TWO, '[verify]\neventually = ["sold"]\n[verify.after.open]\nnever = ["paid"]');
    expect(stated(report)).toEqual([
      "Orders after_never failed",
      "Stock eventually proven",
      "Stock after_never proven",
    ]);
  });

  test("only those of `cells`, while the standing checks cover all", async () => {
    const report = await verifyMachines(TWO, '[verify]\ncells = ["Stock"]\nnever = ["open"]');
    expect(stated(report)).toEqual(["Stock never failed"]);
    expect(summary(report)).toContain("Orders liveness proven");
  });

  test("an order between states of two machines is not proven", async () => {
    expect(stated(await verifyMachines(TWO, '[verify.after.paid]\nnever = ["sold"]'))).toEqual([
      "Orders after_never unproven",
    ]);
  });

  test("a state that only an unselected cell has is an error", async () => {
    expect(errorsOf(await verifyMachines(TWO, '[verify]\ncells = ["Stock"]\nnever = ["paid"]'))).toEqual([
      "no machine of `Stock` has a state `paid`. It is a state of `Orders`: add that cell to `cells`, or remove the name.",
    ]);
  });
});

describe("a name that nothing declares", () => {
  test.each([
    '[verify]\nnever = ["shiped"]',
    '[verify]\nalways = ["open", "shiped"]',
    '[verify]\neventually = ["cancelled", "shiped"]',
    "[verify.after.shiped]",
    '[verify.after.cancelled]\nnever = ["shiped"]',
    '[verify.before.shiped]\nrequires = ["paid"]',
    '[verify.before.paid]\nrequires = ["open", "shiped"]',
  ])("fails the report and gets no verdict: %j", async (manifest) => {
    const report = await verifyMachines(ORDER, manifest);
    expect([report.ok, stated(report)]).toEqual([false, []]);
    expect(errorsOf(report)).toEqual([expect.stringContaining("has a state `shiped`. Did you mean `shipped`?")]);
    expect(report.errors[0]?.span.file.path).toBe("soma.toml");
  });

  test("is reported once for a misspelt cell", async () => {
    expect(errorsOf(await verifyMachines(ORDER, '[verify]\ncells = ["Ap"]\neventually = ["paid"]'))).toEqual([
      expect.stringContaining("has a cell `Ap`. Did you mean `App`?"),
    ]);
  });
});

describe("a soma.toml that serves several programs", () => {
  const manifest = '[verify]\ncells = ["Tickets"]\neventually = ["closed"]';
  const tickets = () => programOf(cell("Tickets", "new -> closed"), manifest, "tickets.cell");

  test("gives a note for a property of another program, until that one's verdict joins it", async () => {
    const report = await verifyMachines(ORDER, manifest, { siblings: () => [tickets()] });
    expect([report.ok, stated(report)]).toEqual([true, ["Tickets eventually note"]]);
    expect(stated(mergeReports([report, await verify(tickets())]))).toEqual(["Tickets eventually proven"]);
  });

  test("still catches a typo, once", async () => {
    const report = await verifyMachines(ORDER, '[verify]\nnever = ["clsoed"]', { siblings: () => [tickets()] });
    expect(errorsOf(mergeReports([report, report]))).toEqual([expect.stringContaining("Did you mean `closed`?")]);
  });

  test("does not load the others when every name is at hand", async () => {
    const siblings = vi.fn(() => []);
    await verifyMachines(ORDER, '[verify]\ncells = ["App"]\n[verify.after.cancelled]\nnever = ["paid"]', { siblings });
    expect(siblings).not.toHaveBeenCalled();
  });
});

describe("large machines", () => {
  const chain = (length: number) => Array.from({ length }, (_, n) => `s${n} -> s${n + 1}`).join("\n");

  test("a loop through 30,000 states needs no stack", async () => {
    const report = await verifyMachines(
      machine(chain(30_000), "s30000 -> s1", "s1 -> end"),
      '[verify]\neventually = ["end"]',
    );
    const { path, loopsTo } = findingOf(report, "eventually").counterexample ?? {};
    expect([path?.length, loopsTo]).toEqual([30_001, "s1"]);
  });

  test("20,000 wildcards are not expanded into 400 million edges", async () => {
    const wildcards = Array.from({ length: 20_000 }, (_, n) => `* -> s${n} except [s${n + 1}, end]`).join("\n");
    const report = await verifyMachines(
      machine(chain(20_000), wildcards, "s20000 -> end"),
      '[verify]\neventually = ["end"]',
    );
    expect(findingOf(report, "liveness").verdict).toBe("proven");
    expect(findingOf(report, "eventually").counterexample?.path).toHaveLength(2);
  });
});

test("a state that is like none of a few is answered with all of them", async () => {
  expect(errorsOf(await verifyMachines(ORDER, '[verify]\nnever = ["xxxxxxxx"]'))).toEqual([
    expect.stringContaining("Name `open`, `paid`, `shipped` or `cancelled`, or remove the name."),
  ]);
});

test.each([
  ["on the loop", ["a -> b -> c", "c -> b { guard { len(_id) > 2 } }"], true],
  ["on the way to it", ["a -> b { guard { len(_id) > 2 } }", "b -> c -> b"], false],
])("a loop's failure speaks of a guard only if it is on the loop: %s", async (_, edges, isMentioned) => {
  const report = await verifyMachines(machine(...edges, "c -> done"), '[verify]\neventually = ["done"]');
  expect(findingOf(report, "eventually").message.includes("a guard may end the loop")).toBe(isMentioned);
});
