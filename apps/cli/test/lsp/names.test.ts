import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import * as lsp from "vscode-languageserver-protocol/node";
import { type Editor, startEditor } from "./editor";

const APP = `use lib::stock

cell Orders {
    face { signal pay(id: String, cents: Int) -> Map }
    memory {
        totals: Map<String, Int> [persistent]
        invariant status != "paid" || totals > 0
    }
    state order {
        open -> paid { guard { cents > 0 } } -> shipped
    }
    prove { kept: sum(Stock.units.values) == old(sum(Stock.units.values)) except [Stock.take] }

    // Takes the money, *once*.
    on pay(id: String, cents: Int) {
        totals[id] = cents
        print("🧾 {cents} for {id}")
        return transition(id, "paid")
    }
    on ship(id: String, line: Line) {
        let stage = get_status(id)
        if stage == "paid" { emit take(id) }
        delegate("Stock", "take", id)
        transition(id, shipped)
        return match line { Line { sku } -> map("shipped", sku) }
    }
}

cell test OrderTests {
    rules {
        let first = "a"
        mock take 1
        assert [1] |> all(n => pay(first, n).id == first)
    }
}
`;

const FILES = {
  "app.cell": APP,
  "lib/stock.cell": `cell type Line { variants { Line { sku: String } } }
cell Stock {
    memory { units: Map<String, Int> [persistent] }
    on take(sku: String) { units.delete(sku) }
}
`,
  "report.cell": 'use lib::stock\ncell Report { on run() { Stock.take("x") } }\n',
  "soma.toml":
    '[verify]\ncells = ["Orders"]\n[verify.after.paid]\neventually = ["shipped"]\n[verify.before.shipped]\nrequires = [\'paid\']\n',
};

async function shop(capabilities?: lsp.ClientCapabilities, files: Record<string, string> = FILES) {
  const editor = await startEditor(files, { args: ["--no-solver"], capabilities });
  await editor.open("app.cell");
  return editor;
}

/** As `file:line:text`. */
function places(editor: Editor, found: unknown) {
  return (found as lsp.Location[]).map(
    (it) => `${editor.pathOf(it.uri)}:${it.range.start.line + 1}:${editor.textAt(it)}`,
  );
}

async function rename(editor: Editor, marked: string, newName: string, path = "app.cell") {
  return editor.applied(
    await editor.connection.sendRequest(lsp.RenameRequest.type, { ...editor.at(path, marked), newName }),
  );
}

/** The files in which the pattern occurs, with each occurrence replaced. */
function replaced(pattern: RegExp, replacement: string) {
  const changed = Object.entries(FILES).map(([path, text]) => [path, text.replace(pattern, replacement), text]);
  return Object.fromEntries(changed.filter(([, after, before]) => after !== before));
}

test("go to definition", async () => {
  const editor = await shop();
  const expected = {
    "use lib::st‸ock": ["lib/stock.cell:1:"],
    "🧾 {‸cents}": ["app.cell:15:cents"],
    "guard { cents‸": ["app.cell:15:cents"],
    "‸totals[id]": ["app.cell:6:totals"],
    'transition(id, "p‸aid")': ["app.cell:10:paid"],
    "emit ‸take": ["lib/stock.cell:4:take"],
    "line: ‸Line": ["lib/stock.cell:1:Line"],
    "Stock.‸units": ["lib/stock.cell:3:units"],
    "pay(‸first": ["app.cell:31:first"],
    "‸print": [],
  };
  for (const [marked, definitions] of Object.entries(expected)) {
    const found = await editor.connection.sendRequest(lsp.DefinitionRequest.type, editor.at("app.cell", marked));
    expect(places(editor, found), marked).toEqual(definitions);
  }
});

test("references reach programs that are not open, and highlights stay in the document", async () => {
  const editor = await shop();
  const at = editor.at("app.cell", "emit ‸take");
  const found = await editor.connection.sendRequest(lsp.ReferencesRequest.type, {
    ...at,
    context: { includeDeclaration: false },
  });
  expect(places(editor, found)).toEqual(
    [12, 22, 23, 32].map((line) => `app.cell:${line}:take`).concat("report.cell:2:take"),
  );
  expect(await editor.connection.sendRequest(lsp.DocumentHighlightRequest.type, at)).toHaveLength(4);
});

test("hover", async () => {
  const editor = await shop();
  expect(await editor.hover("app.cell", "=> ‸pay")).toBe(
    "```soma\non Orders.pay(id: String, cents: Int) -> Map\n```\n\n" +
      "Takes the money, \\*once\\*.\n\nWrites `Orders.totals`. Moves `order`.",
  );
  expect(await editor.hover("app.cell", "‸totals: Map")).toContain('[persistent]\ninvariant status != "paid"');
  expect(await editor.hover("app.cell", '== "‸paid"')).toContain("A state of `Orders`. It leads to `shipped`.");
  expect(await editor.hover("app.cell", "‸get_status")).toContain("get_status(id)");
  expect(await editor.hover("app.cell", "state ‸order")).toContain(
    "✓ proven: every path from `paid` reaches `shipped`",
  );
  expect(await editor.hover("app.cell", "Takes ‸the")).toBeUndefined();
});

test("rename follows a name into strings, holes, guards, faces, other programs and soma.toml", async () => {
  const editor = await shop();
  expect(await rename(editor, "-> ‸paid", "settled")).toEqual(replaced(/paid/g, "settled"));
  expect(await rename(editor, "emit ‸take", "remove_one")).toEqual(replaced(/take/g, "remove_one"));
  expect(await rename(editor, "= ‸cents", "amount")).toEqual(replaced(/cents/g, "amount"));
  expect(await rename(editor, "sum(‸Stock", "Depot")).toEqual(replaced(/Stock/g, "Depot"));
  expect(await rename(editor, "cell ‸Orders", "Sales")).toEqual(replaced(/Orders/g, "Sales"));
  expect(await rename(editor, "Stock.‸units", "left")).toEqual(replaced(/units/g, "left"));
  expect(await rename(editor, "== ‸first", "one")).toEqual(replaced(/first/g, "one"));
  expect(await rename(editor, '"shipped", ‸sku', "code")).toEqual({
    "app.cell": APP.replace("{ sku }", "{ sku: code }").replace('", sku)', '", code)'),
  });
  await editor.open("soma.toml");
  expect(await rename(editor, "after.‸paid", "settled", "soma.toml")).toEqual(replaced(/paid/g, "settled"));
  expect(editor.received.filter(({ method }) => method === "window/showMessage")).toEqual([]);
});

test("a string that only spells a state is asked about, or else left and pointed out", async () => {
  const plain = await shop();
  expect(await rename(plain, "id, ‸shipped", "sent")).toEqual(replaced(/(?<!map\(")shipped/g, "sent"));
  expect(plain.received.find(({ method }) => method === "window/showMessage")?.params.message).toContain("app.cell:25");

  const asking = await shop({ workspace: { workspaceEdit: { documentChanges: true, changeAnnotationSupport: {} } } });
  const params = { ...asking.at("app.cell", "id, ‸shipped"), newName: "sent" };
  const edit = await asking.connection.sendRequest(lsp.RenameRequest.type, params);
  expect(asking.applied(edit)).toEqual(replaced(/shipped/g, "sent"));
  expect(JSON.stringify(edit?.documentChanges).match(/annotationId/g)).toHaveLength(1);
  expect(Object.values(edit?.changeAnnotations ?? {})).toMatchObject([{ needsConfirmation: true }]);
});

test("a state is followed into nested lambdas, and a slot that an invariant spells is pointed out", async () => {
  const app = `cell A {
    memory { stock: Map<String, Int> [persistent] invariant _slot_name != "stock" || value > 0 }
    state s { open -> shut }
    on f(id: String) { let stage = get_status(id) map([[1]], row => map(row, n => stage == "shut")) }
  }`;
  const editor = await shop(undefined, { "app.cell": app });
  expect(await rename(editor, "-> ‸shut", "closed")).toEqual({ "app.cell": app.replace(/shut/g, "closed") });
  await rename(editor, "‸stock:", "units");
  expect(editor.received.find(({ method }) => method === "window/showMessage")?.params.message).toContain("app.cell:2");
});

test("a rename that would change a meaning is refused", async () => {
  const editor = await shop();
  const refusals = [
    ["let ‸stage", "id", "other use"],
    ["let ‸stage", "shipped", "other use"],
    ["on ‸ship", "take", "other use"],
    ["-> ‸paid", "open", "other use"],
    ["on ‸ship", "pay", "an error"],
    ["let ‸stage", "while", "reserved"],
    ["let ‸stage", "a b", "ASCII"],
    ["‸print", "say", "part of Soma"],
    ["‸return", "give", "nothing to rename"],
  ] as const;
  for (const [marked, newName, reason] of refusals) {
    await expect(rename(editor, marked, newName), newName).rejects.toThrow(new RegExp(reason));
  }
  await editor.type("app.cell", "totals[id]", "totals[");
  await expect(rename(editor, "let ‸stage", "step")).rejects.toThrow("Fix the errors first");
});

test("so is one to or from a name that means something by its spelling", async () => {
  const app = `cell type Note { variants { Note { text: String } } }
    cell Desk {
      state s { a -> b { guard { who == "x" } } }
      on request(method: String, path: String, body: String) { close(path, body) }
      on close(id: String, who: String) { transition(id, "b") }
      on paid(note: Note) { 1 }
      on reset() { 1 }
    }`;
  const editor = await shop(undefined, { "app.cell": app, "soma.toml": '[bus]\naccept = ["paid"]' });
  const refusals = [
    ["on ‸request", "route", "by name"],
    ["on ‸reset", "init", "by name"],
    ["on ‸paid", "settled", "accept"],
    ["‸who: String", "_id", "of its own"],
    ["type ‸Note", "Map", "of its own"],
  ] as const;
  for (const [marked, newName, reason] of refusals) {
    await expect(rename(editor, marked, newName), newName).rejects.toThrow(new RegExp(reason));
  }
});

test("rename follows a variant to its state and a tool into `list`, and leaves a field alone", async () => {
  const app = `cell type Stage { variants { Open Shut } }
    cell agent Door {
      face { tool peek() }
      state s { Open -> Shut }
      on peek() { 1 }
      on close(m: Map) {
        let next = Shut
        m.Shut = think("?", map("tools_allowed", list("peek")))
        transition(m.Shut, next)
      }
    }`;
  const capabilities = { workspace: { workspaceEdit: { documentChanges: true, changeAnnotationSupport: {} } } };
  const editor = await shop(capabilities, { "app.cell": app });
  expect(await rename(editor, "= ‸Shut", "Closed")).toEqual({ "app.cell": app.replace(/ Shut/g, " Closed") });
  expect(await rename(editor, "on ‸peek", "look")).toEqual({ "app.cell": app.replace(/peek/g, "look") });
});

test("every name that an example declares can be renamed, and back", async () => {
  const example = (name: string) => readFileSync(new URL(`../../../../examples/bank/${name}`, import.meta.url), "utf8");
  const editor = await shop(undefined, { "app.cell": example("app.cell"), "soma.toml": example("soma.toml") });
  const declarations = [...example("app.cell").matchAll(/^ *(cell( type| test)?|on|state|let) (?=\w\w)[^\n]*/gm)];
  expect(declarations.length).toBeGreaterThan(15);
  for (const [line, keyword] of declarations) {
    const name = /\w+/.exec(line.trim().slice(keyword?.length))?.[0] ?? "";
    const edited = await rename(editor, line.replace(`${keyword} `, "$&‸"), `${name}_2`);
    expect(edited["app.cell"]).toContain(`${keyword} ${name}_2`);
    for (const [path, text] of Object.entries(edited)) expect(text.replaceAll(`${name}_2`, name)).toBe(example(path));
  }
});

test("symbols", async () => {
  const editor = await shop({ textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } } });
  await editor.type("app.cell", "    on ship", "    on \n    on ship");
  const textDocument = { uri: editor.uriOf("app.cell") };
  const tree = (await editor.connection.sendRequest(lsp.DocumentSymbolRequest.type, {
    textDocument,
  })) as lsp.DocumentSymbol[];
  const text = ({ name, children = [] }: lsp.DocumentSymbol): string =>
    children.length ? `${name}(${children.map(text)})` : name;
  expect(tree.map(text)).toEqual(["Orders(totals,order(open,paid,shipped),kept,pay,ship)", "OrderTests"]);

  const found = await editor.connection.sendRequest(lsp.WorkspaceSymbolRequest.type, { query: "tK" });
  expect(
    places(
      editor,
      found?.map(({ location }) => location),
    ),
  ).toEqual(["lib/stock.cell:2:Stock", "lib/stock.cell:4:take"]);
});

test("completion, on text that is not finished", async () => {
  const editor = await shop();
  /** Types `marked` in the place of `old`, and asks at its mark. */
  async function offered(old: string, marked: string, path = "app.cell") {
    const typed = marked.replace("‸", "");
    await editor.type(path, old, typed);
    const items = await editor.connection.sendRequest(lsp.CompletionRequest.type, editor.at(path, marked));
    await editor.type(path, typed, old);
    return (items as lsp.CompletionItem[]).map(({ label }) => label);
  }
  const statement = "transition(id, shipped)";
  const inCode = await offered(statement, "let fresh = ‸\n let later = 1");
  expect(inCode.slice(0, 6)).toEqual(["stage", "line", "id", "totals", "pay", "ship"]);
  expect(inCode).toEqual(expect.arrayContaining(["take", "Stock", "shipped", "require", "len"]));
  expect(await offered(statement, "for x in [] { [] |> map(y => ‸) }")).toEqual(expect.arrayContaining(["x", "y"]));
  expect(await offered(statement, "totals.‸\n")).toContain("set");
  expect(await offered(statement, "Stock.t‸\n")).toEqual(["take"]);
  expect(await offered(statement, 'transition(id, "‸")')).toEqual(["open", "paid", "shipped"]);
  expect(await offered(statement, 'print("a {st‸}")')).toContain("stage");
  expect(await offered(statement, 'print("a st‸")')).toEqual([]);
  expect(await offered(statement, "// st‸")).toEqual([]);
  expect(await offered("line: Line", "line: ‸,")).toEqual(expect.arrayContaining(["Int", "Line"]));
  expect(await offered("    on ship", "    me‸\n    on ship")).toContain("memory");
  expect(await offered("-> shipped", "-> shipped\n shipped -> ‸")).toContain("open");
  expect(await offered("mock take 1", "assert fi‸")).toContain("first");
  await editor.open("soma.toml");
  expect(await offered('["shipped"]', '["‸"]', "soma.toml")).toEqual(["open", "paid", "shipped"]);
});

test("formatting changes only the white space that differs, and leaves broken text alone", async () => {
  const editor = await shop(undefined, { "app.cell": 'cell A{\r\non f( ){"😀"+"b"}  }' });
  const params = { textDocument: { uri: editor.uriOf("app.cell") }, options: { tabSize: 2, insertSpaces: true } };
  const edits = (await editor.connection.sendRequest(lsp.DocumentFormattingRequest.type, params)) ?? [];
  expect(editor.applied({ changes: { [params.textDocument.uri]: edits } })).toEqual({
    "app.cell": 'cell A {\r\n    on f() { "😀" + "b" }\r\n}\r\n',
  });
  expect(edits.map(({ newText }) => newText.trim()).join("")).toBe("");
  await editor.type("app.cell", "+", "+;+");
  expect(await editor.connection.sendRequest(lsp.DocumentFormattingRequest.type, params)).toEqual([]);
});
