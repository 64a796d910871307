/** The protocol's life cycle, and the events after which programs are looked at again. */
import type { Files } from "@soma/lang";
import type { VerifyOptions } from "@soma/verify";
import * as lsp from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { Publisher } from "./findings/publisher";
import { Redraws } from "./findings/redraws";
import { remembering } from "./findings/solver-memory";
import { answerRequests, PROVIDERS } from "./requests";
import { Buffers, pathOf } from "./workspace/buffers";
import { Workspace } from "./workspace/workspace";

/** Without a `solver`, the editor shows what `soma verify --no-solver` says. */
export interface ServerOptions extends Pick<VerifyOptions, "solver" | "replay"> {
  /** The saved files, by absolute path. */
  readonly files: Files;
  /** Told to the editor. */
  readonly version?: string;
}

const CAPABILITIES: lsp.ServerCapabilities = {
  ...PROVIDERS,
  textDocumentSync: { openClose: true, change: lsp.TextDocumentSyncKind.Incremental, save: true },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

const WATCHERS = [{ globPattern: "**/*.cell" }, { globPattern: "**/soma.toml" }];

/** Answers an editor on `connection`, and starts listening. */
export function serveEditor(connection: lsp.Connection, { files, version, solver, replay }: ServerOptions): void {
  const documents = new lsp.TextDocuments(TextDocument);
  let client: lsp.ClientCapabilities = {};
  const provers = solver ? { solver: remembering(solver), replay } : undefined;
  const workspace = new Workspace(new Buffers(files), provers, () => publisher.restart());
  const redraws = new Redraws(connection, () => client);
  const publisher: Publisher = new Publisher(connection, workspace, redraws);

  function filesChanged(): void {
    workspace.buffers.track(documents.all());
    workspace.forgetLayout();
    publisher.restart();
  }

  function foldersChanged({ added, removed }: lsp.WorkspaceFoldersChangeEvent): void {
    const gone = removed.map(({ uri }) => pathOf(uri));
    workspace.folders = [
      ...workspace.folders.filter((it) => !gone.includes(it)),
      ...added.map(({ uri }) => pathOf(uri)),
    ];
    filesChanged();
  }

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
    client = capabilities;
    workspace.folders = (workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : [])).map(pathOf);
    return { capabilities: CAPABILITIES, serverInfo: { name: "soma", version } };
  });
  connection.onInitialized(() => {
    if (client.workspace?.workspaceFolders) connection.workspace.onDidChangeWorkspaceFolders(foldersChanged);
    if (!client.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
    // If the editor refuses, a change on disk is still noticed at the next edit.
    connection.client.register(lsp.DidChangeWatchedFilesNotification.type, { watchers: WATCHERS }).catch(() => {});
  });
  connection.onShutdown(() => publisher.stop());
  connection.onDidChangeWatchedFiles(filesChanged);
  documents.onDidOpen(filesChanged);
  documents.onDidSave(filesChanged);
  documents.onDidClose(filesChanged);
  documents.onDidChangeContent(() => publisher.restart());
  answerRequests(connection, workspace, redraws, () => client);
  documents.listen(connection);
  connection.listen();
}
