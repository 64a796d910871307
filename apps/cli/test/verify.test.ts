import { describe, expect, test } from "vitest";
import { folder, soma } from "./soma";

/** A machine, and a handler that can take each of its edges. */
function cell(name: string, ...edges: string[]) {
  const targets = edges.flatMap((chain) => chain.split(" -> ").slice(1));
  const moves = targets.map((to) => `if to == "${to}" { transition(id, "${to}") }`).join(" ");
  return `cell ${name} {\n  state flow {\n    ${edges.join("\n    ")}\n  }\n  on move(id: String, to: String) { ${moves} }\n}\n`;
}
const ORDERS = cell("Orders", "open -> paid -> shipped", "open -> cancelled");
const TICKETS = cell("Tickets", "new -> closed");
const lastLine = (text: string) => text.trimEnd().split("\n").at(-1);

test("a project whose properties hold passes", () => {
  const root = folder({ "app.cell": ORDERS, "soma.toml": '[verify.before.shipped]\nrequires = ["paid"]' });
  expect(soma(root, ["verify", "--strict"])).toEqual({
    status: 0,
    stdout:
      "Orders (app.cell)\n  ✓ 6 proven: reachability, deadlock freedom, liveness, precedence, refinement, termination\n\nVERIFY OK\n",
    stderr: "",
  });
  expect(soma(root, ["verify", "--verbose"]).stdout).toContain(
    "✓ precedence: every path to `shipped` passes through `paid`",
  );
});

test("a broken property fails with its counterexample, in text and in JSON", () => {
  const root = folder({ "app.cell": ORDERS, "soma.toml": '\uFEFF[verify]\r\neventually = ["shipped"]\r\n' });
  const text = soma(root, ["verify"]);
  expect(text.stdout).toContain("counterexample: open → cancelled\n      at app.cell:4:5");
  expect([text.status, lastLine(text.stdout)]).toEqual([1, "VERIFY FAILED — 1 failed, 5 proven"]);
  const json = soma(root, ["verify", "--json"]);
  const { findings, ...rest } = JSON.parse(json.stdout);
  expect([json.status, rest, findings.length]).toEqual([1, { ok: false }, 6]);
  expect(findings[3]).toEqual({
    property: "eventually",
    verdict: "failed",
    cell: "Orders",
    subject: "flow",
    message: "a path ends in `cancelled` without reaching `shipped`",
    location: { file: "app.cell", line: 4, column: 5 },
    counterexample: { path: ["open", "cancelled"] },
  });
});

test("--strict fails on what is unproven", () => {
  const root = folder({ "main.cell": cell("Pump", "boot -> idle -> busy -> idle") });
  expect(soma(root, ["verify"]).status).toBe(0);
  const { status, stdout } = soma(root, ["verify", "--strict"]);
  expect([status, lastLine(stdout)]).toEqual([1, "VERIFY FAILED — 1 unproven, 4 proven"]);
});

test("a rule that is not proven fails the command unless --no-solver is given", () => {
  const root = folder({
    "app.cell": "cell Bank { memory { money: Map<String, Int> } prove { kept: money.len > 0 } }",
  });
  expect(soma(root, ["verify"]).status).toBe(1);
  expect(soma(root, ["verify", "--no-solver"])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("⚠ rule: `kept`"),
  });
});

test.each([
  [{ "app.cell": "cell App { on run() { return nobody } }" }, "undefined-variable"],
  [{ "app.cell": ORDERS, "soma.toml": "[verify]\nnevr = []" }, "manifest-unknown-key"],
  [{ "app.cell": ORDERS, "soma.toml": '[verify]\nnever = ["shiped"]' }, "verify-unknown-state"],
])("an error fails the command, which still prints JSON: %#", (files, code) => {
  const root = folder(files);
  const text = soma(root, ["verify"]);
  expect(text).toMatchObject({ status: 1, stderr: expect.stringContaining(`error[${code}]`) });
  expect(lastLine(text.stdout)).toMatch(/^VERIFY FAILED — 1 error/);
  const json = soma(root, ["verify", "--json"]);
  expect([json.status, JSON.parse(json.stdout)]).toMatchObject([1, { ok: false, diagnostics: [{ code }] }]);
});

test("no program is exit 3, a missing file 1, and a usage error 2", () => {
  const root = folder();
  expect(soma(root, ["verify"])).toMatchObject({ status: 3, stdout: "verify: not evaluated (no .cell program)\n" });
  expect(JSON.parse(soma(root, ["verify", "--json"]).stdout)).toEqual({ ok: false, findings: [] });
  expect(soma(root, ["verify", "gone.cell"]).status).toBe(1);
  expect(soma(root, ["verify", "--strct"]).status).toBe(2);
});

test("a property that would be dropped is warned of", () => {
  const misplaced = folder({ "app.cell": ORDERS, "soma.toml": 'never = ["paid"]\n[verify]' });
  expect(soma(misplaced, ["verify"]).stderr).toContain("the key `never` has no effect");
  const idle = folder({ "src/app.cell": ORDERS, "soma.toml": '[verify]\nnever = ["paid"]' });
  expect(soma(idle, ["verify"]).stderr).toContain("applies to no program");
});

describe("several programs with one soma.toml", () => {
  const project = (manifest: string, more = {}) =>
    folder({ "orders.cell": ORDERS, "tickets.cell": TICKETS, "soma.toml": manifest, ...more });
  const MANIFEST = '[verify]\ncells = ["Tickets"]\neventually = ["closed"]';

  test("one of them is not blamed for the names of another", () => {
    const { status, stdout } = soma(project(MANIFEST), ["verify", "orders.cell", "--strict"]);
    expect(status).toBe(0);
    expect(stdout).toContain("Tickets (tickets.cell)\n  · eventually: not checked here");
  });

  test("the folder gives each property its verdict, once", () => {
    const { findings } = JSON.parse(soma(project(MANIFEST), ["verify", ".", "--json"]).stdout);
    const stated = findings.filter(({ property }: { property: string }) => property === "eventually");
    expect(stated).toMatchObject([{ verdict: "proven", cell: "Tickets" }]);
  });

  test.each(["orders.cell", "."])("a typo is one error with its line, for %s", (path) => {
    const { status, stderr } = soma(project('[verify]\n\nnever = ["clsoed"]'), ["verify", path]);
    expect([status, stderr.match(/soma\.toml:\d+|Did you mean `\w+`/g)]).toEqual([
      1,
      ["soma.toml:3", "Did you mean `closed`"],
    ]);
  });

  test("a broken one does not keep the others from being verified", () => {
    const { status, stdout } = soma(project("", { "bad.cell": "cell Bad { on run() { nobody } }" }), ["verify"]);
    expect([status, lastLine(stdout)]).toEqual([1, "VERIFY FAILED — 1 error, 10 proven"]);
  });

  test("with no argument, only the entry is verified", () => {
    const { stdout } = soma(project('[package]\nentry = "tickets.cell"'), ["verify"]);
    expect(stdout.match(/^\w+ \(.*\)$/gm)).toEqual(["Tickets (tickets.cell)"]);
  });
});

describe("the solver", () => {
  const counter = (step: string) => `cell Counter {
    memory { counts: Map<String, Int> [persistent] }
    prove { natural: forall id: (counts[id] ?? 0) >= 0 }
    on add(id: String, n: Int) { counts[id] = (counts[id] ?? 0) + ${step} }
  }`;

  /** Z3 lives in a worker thread, so without those it cannot load. */
  const withoutWorkers = (source: string) => {
    const stub = 'require("node:worker_threads").Worker = class { constructor() { throw new Error("no workers"); } };';
    const root = folder({ "app.cell": source, "stub.cjs": stub });
    return soma(root, ["verify", "--strict"], { env: { NODE_OPTIONS: "--require ./stub.cjs" } });
  };

  test("gives a counterexample as JSON", () => {
    const { status, stdout, stderr } = soma(folder({ "app.cell": counter("n") }), ["verify", "--json"]);
    expect([status, stderr]).toEqual([1, ""]);
    expect(JSON.parse(stdout).findings.at(-1)).toMatchObject({
      property: "rule",
      verdict: "failed",
      subject: "natural",
      counterexample: { calls: [{ handler: "Counter.add", args: ["a", -1] }] },
    });
  });

  test("that cannot load leaves a rule unproven, and is not missed by a program with no work for it", () => {
    expect(withoutWorkers(counter("abs(n)"))).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("the solver failed (no workers)"),
    });
    expect(withoutWorkers(ORDERS)).toMatchObject({ status: 0, stderr: "" });
  });
});
