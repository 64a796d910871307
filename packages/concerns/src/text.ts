/** Small operations on text that the whole package must do alike. */
import { createHash } from "node:crypto";

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** Drops a byte order mark; bytes that are not UTF-8 become U+FFFD. */
export function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** Paths and lines are kept as latin1 strings, one character a byte, so that no byte is lost. This gives their text. */
export function fromRaw(raw: string): string {
  return /[\x80-\xff]/.test(raw) ? Buffer.from(raw, "latin1").toString() : raw;
}

/** Some compilers read UTF-16, so saving a source file in it must not hide its code. */
export function isUtf16(bytes: Buffer | undefined): boolean {
  return /^(fffe|feff)/.test(bytes?.toString("hex", 0, 2) ?? "");
}

/** Of UTF-16 that was read as UTF-8. Diffs split lines by byte, so only ASCII survives, with a NUL beside it. */
export function asciiOfUtf16(text: string): string {
  return text.replace(/^\uFFFD+|\0|\r\0*$/g, "");
}

/** Control and direction characters, line separators, and the `##[` that CI runners obey anywhere in a line. */
const UNSAFE = /(?!\t)[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]|(?<=##(?:vso)?)\[/gu;

/** One line that a terminal or a CI log shows and does not act on. The escapes are also valid inside a JSON string. */
export function printable(text: string): string {
  return text.replace(UNSAFE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function shortId(commit: string): string {
  return commit.slice(0, 10);
}

/** An order that no locale changes. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
