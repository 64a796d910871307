/** The keys that read a file's content: `added`, `removed` and `code`. */
import type { ChangedFile, Comparison, Line } from "../diff/file";
import { asciiOfUtf16, decode, isUtf16 } from "../text";
import { findCode, languageOf } from "./code";
import { type Finding, type Match, match } from "./match";
import type { Predicate, Trigger } from "./trigger";

export function readsContent({ added, removed, code }: Trigger): boolean {
  return Boolean(added || removed || code);
}

/** Undefined when the file has to be read. */
export function withoutReading(trigger: Trigger, { before, after, path }: ChangedFile): Finding | undefined {
  const lacksSide = (trigger.removed && !before) || ((trigger.added || trigger.code) && !after);
  if (lacksSide || before?.id === after?.id) return [];
  const kind = (after ?? before)?.kind;
  if (kind === "symlink" || kind === "submodule") return kind;
  return trigger.code && !languageOf(path) ? "unknown language" : undefined;
}

/** The matches of `added` and `removed`; none unless each of them that the trigger has holds. */
export function matchLines(trigger: Trigger, compared: Comparison): Finding {
  const { file } = compared;
  const lines = compared.lines();
  if (!lines) return whenUnreadable(compared);
  const removed = trigger.removed && linesMatching("removed", file.before?.path ?? "", lines.removed, trigger.removed);
  const added = trigger.added && linesMatching("added", file.path, lines.added, trigger.added);
  return removed?.length === 0 || added?.length === 0 ? [] : (removed ?? []).concat(added ?? []);
}

/** The same, for a trigger that also has `code`. The file is parsed only once the other keys hold. */
export async function matchCode(trigger: Trigger, compared: Comparison): Promise<Finding> {
  const [lines, found] = [compared.lines(), matchLines(trigger, compared)];
  if (!lines || typeof found === "string" || (found.length === 0 && (trigger.added || trigger.removed))) return found;
  const code = await codeMatching(compared.file, lines.added, trigger.code ?? []);
  return code.length === 0 ? [] : found.concat(code);
}

/** Padding a file past the limit, or moving it to Git LFS, must not take it out of sight, so that fires. */
function whenUnreadable({ file, before, after }: Comparison): Finding {
  if (before !== "text") {
    return (["oversized", "Git LFS"] as const).find((why) => why === before || why === after) ?? "binary";
  }
  const fate = after === "oversized" ? "grew past 16 MiB" : "moved to Git LFS";
  return [match("file", file.path, null, `${fate}, and can no longer be scanned`)];
}

function linesMatching(kind: "added" | "removed", path: string, lines: readonly Line[], holds: Predicate): Match[] {
  return lines.filter((line) => holds(line.text)).map((line) => match(kind, path, line.number, line.text));
}

async function codeMatching(file: ChangedFile, added: readonly Line[], patterns: readonly string[]): Promise<Match[]> {
  const [language, bytes] = [languageOf(file.path), await file.bytes(file.after)];
  if (added.length === 0 || !language || !bytes) return [];
  // A parser takes a NUL for the end of the file, or for an error that swallows what follows.
  const source = isUtf16(bytes) ? asciiOfUtf16(decode(bytes)) : decode(bytes).replaceAll("\0", " ");
  const addedLines = new Set(added.map((line) => line.number));
  return (await findCode({ path: file.path, language, source }, patterns))
    .filter(({ firstLine, lastLine }) => {
      for (let line = firstLine; line <= lastLine; line++) if (addedLines.has(line)) return true;
      return false;
    })
    .map(({ firstLine, text }) => match("code", file.path, firstLine, text));
}
