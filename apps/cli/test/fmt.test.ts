import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, soma } from "./soma";

const UNTIDY = "cell A{on f(){1}}";
const TIDY = "cell A { on f() { 1 } }\n";

test("--check changes nothing and fails until the files are formatted", () => {
  const root = folder({ "a.cell": UNTIDY, "lib/b.cell": TIDY, "node_modules/c.cell": UNTIDY });
  const stdout = "would format a.cell\nFMT FAILED — 2 files, 1 to format\n";
  expect(soma(root, ["fmt", "--check"])).toEqual({ status: 1, stdout, stderr: "" });
  expect(readFileSync(join(root, "a.cell"), "utf8")).toBe(UNTIDY);

  const untouched = statSync(join(root, "lib/b.cell")).ino;
  expect(soma(root, ["fmt", "a.cell", "."]).stdout).toBe("formatted a.cell\nFMT OK — 2 files, 1 changed\n");
  expect(readFileSync(join(root, "a.cell"), "utf8")).toBe(TIDY);
  expect(statSync(join(root, "lib/b.cell")).ino).toBe(untouched);
  expect(soma(root, ["fmt", "--check"]).status).toBe(0);
});

test("a file that does not parse, or is not UTF-8, is left as it is, and the others are formatted", () => {
  const latin1 = Buffer.from("// caf\xe9\ncell B{}", "latin1");
  const root = folder({ "a.cell": "cell A{on f(){1;}}", "b.cell": latin1, "c.cell": UNTIDY });
  const { status, stdout } = soma(root, ["fmt", "--json", ".", "gone.cell"]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    changed: ["c.cell"],
    diagnostics: [{ code: "semicolon" }, { code: "file-not-utf8" }, { code: "file-not-found" }],
  });
  expect(readFileSync(join(root, "a.cell"), "utf8")).toBe("cell A{on f(){1;}}");
  expect(readFileSync(join(root, "b.cell"))).toEqual(latin1);
});

test("a file is replaced whole, and keeps its mode, its link, its byte order mark and its line endings", () => {
  const root = folder({ "real/a.cell": `\uFEFF${UNTIDY}\r\n` });
  const real = join(root, "real/a.cell");
  chmodSync(real, 0o640);
  symlinkSync(real, join(root, "link.cell"));
  const before = statSync(real);
  expect(soma(root, ["fmt", "link.cell"]).status).toBe(0);
  expect(readFileSync(real, "utf8")).toBe(`\uFEFF${TIDY.trim()}\r\n`);
  expect(statSync(real).ino).not.toBe(before.ino);
  expect(statSync(real).mode).toBe(before.mode);
  expect(lstatSync(join(root, "link.cell")).isSymbolicLink()).toBe(true);
  expect(readdirSync(join(root, "real"))).toEqual(["a.cell"]);
});

test("a folder with nothing to format is no silent pass", () => {
  expect(soma(folder(), ["fmt", "--check"])).toMatchObject({ status: 1, stderr: expect.stringContaining("no .cell") });
});
