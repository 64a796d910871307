/** Changes to spans, in the protocol's form. */
import type { Span } from "@soma/lang";
import type * as lsp from "vscode-languageserver";
import { addTo } from "../collections";
import type { Buffers } from "./buffers";
import { rangeOf } from "./positions";

export interface Edit {
  readonly span: Span;
  readonly text: string;
  /** Names what the user is asked to confirm. */
  readonly annotationId?: string;
}

export function workspaceEditOf(edits: readonly Edit[], buffers: Buffers): lsp.WorkspaceEdit {
  return { changes: Object.fromEntries(editsByDocument(edits, buffers)) };
}

export function editsByDocument(edits: readonly Edit[], buffers: Buffers): Map<string, lsp.TextEdit[]> {
  const documents = new Map<string, lsp.TextEdit[]>();
  for (const { span, text, ...annotation } of edits) {
    addTo(documents, buffers.uriOf(span.file.path), { range: rangeOf(span), newText: text, ...annotation });
  }
  return documents;
}
