/** An editor for tests: the built `soma lsp` over stdio, driven by the protocol's own client library. */
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, onTestFinished } from "vitest";
import * as lsp from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { folder, SOMA } from "../soma";

const CAPABILITIES: lsp.ClientCapabilities = {
  window: { workDoneProgress: true },
  workspace: { didChangeWatchedFiles: { dynamicRegistration: true }, inlayHint: { refreshSupport: true } },
  textDocument: { hover: { contentFormat: ["markdown"] } },
};

interface Options {
  readonly capabilities?: lsp.ClientCapabilities;
  readonly args?: string[];
  /** Whether the editor was opened on the folder, rather than on single files. */
  readonly workspace?: boolean;
}

export type Editor = Awaited<ReturnType<typeof startEditor>>;

export async function startEditor(files: Record<string, string> = {}, options: Options = {}) {
  const { capabilities = CAPABILITIES, args = [], workspace = true } = options;
  const root = folder(files);
  const server = spawn(process.execPath, [SOMA, "lsp", ...args], { env: {}, stdio: ["pipe", "pipe", "inherit"] });
  const connection = lsp.createProtocolConnection(server.stdout, server.stdin);
  const documents = new Map<string, TextDocument>();
  const published = new Map<string, lsp.PublishDiagnosticsParams>();
  /** Everything else that the server sent, in order. */
  const received: { method: string; params: Record<string, unknown> }[] = [];
  const news = new EventEmitter();
  const receive = (method: string) => (params: Record<string, unknown>) => {
    received.push({ method, params });
    news.emit("news");
    return null;
  };
  connection.onNotification(lsp.PublishDiagnosticsNotification.type, (params) => {
    published.set(params.uri, params);
    news.emit("news");
  });
  for (const method of ["window/logMessage", "window/showMessage"]) connection.onNotification(method, receive(method));
  for (const method of ["client/registerCapability", "workspace/inlayHint/refresh", "window/showMessageRequest"]) {
    connection.onRequest(method, receive(method));
  }
  connection.onRequest(lsp.WorkDoneProgressCreateRequest.type, ({ token }) => {
    connection.onProgress(lsp.WorkDoneProgress.type, token, (params) => receive("$/progress")({ ...params }));
  });
  connection.listen();
  onTestFinished(() => {
    connection.dispose();
    server.kill();
    expect(received.filter(({ method }) => method === "window/logMessage")).toEqual([]);
  });

  const uriOf = (path: string) => (path.includes(":") ? path : pathToFileURL(join(root, path)).href);
  const pathOf = (uri: string) => (uri.startsWith("file:") ? relative(root, fileURLToPath(uri)) : uri);
  const saved = (path: string) => readFileSync(join(root, path), "utf8").replace(/^\uFEFF/, "");
  const documentOf = (path: string) => documents.get(path) ?? TextDocument.create(uriOf(path), "soma", 0, saved(path));
  const textAt = ({ uri, range }: lsp.Location) => documentOf(pathOf(uri)).getText(range);

  async function until<Value>(look: () => Value | undefined | false): Promise<Value> {
    for (let value = look(); ; value = look()) {
      if (value) return value;
      await once(news, "news");
    }
  }

  /** The place of the `‸` in `marked`, which is otherwise a piece of the document. */
  function at(path: string, marked: string) {
    const document = documentOf(path);
    const start = document.getText().indexOf(marked.replace("‸", ""));
    expect(start, `${marked} in ${path}`).toBeGreaterThanOrEqual(0);
    return { textDocument: { uri: document.uri }, position: document.positionAt(start + marked.indexOf("‸")) };
  }

  async function open(path: string, text = saved(path)) {
    const textDocument = { uri: uriOf(path), languageId: "soma", version: 1, text };
    documents.set(path, TextDocument.create(textDocument.uri, "soma", 1, text));
    published.delete(textDocument.uri);
    await connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument });
  }

  /** Replaces a piece of the text, as an incremental change. */
  async function type(path: string, old: string, text: string) {
    const document = documentOf(path);
    const range = { start: at(path, `‸${old}`).position, end: at(path, `${old}‸`).position };
    TextDocument.update(document, [{ range, text }], document.version + 1);
    published.clear();
    await connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, {
      textDocument: { uri: document.uri, version: document.version },
      contentChanges: [{ range, text }],
    });
  }

  async function close(path: string) {
    documents.delete(path);
    published.clear();
    await connection.sendNotification(lsp.DidCloseTextDocumentNotification.type, {
      textDocument: { uri: uriOf(path) },
    });
  }

  /** The diagnostics that were published since the last edit. */
  async function diagnostics(path: string) {
    const isCurrent = () => published.get(uriOf(path))?.version === documents.get(path)?.version;
    return (await until(() => isCurrent() && published.get(uriOf(path)))).diagnostics;
  }

  /** Each as `code: the text it marks`. */
  async function problems(path: string) {
    return (await diagnostics(path)).map(({ code, range }) => `${code}: ${textAt({ uri: uriOf(path), range })}`);
  }

  /** The text of each file that an edit changes, as it would be afterwards. */
  function applied(edit: lsp.WorkspaceEdit | null | undefined) {
    const versioned = (edit?.documentChanges ?? []) as lsp.TextDocumentEdit[];
    const changes = [
      ...Object.entries(edit?.changes ?? {}),
      ...versioned.map(({ textDocument, edits }) => [textDocument.uri, edits as lsp.TextEdit[]] as const),
    ];
    return Object.fromEntries(
      changes.map(([uri, edits]) => [pathOf(uri), TextDocument.applyEdits(documentOf(pathOf(uri)), edits)]),
    );
  }

  async function hover(path: string, marked: string) {
    const answer = await connection.sendRequest(lsp.HoverRequest.type, at(path, marked));
    return (answer?.contents as lsp.MarkupContent | undefined)?.value;
  }

  const rootUri = workspace ? pathToFileURL(root).href : null;
  const greeting = await connection.sendRequest(lsp.InitializeRequest.type, { processId: null, rootUri, capabilities });
  await connection.sendNotification(lsp.InitializedNotification.type, {});
  const session = { root, server, connection, greeting, received, published, until };
  return {
    ...session,
    uriOf,
    pathOf,
    documentOf,
    textAt,
    at,
    open,
    type,
    close,
    diagnostics,
    problems,
    applied,
    hover,
  };
}
