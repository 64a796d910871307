/** From the text between a string's quotes to the characters it stands for. */
import { type MappedText, rewrite, slice } from "./mapped-text";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", '"': '"', "\\": "\\" };

/** A backslash before any other character stays, so that `"\d"` needs no doubling. */
export function applyEscapes(raw: MappedText, onInvalid: (sequence: string, offset: number) => void): MappedText {
  const source = withPlainLineEndings(raw);
  if (!source.text.includes("\\")) return source;
  return rewrite(source, /\\(?:[ntr"\\]|u\{\w*\})/g, (sequence, at) => {
    const character = ESCAPES[sequence.charAt(1)] ?? characterOf(sequence.slice(3, -1));
    if (character === undefined) onInvalid(sequence, source.offsetOf(at));
    return character ?? "";
  });
}

function characterOf(hex: string): string | undefined {
  const codePoint = Number(`0x${hex}`);
  const isScalar = codePoint <= 0x10ffff && (codePoint < 0xd800 || codePoint > 0xdfff);
  return isScalar ? String.fromCodePoint(codePoint) : undefined;
}

/** Drops the line breaks next to a long string's quotes, and the indentation its lines share. */
export function trimLongString(raw: MappedText): MappedText {
  const source = withPlainLineEndings(raw);
  const { text } = source;
  const start = text.startsWith("\n") ? 1 : 0;
  const lastBreak = text.lastIndexOf("\n");
  const endsBlank = lastBreak >= start && /^[ \t]*$/.test(text.slice(lastBreak + 1));
  const body = slice(source, start, endsBlank ? lastBreak : text.length);
  const indentation = sharedIndentation(body.text);
  return rewrite(body, /(?<=^|\n)[ \t]+/g, (blanks) => blanks.slice(indentation));
}

function sharedIndentation(text: string): number {
  let smallest = Infinity;
  for (const line of text.split("\n")) {
    const width = line.search(/[^ \t]/);
    if (width >= 0) smallest = Math.min(smallest, width);
  }
  return smallest === Infinity ? 0 : smallest;
}

function withPlainLineEndings(source: MappedText): MappedText {
  return source.text.includes("\r") ? rewrite(source, /\r\n?/g, () => "\n") : source;
}
