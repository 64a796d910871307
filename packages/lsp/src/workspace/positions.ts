/** Between spans and the protocol's positions. Both count UTF-16 units; a finding's column counts characters. */
import type { Files, Location, SourceFile, Span } from "@soma/lang";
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

/** Gives keys that are the same for the same place in every program that holds the file. */
export function spanKeys(files: Files): (span: Span) => string {
  const identities = new Map<SourceFile, string>();
  return ({ file, start }) => {
    if (!identities.has(file)) identities.set(file, files.identify(file.path));
    return `${identities.get(file)}:${start}`;
  };
}
