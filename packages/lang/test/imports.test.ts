import { describe, expect, test } from "vitest";
import { check, findEntry, findPrograms, memoryFiles } from "../src";
import { cases } from "./checks/cases";
import { checked } from "./support";

function loaded(entry: string, files: Record<string, string>) {
  const { program, diagnostics } = check(entry, memoryFiles(files));
  expect(diagnostics).toEqual([]);
  return program.modules.map(({ file }) => file.path);
}

describe("of the files that exist, an import takes", () => {
  test.each([
    ["use x", ["src/x.cell"], ["packages/x/a.cell"]],
    ["use x", [".soma_env/packages/x/a.cell"], ["packages/x/a.cell"]],
    ["use x", ["packages/x/a.cell", "packages/x/b.cell"], ["packages/x/notes.md"]],
    ["use lib::x", ["src/lib/x.cell"], ["lib/x.cell"]],
    ["use lib::x", ["lib/x.cell"], []],
    ["use a.b/c", ["src/a/b/c.cell"], []],
    ['use "../{x}.cell"', ["{x}.cell"], []],
    ['use "a/b"', ["src/a/b.cell"], ["src/a/b/c.cell"]],
    ["use lib", ["src/lib/a.cell", "src/lib/b.cell"], ["src/lib/deep/c.cell"]],
    ["use pkg::x", ["packages/x/a.cell"], ["src/pkg/x.cell"]],
    ["use std::math", [], ["src/std/math.cell"]],
  ])("%s: %j before %j", (use, taken, others) => {
    const files = Object.fromEntries([...others, ...taken.toReversed(), "soma.toml"].map((path) => [path, ""]));
    expect(loaded("src/app.cell", { ...files, "src/app.cell": use })).toEqual(["src/app.cell", ...taken]);
  });
});

test("each file loads once, the entry first and then its imports in order", () => {
  const files = {
    "app.cell": 'use lib::b use c use "./c.cell" cell App { }',
    "lib/b.cell": 'use app use "../d" cell B { }',
    "c.cell": "use c use d cell C { }",
    "d.cell": "cell D { }",
  };
  expect(loaded("app.cell", files)).toEqual(["app.cell", "lib/b.cell", "d.cell", "c.cell"]);
  expect([...checked(files).program.cells.values()].map(({ imported }) => imported)).toEqual([false, true, true, true]);
});

cases(
  [
    "a missing import is not followed by the names it would bring",
    "use gone\ncell A { on f() { Gone.g() } }",
    "import-not-found: use gone",
  ],
  ["an import after a cell", { "app.cell": "cell A { }\nuse b", "b.cell": "" }, "misplaced-use: use"],
  ["a missing entry", { "other.cell": "" }, "file-not-found: "],
  [
    "mistakes come by file, then by position",
    { "app.cell": "use b\ncell A { on f() { one; } }", "b.cell": "cell B { on g() { two } }" },
    "undefined-variable: one",
    "semicolon: ;",
    "undefined-variable: two",
  ],
);

test("a file that cannot be read is a diagnostic", () => {
  const files = memoryFiles({ "app.cell": "use b" });
  const read = (path: string) => (path === "b.cell" ? JSON.parse("not readable") : files.read(path));
  expect(check("app.cell", { ...files, read }).diagnostics.map(({ code }) => code)).toEqual(["file-unreadable"]);
});

test("a folder's programs are its files that no other imports", () => {
  const texts = { "a.cell": "use b", "b.cell": "use a", "c/main.cell": "use part", "c/part.cell": "" };
  const files = memoryFiles({ ...texts, "node_modules/x.cell": "", ".hidden/y.cell": "" });
  expect(findPrograms(".", files)).toEqual(["a.cell", "c/main.cell"]);
  expect([findEntry(".", files), findEntry("c", files)]).toEqual([undefined, "c/main.cell"]);
});

test("a program is still one when it is imported from where its properties do not apply", () => {
  const texts = { "app.cell": "use part", "part.cell": "", "tests/all.cell": 'use "../app"' };
  const programsWith = (manifest: string) => findPrograms(".", memoryFiles({ ...texts, "soma.toml": manifest }));
  expect(programsWith('[verify]\nnever = ["lost"]')).toEqual(["app.cell", "tests/all.cell"]);
  expect(programsWith("")).toEqual(["tests/all.cell"]);
});

test("a soma.toml that changes is read again through the same files", () => {
  const files = memoryFiles({ "app.cell": "" });
  const names = ["a", "b"];
  const changing = { ...files, read: (path: string) => files.read(path) ?? `[package]\nname = "${names[0]}"` };
  expect(check("app.cell", changing).program.manifest.package.name).toBe("a");
  names.shift();
  expect(check("app.cell", changing).program.manifest.package.name).toBe("b");
});
