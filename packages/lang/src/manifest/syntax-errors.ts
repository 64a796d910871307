/** The TOML parser says where it stopped. This says why, for the mistakes that people really make. */
import type { ParseError } from "toml-eslint-parser";
import { codePointOf, plainFormOf } from "../diagnostics/look-alikes";
import type { Reporter } from "../diagnostics/reporter";
import type { SourceFile } from "../source/source-file";

const USUAL_ADVICE = "Write one `key = value` a line, with strings in quotes and each key and `[table]` once.";

/** By how the text goes on from where the parser stopped. */
const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/^;/, "TOML has no `;`: write `,` between the items of a list, and `#` before a comment."],
  [/^\/\//, "Start a comment with `#`."],
  [/^```/, "Remove this Markdown fence."],
  [/^<{7}/, "Resolve this merge conflict."],
  [/^(True|False)\b/, "Write `true` or `false`."],
];

export function reportSyntaxError({ index, message }: ParseError, file: SourceFile, reporter: Reporter): void {
  const { text } = file;
  const start = Math.min(index, text.trimEnd().length);
  // A no-break space or a curly quote looks right in the code frame, so the message has to name it.
  const odd = /^[^\t\r\n -~]/u.exec(text.slice(start))?.[0];
  const problem = message.replace(/^./, (first) => first.toLowerCase());
  reporter.report(
    "manifest-syntax",
    { file, start, end: Math.min(start + 1, text.length) },
    odd
      ? { problem: `${problem} (the character ${codePointOf(odd)})`, advice: adviceOn(odd) }
      : { problem, advice: adviceAt(start, text) },
  );
}

function adviceAt(offset: number, text: string): string {
  if (/\r(?!\n)/.test(text)) return "Save the file with LF or CRLF line endings: some of its lines end in CR alone.";
  if (text[offset - 1] === "\\") return "Write `/` in a path, and `\\\\` for a backslash.";
  return ADVICE.find(([pattern]) => pattern.test(text.slice(offset)))?.[1] ?? USUAL_ADVICE;
}

function adviceOn(character: string): string {
  const plain = plainFormOf(character);
  if (plain === undefined) return "Remove it, or put the text that holds it in quotes.";
  return `Write a plain ${plain === " " ? "space" : `\`${plain}\``} in its place.`;
}
