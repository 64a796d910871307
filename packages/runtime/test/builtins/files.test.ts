import { mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { evaluate } from "../support";
import { tableWith } from "../table";

let folder: string;

beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), "soma-files-"));
  mkdirSync(join(folder, "notes/a-folder"), { recursive: true });
  const files = {
    "notes/c.txt": "C",
    "notes/b.txt": "\ufeffB é",
    "notes/a.bin": Buffer.from([0xff, 0xfe, 0xfa]),
    "notes/d.txt": "D",
    "page.html": "<p>{name}</p>{other}",
    "clean.csv": 'id,name\n1,"Ana, B"\n2,Zoë\n',
    "saved.csv": '\ufeffid,name\r\n\r\n1,"Ana, B"\r\n  \n2,Zoë',
    "latin1.csv": Buffer.from("name\nZoë\n", "latin1"),
    "lines.txt": "a\r\n\r\nb\rc\nd\r\n",
    "huge.txt": "",
    "main.cell": "cell A { }",
  };
  for (const [path, content] of Object.entries(files)) writeFileSync(join(folder, path), content);
  mkdirSync(join(folder, ".soma_data/deep"), { recursive: true });
  const links = {
    source: "main.cell",
    data: ".soma_data",
    deep: ".soma_data/deep",
    unborn: "new.cell",
    chain: "unborn",
    around: "deep/../db",
    loop: "loop",
    harmless: "fresh.txt",
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(folder, path));
  truncateSync(join(folder, "huge.txt"), 400_000_004);
});

afterAll(() => rmSync(folder, { recursive: true }));

test("the console goes through the host", async () => {
  const written = [];
  const host = { write: (piece: string) => written.push(piece), readInput: () => Buffer.from("\ufefftyped") };
  const result = await evaluate('[print("a", 1.0, ["b"]), print(), write_str("é"), read_stdin()]', { host });
  expect([result, written.join("")]).toEqual(['[null, null, 2, "typed"]', 'a 1.0 ["b"]\n\né']);
});

describe("standard input in another encoding", () => {
  tableWith(() => ({ host: { readInput: () => Buffer.from("a\nZoë", "latin1") } }))`
    try { read_stdin() }.detail ⟶ standard input: line 2 is not UTF-8; save the file with that encoding
  `;
});

describe("files", () => {
  tableWith(() => ({ host: { workingDirectory: folder } }))`
    [write_file("new/deep/out.txt", [1]), read_file("new/deep/out.txt"), read_file("notes/b.txt")] ⟶ [true, "[1]", "B é"]
    read_file("missing.txt") ⟶ {"error": "missing.txt: ENOENT: no such file or directory"}
    [keys(read_file("notes/a.bin")), keys(read_file("notes")), keys(write_file("notes", 1))] ⟶ [["error"], ["error"], ["error"]]
    read_file("huge.txt") ⟶ raises range
    read_file("notes/../page.html") ⟶ raises path
    read_files("..", 1) ⟶ raises path
    write_file("a..b.cell.txt", 1) ⟶ true
    write_file("App.CELL", 1) ⟶ raises path
    write_file("app.cell/.", 1) ⟶ raises path
    write_file("sub/Soma.toml", 1) ⟶ raises path
    write_csv("soma.lock", []) ⟶ raises path
    write_file(".soma_data/soma.db", 1) ⟶ raises path
    [try { write_file("source", 1) }.kind, read_file("source")] ⟶ ["path", "cell A { }"]
    ["data/new/db", "unborn", "chain", "around"] |> map(p => try { write_file(p, 1) }.kind) ⟶ ["path", "path", "path", "path"]
    [".soma_data/soma.db", "data/soma.db-shm"] |> map(p => try { read_file(p) }.kind) ⟶ ["path", "path"]
    [keys(write_file("loop", 1)), write_file("harmless", 1), read_file("fresh.txt")] ⟶ [["error"], true, "1"]
    [load_template("page.html", "name", "<b>"), load("page.html") == include("page.html")] ⟶ ["<p><b></p>{other}", true]
    load_template("missing.html") ⟶ raises type
    read_files("notes", 2) ⟶ [{"path": "notes/b.txt", "content": "B é"}, {"path": "notes/c.txt", "content": "C"}]
    [par_read_files("missing", 5), read_files("notes", 0)] ⟶ [[], []]
    read_csv("clean.csv") ⟶ [{"id": 1, "name": "Ana, B"}, {"id": 2, "name": "Zoë"}]
    read_csv("saved.csv") == read_csv("clean.csv") ⟶ true
    read_csv("latin1.csv") ⟶ {"error": "latin1.csv: line 2 is not UTF-8; save the file with that encoding"}
    let lines = []  for line in read_file("lines.txt") { lines = push(lines, line) }  lines ⟶ ["a", "b\rc", "d"]
    keys(read_csv("missing.csv")) ⟶ ["error"]
    [write_csv("out.csv", [map("n", "7")]), read_csv("out.csv")] ⟶ [true, [{"n": "7"}]]
  `;
});
