/** Reads one file, turning each way in which that can go wrong into a diagnostic. */
import type { Reporter } from "../diagnostics/reporter";
import { MAX_MANIFEST_BYTES, MAX_SOURCE_BYTES } from "../limits";
import { SourceFile, type Span } from "../source/source-file";
import { type Files, FileTooLarge } from "./files";

/** Gives `undefined` if there is no such file. One that is refused is reported, and reads as empty. */
export function readSource(path: string, files: Files, reporter: Reporter): SourceFile | undefined {
  const limit = path.endsWith(".toml") ? MAX_MANIFEST_BYTES : MAX_SOURCE_BYTES;
  try {
    const text = files.read(path);
    if (text === undefined) return undefined;
    if (isLargerThan(limit, text)) throw new FileTooLarge(path);
    const file = new SourceFile(path, text);
    // A decoder leaves U+FFFD for bytes that are not UTF-8, and in UTF-16 every other byte is NUL.
    const start = text.search(/\uFFFD|\0[^\0]\0/);
    if (start < 0) return file;
    reporter.report("file-not-utf8", { file, start, end: start + 1 }, {});
  } catch (error) {
    const span = startOf(path);
    if (error instanceof FileTooLarge) reporter.report("file-too-large", span, { path, limit: limit / 2 ** 20 });
    else
      reporter.report("file-unreadable", span, {
        path,
        reason: error instanceof Error ? error.message : String(error),
      });
  }
  return new SourceFile(path, "");
}

/** Where to point for a file whose text is not at hand. */
export function startOf(path: string): Span {
  return { file: new SourceFile(path, ""), start: 0, end: 0 };
}

function isLargerThan(limit: number, text: string): boolean {
  if (text.length * 3 <= limit) return false;
  let bytes = 0;
  for (let at = 0; at < text.length && bytes <= limit; at++) {
    const unit = text.charCodeAt(at);
    const isHalfOfAPair = unit >= 0xd800 && unit <= 0xdfff;
    bytes += unit < 0x80 ? 1 : unit < 0x800 || isHalfOfAPair ? 2 : 3;
  }
  return bytes > limit;
}
