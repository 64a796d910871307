/** The requests that the server answers, each from the programs as they stand. None waits for the solver. */
import * as lsp from "vscode-languageserver";
import { completions } from "./features/completion";
import { formatting } from "./features/formatting";
import { hover } from "./features/hover";
import { marks } from "./features/marks";
import { definitions, highlights, references } from "./features/navigation";
import { quickFixes } from "./features/quick-fixes";
import { canConfirmEdits, confirmedEditOf, warningOf } from "./features/rename";
import { planRename, renameableAt } from "./features/rename-plan";
import { flattened, outline, search } from "./features/symbols";
import type { Redraws } from "./findings/redraws";
import { type Cursor, cursorAt, viewsOf } from "./workspace/cursor";
import { workspaceEditOf } from "./workspace/edits";
import { rangeOf } from "./workspace/positions";
import type { Workspace } from "./workspace/workspace";

export const PROVIDERS: lsp.ServerCapabilities = {
  hoverProvider: true,
  inlayHintProvider: true,
  completionProvider: { triggerCharacters: [".", '"'] },
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: true,
  workspaceSymbolProvider: true,
  codeActionProvider: { codeActionKinds: [lsp.CodeActionKind.QuickFix] },
  documentFormattingProvider: true,
};

export function answerRequests(
  connection: lsp.Connection,
  workspace: Workspace,
  redraws: Redraws,
  client: () => lsp.ClientCapabilities,
): void {
  const { buffers } = workspace;
  const at = (params: lsp.TextDocumentPositionParams): Cursor => cursorAt(params, workspace);
  connection.onHover((params) => hover(at(params)));
  connection.languages.inlayHint.on(({ textDocument, range }) =>
    marks(viewsOf(textDocument, workspace), range).finally(() => redraws.answering(textDocument.uri)),
  );
  connection.onCompletion((params) => completions(at(params)));
  connection.onDefinition((params) => definitions(at(params), workspace));
  connection.onReferences((params) => references(at(params), params.context.includeDeclaration, workspace));
  connection.onDocumentHighlight((params) => highlights(at(params), workspace));
  connection.onWorkspaceSymbol(({ query }) => search(query, workspace));
  connection.onCodeAction((params) => quickFixes(params, workspace));
  connection.onDocumentFormatting(({ textDocument }) => formatting(textDocument, buffers));
  connection.onDocumentSymbol(({ textDocument }) => {
    const tree = outline(viewsOf(textDocument, workspace));
    return client().textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport
      ? tree
      : flattened(tree, textDocument.uri);
  });
  connection.onPrepareRename((params) => rangeOf(renameableAt(at(params)).span));
  connection.onRenameRequest((params) => {
    // A program that appeared on disk unannounced may use the name too.
    workspace.forgetLayout();
    const plan = planRename(at(params), params.newName, workspace);
    if (plan.doubtful.length === 0) return workspaceEditOf(plan.edits, buffers);
    if (canConfirmEdits(client())) return confirmedEditOf(plan, buffers);
    void connection.sendNotification(lsp.ShowMessageNotification.type, {
      type: lsp.MessageType.Warning,
      message: warningOf(plan),
    });
    return workspaceEditOf(plan.edits, buffers);
  });
}
