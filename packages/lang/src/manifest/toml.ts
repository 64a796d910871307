/** TOML as a tree of tables in which every key and value has its span. Keys live in Maps, so none is special. */
import { type AST, ParseError, parseTOML } from "toml-eslint-parser";
import type { Reporter } from "../diagnostics/reporter";
import { BYTE_ORDER_MARK, type SourceFile, type Span } from "../source/source-file";
import type { ManifestName } from "./manifest";
import { reportSyntaxError } from "./syntax-errors";

export type TomlValue =
  | TomlTable
  | { readonly kind: "array"; readonly items: readonly TomlValue[]; readonly span: Span }
  | { readonly kind: "string"; readonly value: string; readonly span: Span }
  | { readonly kind: "number"; readonly value: number; readonly span: Span }
  | { readonly kind: "boolean"; readonly value: boolean; readonly span: Span }
  /** What no setting takes: a date, or a value nested too deeply. */
  | { readonly kind: "other"; readonly span: Span };

export interface TomlTable {
  readonly kind: "table";
  readonly entries: Map<string, TomlEntry>;
  readonly span: Span;
}

export interface TomlEntry {
  readonly key: ManifestName;
  readonly value: TomlValue;
}

/** No setting lies this deep in inline tables and lists, so the conversion need not recurse further. */
const MAX_DEPTH = 8;

const TOO_BIG = { problem: "a value is too long, or nested too deeply", advice: "Shorten it." };

/** The top-level table, or nothing if the text is not TOML. */
export function parseToml(file: SourceFile, reporter: Reporter): TomlTable | undefined {
  // A space in place of the byte order mark keeps every offset.
  const text = file.text.startsWith(BYTE_ORDER_MARK) ? ` ${file.text.slice(1)}` : file.text;
  try {
    return convertDocument(parseTOML(text).body[0], file);
  } catch (error) {
    if (error instanceof ParseError) reportSyntaxError(error, file, reporter);
    // The parser uses the stack for nested values and for the characters of a string.
    else if (error instanceof RangeError) reporter.report("manifest-syntax", { file, start: 0, end: 0 }, TOO_BIG);
    else throw error;
    return undefined;
  }
}

function convertDocument(document: AST.TOMLTopLevelTable, file: SourceFile): TomlTable {
  const root = emptyTable({ file, start: 0, end: 0 });
  for (const node of document.body) {
    if (node.type === "TOMLKeyValue") {
      addPair(root, node, 0);
    } else if (node.kind === "standard") {
      const table = descend(root, namesOf(node.key, file));
      for (const pair of node.body) addPair(table, pair, 0);
    } else {
      // No setting takes `[[name]]`, so it is enough to know that it is a list of tables.
      const span = spanOf(node.key, file);
      put(root, node.key, { kind: "array", items: [emptyTable(span)], span });
    }
  }
  return root;
}

function addPair(table: TomlTable, { key, value }: AST.TOMLKeyValue, depth: number): void {
  put(table, key, convertValue(value, table.span.file, depth));
}

function put(table: TomlTable, dottedKey: AST.TOMLKey, value: TomlValue): void {
  const path = namesOf(dottedKey, table.span.file);
  const key = path.pop();
  if (key) descend(table, path).entries.set(key.text, { key, value });
}

function descend(from: TomlTable, path: readonly ManifestName[]): TomlTable {
  let table = from;
  for (const key of path) {
    const value = table.entries.get(key.text)?.value ?? emptyTable(key.span);
    if (!table.entries.has(key.text)) table.entries.set(key.text, { key, value });
    table = value.kind === "table" ? value : emptyTable(key.span);
  }
  return table;
}

function convertValue(node: AST.TOMLContentNode, file: SourceFile, depth: number): TomlValue {
  const span = spanOf(node, file);
  if (depth > MAX_DEPTH) return { kind: "other", span };
  if (node.type === "TOMLArray") {
    return { kind: "array", items: node.elements.map((item) => convertValue(item, file, depth + 1)), span };
  }
  if (node.type === "TOMLInlineTable") {
    const table = emptyTable(span);
    for (const pair of node.body) addPair(table, pair, depth + 1);
    return table;
  }
  if (node.kind === "string") return { kind: "string", value: node.value, span };
  if (node.kind === "boolean") return { kind: "boolean", value: node.value, span };
  if (node.kind === "integer" || node.kind === "float") return { kind: "number", value: node.value, span };
  return { kind: "other", span };
}

function emptyTable(span: Span): TomlTable {
  return { kind: "table", entries: new Map(), span };
}

function namesOf({ keys }: AST.TOMLKey, file: SourceFile): ManifestName[] {
  return keys.map((key) => ({ text: key.type === "TOMLBare" ? key.name : key.value, span: spanOf(key, file) }));
}

function spanOf({ range: [start, end] }: AST.TOMLNode, file: SourceFile): Span {
  return { file, start, end };
}
