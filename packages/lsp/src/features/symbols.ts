/** The outline of a document, and the search for declarations in all programs. */
import { type Span, textOf, typeText } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { type DocumentSymbol, type SymbolInformation, SymbolKind } from "vscode-languageserver";
import { distinct } from "../collections";
import type { View } from "../workspace/cursor";
import { rangeOf } from "../workspace/positions";
import type { Workspace } from "../workspace/workspace";

/** The editor asks again as the query grows. */
const MAX_RESULTS = 500;

export function outline([view]: readonly View[]): DocumentSymbol[] {
  return view?.analysis.program.modules.find(({ file }) => file === view.file)?.cells.flatMap(cellSymbol) ?? [];
}

/** A name matches if it has the query's characters in order, in either case. */
export function search(query: string, workspace: Workspace): SymbolInformation[] {
  const found = new Map<string, SymbolInformation[]>();
  let count = 0;
  for (const { program } of workspace.all()) {
    for (const { file, cells } of program.modules) {
      const uri = workspace.buffers.uriOf(file.path);
      if (found.has(uri)) continue;
      const symbols = flattened(cells.flatMap(cellSymbol), uri).filter(({ name }) => hasInOrder(name, query));
      found.set(uri, symbols);
      count += symbols.length;
    }
    if (count >= MAX_RESULTS) break;
  }
  return [...found.values()].flat().slice(0, MAX_RESULTS);
}

/** For an editor that shows no tree. */
export function flattened(
  symbols: readonly DocumentSymbol[],
  uri: string,
  containerName?: string,
): SymbolInformation[] {
  return symbols.flatMap(({ name, kind, selectionRange: range, children = [] }) => [
    { name, kind, containerName, location: { uri, range } },
    ...flattened(children, uri, name),
  ]);
}

function hasInOrder(name: string, query: string): boolean {
  const wanted = query.toLowerCase();
  return [...name.toLowerCase()].reduce((next, letter) => next + Number(letter === wanted[next]), 0) === wanted.length;
}

/** None for a name that has not been typed yet. */
function symbol(
  name: syntax.Identifier,
  kind: SymbolKind,
  whole: Span,
  more?: Partial<DocumentSymbol>,
): DocumentSymbol[] {
  return name.text === ""
    ? []
    : [{ name: name.text, kind, range: rangeOf(whole), selectionRange: rangeOf(name.span), ...more }];
}

function cellSymbol({ name, kind, span, sections }: syntax.CellDeclaration): DocumentSymbol[] {
  const more = { detail: kind === "plain" ? undefined : kind, children: sections.flatMap(sectionSymbols) };
  return symbol(name, kind === "type" ? SymbolKind.Enum : SymbolKind.Class, span, more);
}

function sectionSymbols(section: syntax.Section): DocumentSymbol[] {
  switch (section.kind) {
    case "handler": {
      const detail = `(${section.parameters.map(({ name, type }) => `${name.text}: ${typeText(type)}`).join(", ")})`;
      return symbol(section.name, SymbolKind.Method, section.span, { detail });
    }
    case "memory":
      return section.slots.flatMap(({ name, type, span }) =>
        symbol(name, SymbolKind.Field, span, { detail: typeText(type) }),
      );
    case "machine": {
      const ends = section.edges.flatMap(({ from, to }) => (from ? [from, to] : [to]));
      const states = distinct([...section.initials, ...ends], ({ text }) => text);
      const children = states.flatMap((state) => symbol(state, SymbolKind.EnumMember, state.span));
      return symbol(section.name, SymbolKind.Enum, section.span, { children });
    }
    case "every":
    case "after": {
      const name = {
        text: `${section.kind} ${textOf(section.period.span)}`,
        span: { ...section.span, end: section.span.start + section.kind.length },
      };
      return symbol(name, SymbolKind.Event, section.span);
    }
    case "variants":
      return section.variants.flatMap(({ name, span }) => symbol(name, SymbolKind.EnumMember, span));
    case "prove":
      return section.rules.flatMap(({ name, span }) => symbol(name, SymbolKind.Boolean, span));
    case "interior":
      return section.cells.flatMap(cellSymbol);
    case "face":
    case "cost":
    case "scale":
    case "runtime":
    case "rules":
      return [];
  }
}
