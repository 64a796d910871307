import { RE2JS } from "re2js";
import { describe, expect, it } from "vitest";
import { parseDelta } from "../src";
import { check, concern, matches, numbered, SKIP } from "./fixtures";

describe("paths and changes", () => {
  it("match by glob, dot files and line breaks included, and by kind of change", async () => {
    const whens = {
      paths: { paths: ["src/**", "*.md"], exclude: "**/*.gen.js" },
      change: { change: ["deleted", "modified"] },
      either: [{ paths: "none" }, { paths: "lib/*" }],
    };
    const added = { "src/.hidden/a.js": "1", "src/b.gen.js": "2", "src/new\nline.js": "3", "lib/x.md": "4" };
    expect(await matches(whens, { "a.md": "a", gone: "g" }, { ...added, "a.md": "b", gone: null })).toEqual({
      paths: ["a.md modified", "src/.hidden/a.js added", "src/new\nline.js added"],
      change: ["a.md modified", "gone deleted"],
      either: ["lib/x.md added"],
    });
  });

  it("hold unless another file of the changeset matches", async () => {
    const whens = { schema: { paths: "schema.sql", unless_changed: "migrations/**" } };
    expect(await matches(whens, {}, { "schema.sql": "a" })).toEqual({ schema: ["schema.sql added"] });
    expect(await matches(whens, {}, { "schema.sql": "a", "migrations/1.sql": "b" })).toEqual({});
  });

  it("see a file that becomes a symlink as deleted", async () => {
    const whens = { gone: { change: "deleted" }, lines: { removed: "it" } };
    expect(await matches(whens, { a: "it()\n" }, { a: { symlink: "b" } })).toEqual({
      gone: ["a deleted"],
      lines: ["a:1 it()"],
    });
  });
});

describe("renames", () => {
  const KINDS = { added: { change: "added" }, deleted: { change: "deleted" }, renamed: { change: "renamed" } };

  it("pair identical files, and files that share at least half their lines", async () => {
    const base = { same: "\0binary", half: numbered(4, "h"), less: numbered(5, "l") };
    const change = { same2: "\0binary", half2: `${numbered(2, "h")}x\ny\n`, less2: `${numbered(2, "l")}x\ny\nz\n` };
    expect(await matches(KINDS, base, { ...change, same: null, half: null, less: null })).toEqual({
      added: ["less2 added"],
      deleted: ["less deleted"],
      renamed: ["half2 renamed from half", "same2 renamed from same"],
    });
  });

  it("take the best match first, and settle ties by path", async () => {
    const base = { a: `${numbered(8)}a\na\n`, b: `${numbered(9)}b\n`, t1: "t\nu\n1\n", t2: "t\nu\n2\n" };
    const change = { a: null, b: null, t1: null, t2: null, c: numbered(10), t3: "t\nu\n3\n" };
    expect((await matches(KINDS, base, change)).renamed).toEqual(["c renamed from b", "t3 renamed from t1"]);
  });

  it("show only the edited lines, unless the file crosses the trigger's scope", async () => {
    const whens = {
      within: { removed: "line" },
      left: { paths: "test/**", change: "deleted", removed: "line 1" },
      entered: { paths: "attic/**", change: "added" },
    };
    expect(await matches(whens, { "test/a": numbered(3) }, { "test/a": null, "attic/a": numbered(2) })).toEqual({
      within: ["test/a:3 line 3"],
      left: ["test/a:1 line 1"],
      entered: ["attic/a added"],
    });
  });
});

describe("lines", () => {
  it("match without their ending or a BOM, as UTF-8, and all keys hold for one file", async () => {
    const whens = {
      anchored: { added: ["^caf.$", "(?i)^END$"] },
      both: { added: "new", removed: "old" },
      split: { added: "café", removed: "old" },
    };
    const change = { a: "\uFEFFcafé\r\nend", b: `${numbered(20)}new\n` };
    expect(
      await matches(whens, { b: `${numbered(10)}old\n${numbered(20).slice(numbered(10).length)}` }, change),
    ).toEqual({
      anchored: ["a:1 café", "a:2 end"],
      both: ["b:11 old", "b:21 new"],
    });
  });

  it("are the multiset difference past 2,000 edits", async () => {
    const shuffled = numbered(3000).trimEnd().split("\n").reverse().join("\n");
    const whens = { added: { added: "." }, removed: { removed: "." } };
    expect(await matches(whens, { a: `${numbered(3000)}lost\n` }, { a: `${shuffled}\nline 7\n` })).toEqual({
      added: ["a:3001 line 7"],
      removed: ["a:3001 lost"],
    });
  });

  it("match exactly where RE2 does, whatever literals the expression has", async () => {
    const patterns =
      String.raw`a.b \.\* ab|\d (ab)?c (ab|c*)d (?i)AB x{0}y é😀 \Q(a|\E (a|b)(cd|e) (ab)+\\ \t- ^$`.split(" ");
    const lines = ["a-b", ".*", "7", "c", "d", "aB", "y", "é😀", "é", "(a|", "be", "abab\\", "\t-", ""];
    const whens = Object.fromEntries(patterns.map((added, index) => [`p${index}`, { added }]));
    const expected = patterns.map((pattern, index) => [
      `p${index}`,
      lines.flatMap((line, at) => (RE2JS.compile(pattern).test(line) ? `a:${at + 1} ${line}` : [])),
    ]);
    expect(await matches(whens, {}, { a: `${lines.join("\n")}\n` })).toEqual(Object.fromEntries(expected));
  });

  it("are reported up to 10,000 for a key in a file", async () => {
    const found = await matches({ all: { added: "line" } }, {}, { a: numbered(10_001), b: "line\n" });
    expect(found.all.slice(9999)).toEqual(["a:10000 line 10000", "b:1 line"]);
  });

  it("take linear time on an expression that backtracks elsewhere, and cut long text", async () => {
    const found = await matches(
      { evil: { added: "^(a+)+$" } },
      {},
      { a: `${"a".repeat(50_000)}b\n${"a".repeat(400)}\n` },
    );
    expect(found).toEqual({ evil: [`a:2 ${"a".repeat(300)}…`] });
  });

  it("are still read when a file gains a NUL as it is moved", async () => {
    const change = { a: null, b: `${numbered(4)}it.skip()//\0\n` };
    expect(await matches({ skip: { added: "skip" } }, { a: numbered(4) }, change)).toEqual({
      skip: ["b:5 it.skip()//\0"],
    });
  });

  it("are still read when a file is saved again as UTF-16", async () => {
    const little = Buffer.from("\uFEFFit.skip(1)\r\nit.skip(2)\r\n", "utf16le");
    const whens = { line: { added: "^it\\.skip\\(\\d\\)$" }, code: { code: "it.skip(2)" } };
    const change = { "be.js": Buffer.from(little).swap16(), "le.js": little };
    expect(await matches(whens, { "be.js": "it(1)\n", "le.js": "it(2)\n" }, change)).toEqual({
      line: ["be.js:1 it.skip(1)", "be.js:2 it.skip(2)", "le.js:1 it.skip(1)", "le.js:2 it.skip(2)"],
      code: ["be.js:2 it.skip(2)", "le.js:2 it.skip(2)"],
    });
  });

  it("fire for a text file that moves to Git LFS, while one that was always there is listed", async () => {
    const pointer = (digit) => `version https://git-lfs.github.com/spec/v1\noid sha256:${digit.repeat(64)}\nsize 9\n`;
    const base = { "docs/concerns/skip.md": concern(), moved: "it()\n", kept: pointer("1"), back: pointer("2") };
    const report = await check(base, { moved: pointer("3"), kept: pointer("4"), back: "it.skip()\n" });
    expect(report.fired[0].matches.map(({ text }) => text)).toEqual([
      "it.skip()",
      "moved to Git LFS, and can no longer be scanned",
    ]);
    expect(report.unscanned).toEqual([{ path: "kept", reason: "Git LFS" }]);
  });

  it("fire for a text file that outgrows the limit, while one that was never readable is listed", async () => {
    const big = "x".repeat(16 * 1024 * 1024 + 1);
    const report = await check({ [SKIP]: concern(), grown: "small\n" }, { grown: big, born: big, full: big.slice(1) });
    expect(report.fired[0].matches).toMatchObject([
      { path: "grown", text: expect.stringContaining("grew past 16 MiB") },
    ]);
    expect(report.unscanned).toEqual([{ path: "born", reason: "oversized" }]);
  });

  it("list nothing as unscanned that no line trigger would have read", async () => {
    const base = { [SKIP]: concern({ when: [{ paths: "a.png" }, { paths: "src/**", added: "x" }] }) };
    expect(await check(base, { "a.png": "\0" })).toMatchObject({ red: true, unscanned: [] });
  });
});

describe("code patterns", () => {
  it("match syntax that overlaps an added line, and not comments or untouched code", async () => {
    const before = "eval(old);\nrun(\n  1,\n);\n";
    const change = {
      "a.ts": "eval(old);\nrun(\n  2,\n);\n// eval(no)\n",
      "b.tsx": "<p>{eval(b)}</p>;\n",
      "c.txt": "eval(c)",
    };
    expect(await matches({ code: { code: ["eval($A)", "run($$$)"] } }, { "a.ts": before }, change)).toEqual({
      code: ["a.ts:2 run( 2, )", "b.tsx:1 eval(b)"],
    });
  });

  it("read JavaScript, CSS, HTML and an installed grammar, and past a NUL", async () => {
    const whens = {
      any: { paths: "*.{js,ts}", code: "$A as any" },
      css: { paths: "*.css", code: "a { color: $C; }" },
      html: { paths: "*.html", code: "<marquee>$$$</marquee>" },
      python: { paths: "*.py", code: "print($A)" },
    };
    const change = { "a.js": "x;\n", "a.ts": "//\0\nx as any;\n", "a.css": "a { color: red; }", "a.py": "print(1)\n" };
    expect(await matches(whens, { "a.ts": "y;\n" }, { ...change, "a.html": "<marquee>hi</marquee>" })).toEqual({
      any: ["a.ts:2 x as any"],
      css: ["a.css:1 a { color: red; }"],
      html: ["a.html:1 <marquee>hi</marquee>"],
      python: ["a.py:1 print(1)"],
    });
  });

  it("refuse a language whose grammar is not installed, and a pattern that does not parse", async () => {
    await expect(matches({ go: { code: "panic($A)" } }, {}, { "a.go": "x" })).rejects.toThrow(
      "Install @ast-grep/lang-go",
    );
    await expect(matches({ two: { code: "a; b;" } }, {}, { "a.ts": "x" })).rejects.toThrow(
      "is not one piece of TypeScript",
    );
  });
});

describe("structure", () => {
  const change = (kind, path) => ({ kind, path, line: 2, subject: "Bank.balance", detail: "now allows debt" });
  const delta = (...changes) => ({ schemaVersion: 1, changes });
  const whens = { weak: { paths: "*.cell", structure: ["invariant_weakened", "api_broken"] } };

  it("reads a supplied delta in addition to the source's, which sees both trees", async () => {
    const requests = [];
    const deltaSource = async ({ paths, base, head }) => {
      requests.push([paths, String(await base.read("a.cell")), String(await head.read("a.cell"))]);
      return delta(change("invariant_weakened", "a.cell"), change("slot_removed", "a.cell"));
    };
    const supplied = parseDelta(
      JSON.stringify(delta(change("api_broken", "b.cell"), change("api_broken", "c.js")), null, "\t"),
    );
    const files = { "a.cell": "new", "b.cell": "b", "c.js": "c" };
    expect(
      (await matches({ ...whens, again: whens.weak }, { "a.cell": "old" }, files, { deltaSource, delta: supplied }))
        .weak,
    ).toEqual([
      "a.cell:2 Bank.balance: now allows debt [invariant_weakened]",
      "b.cell:2 Bank.balance: now allows debt [api_broken]",
    ]);
    expect(requests).toEqual([[["a.cell", "b.cell", "c.js"], "old", "new"]]);
  });

  it("is refused with no source of deltas, unless the concern does not gate", async () => {
    await expect(matches(whens, {}, { "a.cell": "x" })).rejects.toThrow("has no structural delta to read");
    const report = await check({}, { [SKIP]: concern({ when: whens.weak }), "a.cell": "x" });
    expect(report.notes).toContainEqual(expect.objectContaining({ kind: "not_evaluated" }));
  });

  it("refuses a malformed delta, and paths that could match no file", () => {
    expect(() => parseDelta('{"schemaVersion": 2, "changes": []}')).toThrow("schemaVersion must be 1, not 2");
    expect(() => parseDelta("{")).toThrow("invalid JSON");
    expect(() => parseDelta("")).toThrow("the top level must be an object");
    expect(() => parseDelta(JSON.stringify(delta(change("x", "./a.cell"))))).toThrow("path must be relative");
  });
});
