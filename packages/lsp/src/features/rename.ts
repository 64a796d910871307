/** A rename as the editor gets it. */
import type * as lsp from "vscode-languageserver";
import { addTo } from "../collections";
import { type Buffers, pathOf } from "../workspace/buffers";
import { rangeOf } from "../workspace/positions";
import { placeOf } from "./rename-checks";
import type { Edit, Plan } from "./rename-plan";

const DOUBTFUL = "doubtful";
const MAX_PLACES = 10;

export function canConfirmEdits({ workspace }: lsp.ClientCapabilities): boolean {
  return Boolean(workspace?.workspaceEdit?.documentChanges && workspace.workspaceEdit.changeAnnotationSupport);
}

export function workspaceEditOf(edits: readonly Edit[], buffers: Buffers): lsp.WorkspaceEdit {
  return { changes: Object.fromEntries(byDocument(edits, buffers)) };
}

/** The user is asked about the doubtful strings. */
export function confirmedEditOf({ name, edits, doubtful }: Plan, buffers: Buffers): lsp.WorkspaceEdit {
  const all = [...edits, ...doubtful.map((edit) => ({ ...edit, annotationId: DOUBTFUL }))];
  const documentChanges = [...byDocument(all, buffers)].map(([uri, edits]) => ({
    textDocument: { uri, version: buffers.documentAt(pathOf(uri))?.version ?? null },
    edits,
  }));
  const label = `Strings that spell "${name}", and may mean something else`;
  return { documentChanges, changeAnnotations: { [DOUBTFUL]: { label, needsConfirmation: true } } };
}

/** For an editor that cannot ask. */
export function warningOf({ name, doubtful }: Plan): string {
  const places = doubtful.slice(0, MAX_PLACES).map(({ span }) => placeOf(span));
  const more = doubtful.length > MAX_PLACES ? `, and ${doubtful.length - MAX_PLACES} more` : "";
  return `"${name}" was left as it is where it may mean something else. Look at ${places.join(", ")}${more}.`;
}

function byDocument(edits: readonly Edit[], buffers: Buffers): Map<string, lsp.TextEdit[]> {
  const documents = new Map<string, lsp.TextEdit[]>();
  for (const { span, text, ...rest } of edits) {
    addTo(documents, buffers.uriOf(span.file.path), { range: rangeOf(span), newText: text, ...rest });
  }
  return documents;
}
