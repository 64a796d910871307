import { once } from "node:events";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startEditor } from "./editor";

const ORDERS = `cell Orders {
    state order {
        open -> paid -> shipped
        open -> shipped
    }
    on pay(id: String) { transition(id, "paid") }
    on ship(id: String) { transition(id, "shipped") }
}
`;

const SHOP = {
  "app.cell": "use lib::stock\ncell App {\n    on price() { 3 }\n    on run() { worth() }\n}\n",
  "lib/stock.cell": "cell Stock {\n    on worth() { 2 * App.price() }\n}\n",
};

test("it follows unsaved text, broken or not, and exits when told to", async () => {
  const editor = await startEditor({ "app.cell": "cell App { on run(n: Int) { n } }" }, { args: ["--stdio"] });
  expect(editor.greeting.serverInfo?.name).toBe("soma");
  await editor.open("app.cell");
  expect(await editor.problems("app.cell")).toEqual([]);

  await editor.type("app.cell", "{ n }", "{ n + } on other(total: Int) { totl }");
  expect(await editor.problems("app.cell")).toEqual(["unexpected-token: }", "undefined-variable: totl"]);
  expect((await editor.diagnostics("app.cell"))[1]?.message).toContain("Did you mean `total`?");

  await editor.connection.sendRequest("shutdown");
  await editor.connection.sendNotification("exit");
  expect(await once(editor.server, "exit")).toEqual([0, null]);
});

test("it ends when the editor goes away", async () => {
  const { server } = await startEditor();
  server.stdin.end();
  expect(await once(server, "exit")).toEqual([1, null]);
});

test.each([
  ["in a workspace", SHOP, true],
  ["under a soma.toml", { ...SHOP, "soma.toml": "" }, false],
])("an imported file is checked as part of its program, %s", async (_, files, workspace) => {
  const editor = await startEditor(files, { workspace });
  await editor.open("lib/stock.cell");
  expect(await editor.problems("lib/stock.cell")).toEqual([]);

  await editor.type("lib/stock.cell", "on worth", "on value");
  expect(await editor.problems("app.cell")).toEqual(["undefined-function: worth"]);
  await editor.close("lib/stock.cell");
  expect(await editor.problems("app.cell")).toEqual([]);
});

test("a file stands alone once its import is deleted, and joins again when it is typed", async () => {
  const editor = await startEditor(SHOP);
  await editor.open("lib/stock.cell");
  await editor.open("app.cell");
  await editor.type("app.cell", "use lib::stock", "// nothing");
  expect(await editor.problems("lib/stock.cell")).toEqual(["undefined-variable: App"]);
  await editor.type("app.cell", "// nothing", "use lib::stock");
  expect(await editor.problems("lib/stock.cell")).toEqual([]);
});

test("a change on disk is seen when it is reported, and otherwise at the next edit", async () => {
  const editor = await startEditor(SHOP);
  await editor.open("app.cell");
  expect(await editor.problems("app.cell")).toEqual([]);
  expect(JSON.stringify(editor.received)).toContain("**/*.cell");

  writeFileSync(join(editor.root, "lib/stock.cell"), "cell Stock {}");
  editor.published.clear();
  const changes = [{ uri: editor.uriOf("lib/stock.cell"), type: 2 }];
  await editor.connection.sendNotification("workspace/didChangeWatchedFiles", { changes });
  expect(await editor.problems("app.cell")).toEqual(["undefined-function: worth"]);

  writeFileSync(join(editor.root, "lib/stock.cell"), SHOP["lib/stock.cell"]);
  await editor.type("app.cell", "3", "4");
  expect(await editor.problems("app.cell")).toEqual([]);
});

test("a change on disk that a request comes upon is published too", async () => {
  const editor = await startEditor(SHOP);
  await editor.open("app.cell");
  expect(await editor.problems("app.cell")).toEqual([]);
  writeFileSync(join(editor.root, "lib/stock.cell"), "cell Stock {}");
  editor.published.clear();
  await editor.hover("app.cell", "‸worth");
  expect(await editor.problems("app.cell")).toEqual(["undefined-function: worth"]);
});

test("a program's properties are verified even if a file in another folder imports it", async () => {
  const manifest = '[verify.before.shipped]\nrequires = ["paid"]\n';
  const editor = await startEditor({ "app.cell": ORDERS, "soma.toml": manifest, "tests/all.cell": 'use "../app"' });
  await editor.open("app.cell");
  expect(await editor.problems("app.cell")).toEqual(["precedence: open -> shipped"]);
});

test("an unsaved soma.toml is verified, and a counterexample leads along its edges", async () => {
  const editor = await startEditor({ "app.cell": ORDERS });
  await editor.open("app.cell");
  await editor.open("soma.toml", '[verify.before.shipped]\nrequires = ["payd"]\n');
  expect(await editor.problems("soma.toml")).toEqual(['verify-unknown-state: "payd"']);

  await editor.type("soma.toml", "payd", "paid");
  expect(await editor.problems("app.cell")).toEqual(["precedence: open -> shipped"]);
  const [failure] = await editor.diagnostics("app.cell");
  expect(failure?.severity).toBe(1);
  expect(failure?.relatedInformation?.map(({ message, location }) => [message, editor.textAt(location)])).toEqual([
    ["starts in open", "open"],
    ["1. open → shipped", "open -> shipped"],
  ]);
});

test("positions are right after emoji, with CRLF, and in a saved file with a byte order mark", async () => {
  const counter = `cell Counter {
    memory { counts: Map<String, Int> invariant counts >= 0 }
    on put(n: Int) { print("🧮🧮") counts.set("é😀", n) }
}`;
  const files = {
    "app.cell": `use lib\n${counter}`.replaceAll("\n", "\r\n"),
    "lib.cell": "\uFEFFcell Lib { /* 😀 */ on f() { emit nobody() } }",
  };
  const editor = await startEditor(files, { args: ["--no-solver"] });
  await editor.open("app.cell");
  expect(await editor.problems("app.cell")).toEqual(['invariant: counts.set("é😀", n)']);
  expect(await editor.problems("lib.cell")).toEqual(["emit-without-listener: nobody"]);
  await editor.type("app.cell", '😀", n', '😀", nope');
  expect(await editor.problems("app.cell")).toEqual(["undefined-variable: nope"]);
});

test("documents that are new, untitled, oddly named or reached through a link are checked", async () => {
  const editor = await startEditor(SHOP);
  symlinkSync(join(editor.root, "lib"), join(editor.root, "linked"));
  for (const path of ["untitled:Untitled-1", "new folder/é #1.cell", "linked/stock.cell"]) {
    await editor.open(path, "cell Stock { on worth() { nope } }");
    expect(await editor.problems(path)).toEqual(["undefined-variable: nope"]);
  }
});
