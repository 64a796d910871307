/** A position in an open document, as each program that holds the document sees it. */
import type { SourceFile } from "@soma/lang";
import type * as lsp from "vscode-languageserver";
import type { Mention } from "../names/mentions";
import type { Analysis } from "./analysis";
import { pathOf } from "./buffers";
import { touches } from "./positions";
import type { Workspace } from "./workspace";

export interface View {
  readonly analysis: Analysis;
  /** Absent for a `soma.toml` that names nothing, and for a file that could not be read. */
  readonly file: SourceFile | undefined;
}

export interface Cursor {
  readonly path: string;
  readonly text: string;
  readonly offset: number;
  readonly views: readonly View[];
}

export function viewsOf({ uri }: lsp.TextDocumentIdentifier, workspace: Workspace): View[] {
  const id = workspace.buffers.identify(pathOf(uri));
  return workspace.holding(pathOf(uri)).map((analysis) => ({ analysis, file: analysis.sources.get(id) }));
}

export function cursorAt({ textDocument, position }: lsp.TextDocumentPositionParams, workspace: Workspace): Cursor {
  const path = pathOf(textDocument.uri);
  const document = workspace.buffers.documentAt(path);
  if (!document) return { path, text: "", offset: 0, views: [] };
  return {
    path,
    text: document.getText(),
    offset: document.offsetAt(position),
    views: viewsOf(textDocument, workspace),
  };
}

export function mentionsAt({ views, offset }: Cursor): Mention[] {
  return views.flatMap(({ analysis, file }) =>
    analysis.mentions.all.filter(({ span }) => span.file === file && touches(span, offset)),
  );
}
