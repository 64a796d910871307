/**
 * The one unified diff that `delta_sha` hashes: git's format with full object ids, three lines of context, no
 * function context and no renames. Its bytes are part of the ledger's format.
 */
import type { ChangedFile, Side } from "./file";
import { CONTEXT_LINES, type Edit, type LineDiff } from "./lines";

/** One file's section, as a latin1 string. */
export async function formatFile(file: ChangedFile): Promise<string> {
  const { before, after } = file;
  const rawPath = (after ?? before)?.rawPath ?? "";
  const [oldName, newName] = [quote(`a/${rawPath}`), quote(`b/${rawPath}`)];
  const header = `diff --git ${oldName} ${newName}\n${modeLines(before, after)}`;
  if (before?.id === after?.id) return header;
  const start = header + indexLine(before, after);
  const [oldLabel, newLabel] = [before ? oldName : "/dev/null", after ? newName : "/dev/null"];
  const compared = await file.compare();
  if (!compared.diff || compared.before === "binary" || compared.after === "binary") {
    return `${start}Binary files ${oldLabel} and ${newLabel} differ\n`;
  }
  if (compared.diff.edits.length === 0) return start;
  return `${start}--- ${endLabel(oldLabel)}+++ ${endLabel(newLabel)}${formatHunks(compared.diff)}`;
}

function modeLines(before: Side | undefined, after: Side | undefined): string {
  if (!before) return `new file mode ${after?.mode}\n`;
  if (!after) return `deleted file mode ${before.mode}\n`;
  return before.mode === after.mode ? "" : `old mode ${before.mode}\nnew mode ${after.mode}\n`;
}

function indexLine(before: Side | undefined, after: Side | undefined): string {
  const none = "0".repeat((before ?? after)?.id.length ?? 0);
  const mode = before && before.mode === after?.mode ? ` ${before.mode}` : "";
  return `index ${before?.id ?? none}..${after?.id ?? none}${mode}\n`;
}

/** A tab tells `patch` where a name with spaces ends. */
function endLabel(label: string): string {
  return label.includes(" ") ? `${label}\t\n` : `${label}\n`;
}

/** C-style quoting, as git does it by default. */
function quote(rawName: string): string {
  const escaped = rawName.replace(/[^ !#-[\]-~]/g, (char) => {
    const letter = 'abtnvfr"\\'['\x07\b\t\n\v\f\r"\\'.indexOf(char)];
    return `\\${letter ?? char.charCodeAt(0).toString(8).padStart(3, "0")}`;
  });
  return escaped === rawName ? rawName : `"${escaped}"`;
}

export function formatHunks(diff: LineDiff): string {
  const hunks: [Edit, ...Edit[]][] = [];
  let previousEnd = Number.NEGATIVE_INFINITY;
  for (const edit of diff.edits) {
    if (edit.beforeStart - previousEnd > 2 * CONTEXT_LINES) hunks.push([edit]);
    else hunks.at(-1)?.push(edit);
    previousEnd = edit.beforeStart + edit.removed;
  }
  return hunks.map((edits) => formatHunk(diff, edits)).join("");
}

function formatHunk({ offset, before, after }: LineDiff, edits: [Edit, ...Edit[]]): string {
  const [first] = edits;
  const start = Math.max(0, first.beforeStart - CONTEXT_LINES);
  let [position, growth, body] = [start, 0, ""];
  for (const { beforeStart, removed, afterStart, added } of edits) {
    body += marked(" ", before.slice(position, beforeStart));
    position = beforeStart + removed;
    body += marked("-", before.slice(beforeStart, position)) + marked("+", after.slice(afterStart, afterStart + added));
    growth += added - removed;
  }
  const end = Math.min(before.length, position + CONTEXT_LINES);
  const oldRange = range(offset + start, end - start);
  const newRange = range(offset + start + first.afterStart - first.beforeStart, end - start + growth);
  return `@@ -${oldRange} +${newRange} @@\n${body}${marked(" ", before.slice(position, end))}`;
}

function range(linesBefore: number, length: number): string {
  if (length === 1) return `${linesBefore + 1}`;
  return `${length === 0 ? linesBefore : linesBefore + 1},${length}`;
}

function marked(sign: string, lines: readonly string[]): string {
  if (lines.length === 0) return "";
  const text = sign + lines.join(sign);
  return text.endsWith("\n") ? text : `${text}\n\\ No newline at end of file\n`;
}
