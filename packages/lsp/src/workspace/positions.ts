/** Between spans and the protocol's positions. Both count UTF-16 units; a finding's column counts characters. */
import type { Location, SourceFile, Span } from "@soma/lang";
import type * as lsp from "vscode-languageserver";
import type { Buffers } from "./buffers";

export function positionAt(file: SourceFile, offset: number): lsp.Position {
  const line = file.lineAt(offset);
  // If the editor sends a byte order mark, it counts it too.
  return { line: line - 1, character: offset - (line === 1 ? 0 : file.line(line).start) };
}

export function rangeOf({ file, start, end }: Span): lsp.Range {
  return { start: positionAt(file, start), end: positionAt(file, end) };
}

export function locationOf(span: Span, buffers: Buffers): lsp.Location {
  return { uri: buffers.uriOf(span.file.path), range: rangeOf(span) };
}

export function offsetOf({ line, column }: Location, file: SourceFile): number {
  const { start, end } = file.line(line);
  return start + [...file.text.slice(start, end)].slice(0, column - 1).join("").length;
}

/** A cursor just after the last character is still on it. */
export function touches({ start, end }: Span, offset: number): boolean {
  return start <= offset && offset <= end;
}

/** The same for the same text in every program that holds the file. */
export function keyOf({ file, start }: Span, buffers: Pick<Buffers, "identify">): string {
  return `${buffers.identify(file.path)}:${start}`;
}

export function distinct<Item>(items: readonly Item[], identity: (item: Item) => unknown = JSON.stringify): Item[] {
  return [...new Map(items.map((item) => [identity(item), item])).values()];
}
