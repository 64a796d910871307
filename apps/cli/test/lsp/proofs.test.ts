import { expect, test } from "vitest";
import * as lsp from "vscode-languageserver-protocol/node";
import { type Editor, startEditor } from "./editor";

const BANK = `cell Bank {
    memory {
        balances: Map<String, Int> [persistent]
        invariant balances >= 0
    }
    prove {
        conserved: sum(balances.values) == old(sum(balances.values)) except [deposit]
    }
    on deposit(account: String, cents: Int) {
        balances.set(account, cents)
    }
    on transfer(from: String, to: String, cents: Int) {
        let had = balances.get(from) ?? 0
        let has = balances.get(to) ?? 0
        require cents > 0 && cents <= had else short
        balances.set(from, had - cents)
        balances.set(to, has + cents)
    }
}
`;

const EVERYWHERE = { start: { line: 0, character: 0 }, end: { line: 999, character: 0 } };

/** Each mark after the last few characters before it. */
async function marks(editor: Editor, path = "app.cell") {
  const textDocument = { uri: editor.uriOf(path) };
  const hints = await editor.connection.sendRequest(lsp.InlayHintRequest.type, { textDocument, range: EVERYWHERE });
  return hints?.map(({ position: end, label }) => {
    const range = { start: { ...end, character: end.character - 10 }, end };
    return `${editor.textAt({ ...textDocument, range })} ${label}`;
  });
}

function solverRuns(editor: Editor, kind: "begin" | "end", count: number) {
  return editor.until(() => editor.received.filter(({ params }) => params?.kind === kind).length >= count);
}

async function fixes(editor: Editor, marked: string) {
  const { textDocument, position } = editor.at("app.cell", marked);
  const params = { textDocument, range: { start: position, end: position }, context: { diagnostics: [] } };
  const actions = (await editor.connection.sendRequest(lsp.CodeActionRequest.type, params)) as lsp.CodeAction[];
  return actions.map(({ title, edit }) => ({ title, text: editor.applied(edit)["app.cell"] ?? "" }));
}

test("the solver's verdicts arrive after the others, as marks, on hover and as a run of calls", async () => {
  const editor = await startEditor({ "app.cell": BANK });
  await editor.open("app.cell");
  await solverRuns(editor, "end", 1);
  expect(await marks(editor)).toEqual([
    " [deposit] ✗ fails",
    "nt, cents) ⚠ runtime-checked",
    "d - cents) ✓ proven",
    "s + cents) ✓ proven",
  ]);
  expect(await editor.problems("app.cell")).toEqual(["invariant: balances.set(account, cents)", "rule: conserved"]);
  const steps = (await editor.diagnostics("app.cell"))[1]?.relatedInformation;
  expect(steps?.map(({ location }) => editor.textAt(location))).toEqual(["deposit", "transfer"]);
  expect(steps?.[1]?.message).toMatch(/^2\. Bank\.transfer\(("\w+"), \1, \d+\)$/);
  expect(await editor.hover("app.cell", "balances.s‸et(from")).toMatch(/✓ proven: .* keeps `balances >= 0`/);
  expect(editor.received.map(({ method }) => method)).toContain("workspace/inlayHint/refresh");

  const [asTest] = await fixes(editor, "‸conserved");
  expect(asTest?.text.slice(BANK.length)).toMatch(/^\ncell test .*transfer\(.*\}\n$/s);

  await editor.type("app.cell", "cents > 0", "from != to && cents > 0");
  await solverRuns(editor, "end", 2);
  expect((await marks(editor))?.[0]).toBe(" [deposit] ✓ proven");
  expect(await editor.hover("app.cell", "con‸served")).toContain("assuming");

  // A proof never outlives the text that it was about.
  await editor.type("app.cell", "from != to && ", "");
  expect((await marks(editor))?.[0]).not.toContain("✓");
  await editor.type("app.cell", "else short", "else");
  await editor.type("app.cell", "had - cents", "had -");
  expect(await marks(editor)).toEqual([]);
});

test("requests are answered while the solver works, and an edit ends its work", async () => {
  const busywork = Array.from({ length: 40 }, (_, n) => `on h${n}(k: String) { balances.set(k, ${n}) }`).join("\n");
  const editor = await startEditor({ "app.cell": BANK.replace("on deposit", `${busywork}\non deposit`) });
  await editor.open("app.cell");
  await solverRuns(editor, "begin", 1);
  expect((await marks(editor))?.[0]).toBe(" [deposit] proving…");
  expect(await editor.problems("app.cell")).toEqual([]);

  await editor.type("app.cell", "had - cents", "had - nope");
  await solverRuns(editor, "end", 1);
  expect(await editor.problems("app.cell")).toEqual(["undefined-variable: nope"]);
  expect(JSON.stringify(editor.received)).not.toContain("looking for");
});

test("a write is proven only if it is in every program that holds it", async () => {
  const editor = await startEditor(
    {
      "lib.cell": "cell Lib {\nmemory { n: Map<String, Int> invariant n >= 0 }\non put() { n.set(1, amount()) }\n}",
      "a.cell": "use lib cell A { on amount() { 1 } }",
      "b.cell": "use lib cell B { on amount() { -1 } }",
    },
    { args: ["--no-solver"] },
  );
  await editor.open("lib.cell");
  expect(await marks(editor, "lib.cell")).toEqual([expect.stringMatching(/[✗⚠]/)]);
  await editor.type("lib.cell", "amount()", "1000000");
  expect(await marks(editor, "lib.cell")).toEqual([", 1000000) ✓ proven"]);
});

test("quick fixes mend a misspelling, and add the require that proves a write", async () => {
  const editor = await startEditor({ "app.cell": BANK.replaceAll("\n", "\r\n") }, { args: ["--no-solver"] });
  await editor.open("app.cell");
  const write = "balances.set(account, cents)";
  const guarded = `require cents >= 0 else refused\r\n        ${write}`;
  const text = editor.documentOf("app.cell").getText();
  expect(await fixes(editor, `‸${write}`)).toEqual([
    { title: "Add `require cents >= 0`", text: text.replace(write, guarded) },
  ]);
  await editor.type("app.cell", write, guarded);
  expect((await marks(editor))?.[1]).toBe("nt, cents) ✓ proven");

  const mended = editor.documentOf("app.cell").getText();
  await editor.type("app.cell", "has + cents", "has + cnets");
  expect(await fixes(editor, "cn‸ets")).toEqual([{ title: "Change to `cents`", text: mended }]);
});

test("the editor is asked to draw the marks again after it has them, once", async () => {
  const editor = await startEditor({ "app.cell": "cell Empty { }" });
  const refreshes = () => editor.received.filter(({ method }) => method === "workspace/inlayHint/refresh").length;
  await editor.open("app.cell");
  await editor.until(() => refreshes() === 1);
  await marks(editor);
  await editor.until(() => refreshes() === 2);
  await marks(editor);
  await editor.type("app.cell", "Empty", "Bare");
  await editor.diagnostics("app.cell");
  await editor.until(() => refreshes() >= 3);
  await editor.hover("app.cell", "‸Bare");
  expect(refreshes()).toBe(3);
});
