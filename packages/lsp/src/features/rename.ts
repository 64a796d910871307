/** A rename as the editor gets it. */
import type * as lsp from "vscode-languageserver";
import { type Buffers, pathOf } from "../workspace/buffers";
import { editsByDocument } from "../workspace/edits";
import { placeOf } from "./rename-checks";
import type { Plan } from "./rename-plan";

const DOUBTFUL = "doubtful";
const MAX_PLACES = 10;

export function canConfirmEdits({ workspace }: lsp.ClientCapabilities): boolean {
  return Boolean(workspace?.workspaceEdit?.documentChanges && workspace.workspaceEdit.changeAnnotationSupport);
}

/** The user is asked about the doubtful strings. */
export function confirmedEditOf({ name, edits, doubtful }: Plan, buffers: Buffers): lsp.WorkspaceEdit {
  const all = [...edits, ...doubtful.map((edit) => ({ ...edit, annotationId: DOUBTFUL }))];
  const documentChanges = [...editsByDocument(all, buffers)].map(([uri, edits]) => ({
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
