/**
 * The one unified diff that `delta_sha` hashes: git's format with full object ids, three lines of context, no
 * function context and no renames. Its bytes are part of the ledger's format.
 */
import type { Comparison, Side } from "./file";
import { CONTEXT_LINES, type Edit, type LineDiff } from "./lines";

/** One file's section, as a latin1 string. */
export function formatFile(compared: Comparison): string {
  const { before, after } = compared.file;
  const rawPath = (after ?? before)?.rawPath ?? "";
  const [oldName, newName] = [quote(`a/${rawPath}`), quote(`b/${rawPath}`)];
  const header = `diff --git ${oldName} ${newName}\n${modeLines(before, after)}`;
  if (before?.id === after?.id) return header;
  const start = header + indexLine(before, after);
  const [oldLabel, newLabel] = [before ? oldName : "/dev/null", after ? newName : "/dev/null"];
  if (!compared.diff || compared.before === "binary" || compared.after === "binary") {
    return `${start}Binary files ${oldLabel} and ${newLabel} differ\n`;
  }
  if (compared.diff.edits.length === 0) return start;
  return `${start}--- ${endLabel(oldLabel)}+++ ${endLabel(newLabel)}${hunksOf(compared.diff).map(formatHunk).join("")}`;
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

/** Edits so close that their context touches. */
export type Hunk = [Edit, ...Edit[]];

export function hunksOf({ edits }: LineDiff): Hunk[] {
  const hunks: Hunk[] = [];
  let previousEnd = Number.NEGATIVE_INFINITY;
  for (const edit of edits) {
    if (edit.beforeStart - previousEnd > 2 * CONTEXT_LINES) hunks.push([edit]);
    else hunks.at(-1)?.push(edit);
    previousEnd = edit.beforeStart + edit.removed.length;
  }
  return hunks;
}

export function formatHunk(edits: Hunk): string {
  const [first] = edits;
  const start = first.beforeStart - first.lead.length;
  let [position, growth, body] = [start, 0, ""];
  for (const [index, { beforeStart, removed, added, lead, trail }] of edits.entries()) {
    // Context is shown once: up to the next edit as this one's trail, and what that leaves as the next one's lead.
    const end = beforeStart + removed.length;
    const shown = trail.slice(0, (edits[index + 1]?.beforeStart ?? Number.POSITIVE_INFINITY) - end);
    body += marked(" ", lead.slice(lead.length - (beforeStart - position)));
    body += marked("-", removed) + marked("+", added) + marked(" ", shown);
    position = end + shown.length;
    growth += added.length - removed.length;
  }
  const newRange = range(first.afterStart - first.lead.length, position - start + growth);
  return `@@ -${range(start, position - start)} +${newRange} @@\n${body}`;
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
