/** The keys that read a file's content: `added`, `removed` and `code`. */
import type { ChangedFile, Line } from "../diff/file";
import { asciiOfUtf16, decode, isUtf16 } from "../text";
import { findCode, languageOf } from "./code";
import { type Finding, type Match, match } from "./match";
import type { Predicate, Trigger } from "./trigger";

export function readsContent({ added, removed, code }: Trigger): boolean {
  return Boolean(added || removed || code);
}

/** The matches of all such keys; none unless every one of them holds. */
export async function matchContent(trigger: Trigger, file: ChangedFile): Promise<Finding> {
  const { before, after } = file;
  const lacksSide = (trigger.removed && !before) || ((trigger.added || trigger.code) && !after);
  if (lacksSide || before?.id === after?.id) return [];
  const kind = (after ?? before)?.kind;
  if (kind === "symlink" || kind === "submodule") return kind;
  if (trigger.code && !languageOf(file.path)) return "unknown language";
  const lines = await file.lines();
  if (!lines) return whenUnreadable(file);
  const removed = trigger.removed && matchLines("removed", before?.path ?? "", lines.removed, trigger.removed);
  const added = trigger.added && matchLines("added", file.path, lines.added, trigger.added);
  if (removed?.length === 0 || added?.length === 0) return [];
  const code = trigger.code && (await matchCode(file, lines.added, trigger.code));
  return code?.length === 0 ? [] : (removed ?? []).concat(added ?? [], code ?? []);
}

/** Padding a file past the limit, or moving it to Git LFS, must not take it out of sight, so that fires. */
async function whenUnreadable(file: ChangedFile): Promise<Finding> {
  const { before, after } = await file.compare();
  if (before !== "text")
    return (["oversized", "Git LFS"] as const).find((why) => why === before || why === after) ?? "binary";
  const fate = after === "oversized" ? "grew past 16 MiB" : "moved to Git LFS";
  return [match("file", file.path, null, `${fate}, and can no longer be scanned`)];
}

function matchLines(kind: "added" | "removed", path: string, lines: readonly Line[], holds: Predicate): Match[] {
  return lines.filter((line) => holds(line.text)).map((line) => match(kind, path, line.number, line.text));
}

async function matchCode(file: ChangedFile, added: readonly Line[], patterns: readonly string[]): Promise<Match[]> {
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
