/** The keys that read a file's content: `added`, `removed` and `code`. */
import { type LineRun, overlaps } from "../diff/changed-lines";
import type { ChangedFile, Comparison } from "../diff/file";
import { asciiOfUtf16, decode, isUtf16 } from "../text";
import { findCode, languageOf } from "./code";
import { type Finding, type Match, match } from "./match";
import type { Predicate, Trigger } from "./trigger";

/** For one key in one file. That many are already too much for a rubric, so none is kept from its judge. */
const MAX_MATCHES = 10_000;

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

function linesMatching(kind: "added" | "removed", path: string, runs: readonly LineRun[], holds: Predicate): Match[] {
  const matches: Match[] = [];
  for (const { first, texts } of runs) {
    for (let index = 0; index < texts.length && matches.length < MAX_MATCHES; index++) {
      const text = texts[index];
      if (text !== undefined && holds(text)) matches.push(match(kind, path, first + index, text));
    }
  }
  return matches;
}

async function codeMatching(
  file: ChangedFile,
  added: readonly LineRun[],
  patterns: readonly string[],
): Promise<Match[]> {
  const [language, bytes] = [languageOf(file.path), await file.bytes(file.after)];
  if (!overlaps(added, 1, Number.POSITIVE_INFINITY) || !language || !bytes) return [];
  // A parser takes a NUL for the end of the file, or for an error that swallows what follows.
  const source = isUtf16(bytes) ? asciiOfUtf16(decode(bytes)) : decode(bytes).replaceAll("\0", " ");
  return (await findCode({ path: file.path, language, source }, patterns))
    .filter(({ firstLine, lastLine }) => overlaps(added, firstLine, lastLine))
    .map(({ firstLine, text }) => match("code", file.path, firstLine, text));
}
