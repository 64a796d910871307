import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folder, SOMA, soma } from "./soma";

const BANK = `cell Bank {
  memory { balances: Map<String, Int> [persistent]  invariant balances >= 0 }
  state account { new -> open }
  on add(who: String, amount: Int) {
    print("adding")
    balances.set("calls", next_id())
    balances.set(who, (balances.get(who) ?? 0) + amount)
    return balances
  }
  on hang() {
    add("ana", 100)
    transition("ana", open)
    for i in range(0, 3000) { balances.set("{i}" + pad_left("", 2000, "x"), i) }
    print("written")
    while true { }
  }
  on _audit() { [len(balances), get_status("ana")] }
}
cell Shop { on add(word: String) { word } }`;

const ok = (stdout: string) => ({ status: 0, stdout, stderr: "" });
const failed = (text: string) => ({ status: 1, stdout: "", stderr: expect.stringContaining(text) });

test("data stays with the project, a failed handler stores nothing, and --fresh erases", () => {
  const root = folder({ "bank/app.cell": BANK });
  const run = (...words: string[]) => soma(join(root, "bank"), ["run", ...words]);
  expect(soma(root, ["run", "bank/app.cell", "add", "ana", "5"])).toEqual(ok('adding\n{"ana": 5, "calls": 1}\n'));
  expect(existsSync(join(root, ".soma_data"))).toBe(false);
  expect(run("add", "ana", "-6")).toEqual({
    status: 1,
    stdout: "adding\n",
    stderr: expect.stringMatching(/^error\[invariant\]: memory invariant violated.*\n {2}--> app.cell:7:5\n$/),
  });
  expect(run("--fresh", "add", "ana", "five")).toEqual(failed("parameter 'amount' expects Int"));
  expect(soma(root, ["run", "bank", "add", "ana", "-1"]).stdout).toContain('{"ana": 4, "calls": 2}');
  expect(run("app.cell", "--fresh", "add", "bo", "1").stdout).toContain('{"bo": 1, "calls": 1}');
});

test("a process killed in the middle of a handler leaves nothing behind", async () => {
  const root = folder({ "app.cell": BANK });
  soma(root, ["run", "add", "ana", "5"]);
  const child = spawn(process.execPath, [SOMA, "run", "hang"], { cwd: root, stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  let printed = "";
  child.stdout.on("data", (text) => {
    printed += text;
    if (printed.includes("written")) child.kill("SIGKILL");
  });
  expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
  expect(soma(root, ["run", "_audit"])).toEqual(ok('[2, "new"]\n'));
  expect(soma(root, ["run", "add", "ana", "1"]).stdout).toContain('{"ana": 6, "calls": 2}');
});

test.each([
  ["a qualified name, and a flag after it as an argument", BANK, ["Shop.add", "--fresh"], ok("--fresh\n")],
  ["--signal", BANK, ["--signal", "Shop.add", "add"], ok("add\n")],
  ["main", "cell A { on run() { 1 } on main(n: Int) { n } }", ["app.cell", "-7"], ok("-7\n")],
  ["the only public one, with no output for ()", "cell A { on go() { () } on _b() { 1 } }", [], ok("")],
  ["none among several", BANK, [], failed("Public handlers: add, hang, Shop.add")],
  ["none for a misspelt name", BANK, ["hagn"], failed("Did you mean 'hang'?")],
  ["none with too few arguments", BANK, ["add", "ana"], failed("add(who: String, amount: Int)")],
  ["none of a program with errors", "cell A { on run() { print(1) nobody } }", [], failed("undefined-variable")],
])("the handler: %s", (_, program, words, expected) => {
  expect(soma(folder({ "app.cell": program }), ["run", ...words])).toEqual(expected);
});

test("each word becomes its parameter's type", () => {
  const rows = [
    ["Int", "123456789012345678901", "123456789012345678901"],
    ["Int", "3.0", "3"],
    ["Float", "2", "2.0"],
    ["Bool", "true", "true"],
    ["String", "007", '"007"'],
    ["List<Float>", "[1, 2.5]", "[1.0, 2.5]"],
    ["Map", " ", "{}"],
    ["Pin", '{"x": 1}', '{"_type": "Pin", "_variant": "Pin", "x": 1}'],
    ["Any", "1.50", "1.5"],
    ["Any", "NaN", '"NaN"'],
  ] as const;
  const root = folder({
    "app.cell": `cell type Pin { variants { Pin { x: Int } } }
      cell A {
        on all(${rows.map(([type], i) => `p${i}: ${type}`)}, rest: Map) { [${rows.map((_, i) => `p${i}`)}, rest, 1.0 / 0] }
        on one(n: Int, f: Float, xs: List<List<Int>>, m: Map) { n }
      }`,
  });
  const shown = `[${rows.map((row) => row[2]).join(", ")}, {}, null]\n`;
  expect(soma(root, ["run", "all", ...rows.map((row) => row[1])])).toEqual(ok(shown));
  expect(soma(root, ["run", "one", "1.5", "1", "[]"])).toEqual(failed("'n' expects Int"));
  expect(soma(root, ["run", "one", "1", "inf", "[]"])).toEqual(failed("'f' expects Float"));
  expect(soma(root, ["run", "one", "1", "1", '[["a"]]'])).toEqual(failed("'xs'"));
  expect(soma(root, ["run", "one", "1", "1", "[]", '{"a": {"_type": "Pin"}}'])).toEqual(failed("'m'"));
});

test("request gets the decoded path and the query", () => {
  const root = folder({
    "app.cell": "cell A { on request(m: String, path: String, b: String, q: Map) { [path, q] } }",
  });
  expect(soma(root, ["run", "request", "GET", "/a%20b?x=1&y=%C3%A9", ""])).toEqual(
    ok('["/a b", {"x": "1", "y": "é"}]\n'),
  );
});

test("with --json, standard output is one JSON value whatever happens", () => {
  const root = folder({ "app.cell": BANK, "broken.cell": "cell A { on run() { nobody } }" });
  const run = (...words: string[]) => {
    const { status, stdout } = soma(root, ["run", "--json", ...words]);
    return { status, ...JSON.parse(stdout) };
  };
  expect(run("add", "ana", "1")).toEqual({ status: 0, ok: true, result: { ana: 1, calls: 1 } });
  expect(run("add", "ana", "-2")).toMatchObject({ status: 1, error: { kind: "invariant", location: { line: 7 } } });
  expect(run("broken.cell")).toMatchObject({ status: 1, ok: false });
});

test.each([
  ["a file that is no database", { ".soma_data/soma.db": "not a database, but long enough to be read as one" }],
  ["a file in the folder's place", { ".soma_data": "" }],
])("%s is an error with no stack trace", (_, files) => {
  const { status, stderr } = soma(folder({ "app.cell": BANK, ...files }), ["run", "_audit"]);
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(/^error.*\.soma_data/) });
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("git leaves the stored data out, whatever the project's own .gitignore says", () => {
  const root = folder({ "app.cell": "cell A { memory { n: List [persistent] } on run() { n.push(1) } }" });
  expect(soma(root, ["run"]).status).toBe(0);
  const git = (...args: string[]) => execFileSync("git", args, { cwd: root, encoding: "utf8" });
  git("init", "--quiet");
  expect([existsSync(join(root, ".soma_data/soma.db")), git("status", "--short")]).toEqual([true, "?? app.cell\n"]);
});
