import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { folder, SOMA, soma } from "./soma";

const containing = (text: string) => expect.stringContaining(text);

describe("init", () => {
  test("writes a project on which the commands that it suggests work", () => {
    const root = folder({ "desk/.gitignore": "mine\n" });
    const { stdout } = soma(root, ["init", "desk"]);
    expect(stdout).toContain("created desk/app.cell\ncreated desk/soma.toml\ncreated desk/AGENTS.md\n");
    expect(stdout).toContain("kept    desk/.gitignore");
    expect(readFileSync(join(root, "desk/.gitignore"), "utf8")).toBe("mine\n");
    const inDesk = (...args: string[]) => soma(join(root, "desk"), args);
    expect(inDesk("verify")).toMatchObject({ status: 0, stderr: "" });
    expect(inDesk("test")).toMatchObject({ status: 0, stderr: "" });
    expect(inDesk("run", "open", "Printer on fire").stdout).toBe("1\n");
  });

  test("leaves a project alone", () => {
    const root = folder({ "main.cell": "cell Mine { }" });
    expect(soma(root, ["init"])).toEqual({ status: 1, stdout: "", stderr: containing("`main.cell` is already there") });
    expect(readdirSync(root)).toEqual(["main.cell"]);
  });
});

describe("check", () => {
  const files = {
    "a.cell": "use shared\ncell A { on f() { emit nobody() } }",
    "b.cell": "use shared\ncell B { }",
    "shared.cell": "cell S {\n  on g() { return null }\n}",
  };

  test("reports each mistake of a folder once, on standard error", () => {
    const { status, stdout, stderr } = soma(folder(files), ["check"]);
    expect({ status, stdout }).toEqual({ status: 1, stdout: "CHECK FAILED — 1 error, 1 warning\n" });
    expect(stderr).toContain(
      "  --> shared.cell:2:19\n   2 |   on g() { return null }\n     |                   ^^^^\n",
    );
  });

  test("passes with warnings, and gives them as JSON", () => {
    const { status, stdout, stderr } = soma(folder({ ...files, "shared.cell": "" }), ["check", "a.cell", "--json"]);
    const diagnostics = [{ code: "emit-without-listener", location: { file: "a.cell", line: 2, column: 24 } }];
    expect({ status, stderr, ...JSON.parse(stdout) }).toMatchObject({ status: 0, stderr: "", ok: true, diagnostics });
  });
});

describe("several paths", () => {
  const program = (name: string, holds: boolean) => `cell ${name} { } cell test T { rules { assert ${holds} } }`;
  const files = {
    "a.cell": program("A", true),
    "more/b.cell": program("B", false),
    "c.cell": "cell C { on f() { x } }",
  };

  test.each([
    ["check", "CHECK OK — 2 programs"],
    ["test", "TEST FAILED — 1 failed, 1 passed"],
    ["verify", "VERIFY OK"],
  ])("%s takes each program once, and no other", (command, verdict) => {
    expect(soma(folder(files), [command, "a.cell", "more", "./more/b.cell"]).stdout).toContain(`${verdict}\n`);
  });

  test.each(["check", "test", "verify"])("%s fails for the last of them", (command) => {
    expect(soma(folder(files), [command, "a.cell", "c.cell"]).status).toBe(1);
  });
});

describe("test", () => {
  const files = {
    "app.cell": `use lib
      cell A { memory { seen: List [persistent] } on see() { print("seeing") seen.push(1) return len(seen) } }
      cell test First { rules { assert see() == 1
        assert see() == 5
        assert half(0) == 0 } }
      cell test Second { rules { assert see() == 1 } }`,
    "lib.cell": "cell Lib { on half(n: Int) { 2 / n } }\ncell test OfLib { assert half(2) == 1 }",
  };

  test("shows both sides of a failed rule, goes on, and stores nothing", () => {
    const root = folder(files);
    const { status, stdout } = soma(root, ["test", "app.cell"]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/✗ assert see\(\) == 5\n +app.cell:4:9: .*\n +left: {2}2\n +right: 5\n/);
    expect(stdout).toContain(
      "raised at lib.cell:1:30\n✓ Second app.cell: 1 of 1 passed\nTEST FAILED — 2 failed, 2 passed\n",
    );
    expect(existsSync(join(root, ".soma_data"))).toBe(false);
  });

  test("runs each test cell of a folder once, with a record for each rule", () => {
    const { rules } = JSON.parse(soma(folder(files), ["test", "--json"]).stdout);
    expect(rules).toMatchObject([
      { cell: "First", passed: true },
      { rule: "assert see() == 5", left: "2", right: "5" },
      { raised: { kind: "division_by_zero" } },
      { cell: "Second" },
      { cell: "OfLib", passed: true },
    ]);
  });

  test("names the file that raised, even on the line number of the rule", () => {
    const root = folder({ ...files, "app.cell": "use lib cell test T { assert half(0) == 0 }" });
    expect(soma(root, ["test", "app.cell"]).stdout).toContain("raised at lib.cell:1:30");
  });

  test.each([
    ["no test cell", "cell A { }", { error: { message: containing("no test cell") } }],
    ["a check error", "cell test T { assert nobody }", { diagnostics: [{ code: "undefined-variable" }] }],
  ])("fails on %s, still in JSON", (_, program, expected) => {
    const { status, stdout } = soma(folder({ "app.cell": program }), ["test", "--json"]);
    expect({ status, ...JSON.parse(stdout) }).toMatchObject({ status: 1, ok: false, ...expected });
  });
});

test("explain lists the codes, and shows one on its example", () => {
  const root = folder();
  expect(JSON.parse(soma(root, ["explain", "--json"]).stdout).Names).toContain("undefined-variable");
  expect(soma(root, ["explain", "ternary"]).stdout).toMatch(/^ternary \(error\).*app\.cell:.*error\[ternary\].*fix: /s);
});

test.each([
  [["chek"], 2, "Did you mean check?"],
  [["check", "--jsno"], 2, "unknown option '--jsno'"],
  [["graph", "a.cell", "b.cell"], 2, "too many arguments"],
  [["run", "a.cell", "--frsh"], 2, "unknown option '--frsh'"],
  [["explain", "ternery"], 2, "Did you mean `ternary`?"],
  [["check", "gone.cell"], 1, "file-not-found"],
  [["check", "empty"], 1, "no .cell file in `empty`"],
  [["run"], 1, "Name one, such as `a.cell`"],
  [["test", "bad"], 1, "bad/soma.toml:1:2"],
  [["init", "a.cell/inside"], 1, "cannot start a project"],
])("soma %j exits with %i and says why", (args, status, reason) => {
  const root = folder({
    "a.cell": "",
    "b.cell": "",
    "empty/notes": "",
    "bad/app.cell": "",
    "bad/soma.toml": "[verfy]",
  });
  const result = soma(root, args);
  expect(result).toMatchObject({ status, stderr: containing(reason) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
});

test.each(["init", "check", "verify", "test", "run", "serve", "graph", "diff", "explain"])(
  "%s --help has an example",
  (command) => {
    const stdout = containing(`Examples:\n  soma ${command}`);
    expect(soma(folder(), [command, "--help"])).toEqual({ status: 0, stdout, stderr: "" });
  },
);

test("bytecode that this Node cannot use is ignored", () => {
  const root = folder({ "app.cell": "cell A { }" });
  cpSync(dirname(SOMA), join(root, "dist"), { recursive: true });
  const saved = readdirSync(join(root, "dist")).filter((name) => name.endsWith(".bytecode"));
  expect(saved).not.toEqual([]);
  for (const name of saved) writeFileSync(join(root, "dist", name), "from another version");
  const { stdout } = spawnSync(process.execPath, ["dist/soma.js", "check"], { cwd: root, encoding: "utf8" });
  expect(stdout).toBe("CHECK OK — 1 program\n");
});
