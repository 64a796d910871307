/** Go to definition, references, and the highlighting of a name's other uses. */
import type { Span } from "@soma/lang";
import type * as lsp from "vscode-languageserver";
import { distinct } from "../collections";
import { identityOf } from "../names";
import { declarationOf } from "../names/meaning";
import type { Mention } from "../names/mentions";
import type { Analysis } from "../workspace/analysis";
import { type Cursor, mentionsAt } from "../workspace/cursor";
import { locationOf, rangeOf, spanKeys, touches } from "../workspace/positions";
import type { Workspace } from "../workspace/workspace";

export function definitions(cursor: Cursor, { buffers }: Workspace): lsp.Location[] {
  const declarations = mentionsAt(cursor).flatMap(({ meaning }) => declarationOf(meaning) ?? []);
  return distinct([...declarations, ...importsAt(cursor)].map((span) => locationOf(span, buffers)));
}

/** The start of each file that the `use` under the cursor stands for. */
function importsAt({ views, offset }: Cursor): Span[] {
  return views.flatMap(({ analysis: { program, sources, files }, file }) => {
    const use = program.modules.find((module) => module.file === file)?.uses.find(({ span }) => touches(span, offset));
    const imported = (use && program.imports.get(use))?.flatMap((path) => sources.get(files.identify(path)) ?? []);
    return imported?.map((file) => ({ file, start: 0, end: 0 })) ?? [];
  });
}

export function references(cursor: Cursor, withDeclaration: boolean, workspace: Workspace): lsp.Location[] {
  const asked = mentionsAt(cursor);
  const homes = asked.flatMap(({ meaning }) => declarationOf(meaning)?.file.path ?? []);
  const found = mentionsLike(asked, workspace.holding(cursor.path, ...new Set(homes)), workspace);
  const wanted = found.filter((mention) => withDeclaration || !isDeclaration(mention));
  return distinct(wanted.map(({ span }) => locationOf(span, workspace.buffers)));
}

export function highlights(cursor: Cursor, workspace: Workspace): lsp.DocumentHighlight[] {
  const files = new Set(cursor.views.map(({ file }) => file));
  const analyses = cursor.views.map(({ analysis }) => analysis);
  const found = mentionsLike(mentionsAt(cursor), analyses, workspace).filter(({ span }) => files.has(span.file));
  return distinct(found.map(({ span }) => ({ range: rangeOf(span) })));
}

function mentionsLike(asked: readonly Mention[], analyses: readonly Analysis[], { buffers }: Workspace): Mention[] {
  const keyOf = spanKeys(buffers);
  const wanted = new Set(asked.map((mention) => identityOf(mention, keyOf)));
  return analyses
    .flatMap(({ mentions }) => mentions.all.filter((mention) => wanted.has(identityOf(mention, keyOf))))
    .sort(({ span: a }, { span: b }) => a.file.path.localeCompare(b.file.path) || a.start - b.start);
}

function isDeclaration({ span, meaning }: Mention): boolean {
  const declaration = declarationOf(meaning);
  return declaration?.file === span.file && declaration.start === span.start;
}
