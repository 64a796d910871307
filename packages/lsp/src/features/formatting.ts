/** `soma fmt` on an open document, as edits to just the white space that differs, so that cursors stay put. */
import { format } from "@soma/lang/format";
import type * as lsp from "vscode-languageserver";
import { type Buffers, isManifest, pathOf } from "../workspace/buffers";

/** None for text that does not parse, whose errors are shown already. */
export function formatting({ uri }: lsp.TextDocumentIdentifier, buffers: Buffers): lsp.TextEdit[] {
  const path = pathOf(uri);
  const document = buffers.documentAt(path);
  const result = document && !isManifest(path) ? format(path, buffers) : undefined;
  if (!document || !result?.ok) return [];
  // The other characters are the same in both texts, so the gaps between them pair up.
  const wanted = result.text.matchAll(GAP);
  const edits: lsp.TextEdit[] = [];
  for (const { index, 1: gap = "" } of document.getText().matchAll(GAP)) {
    const newText = wanted.next().value?.[1] ?? "";
    if (newText === gap) continue;
    edits.push({ range: { start: document.positionAt(index), end: document.positionAt(index + gap.length) }, newText });
  }
  return edits;
}

/** The white space before each other character, and before the end. */
const GAP = /(\s*)(?:\S|$)/gu;
