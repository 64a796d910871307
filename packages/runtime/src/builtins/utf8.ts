/** Bytes from a file or standard input as text. Replacing what is not UTF-8 would store a wrong name without a word. */
import { isUtf8 } from "node:buffer";
import { limitedText, lineAt } from "../values/text";

/** A byte order mark is dropped. */
export function utf8Text(bytes: Uint8Array, refuse: (problem: string) => never): string {
  const text = new TextDecoder().decode(bytes);
  if (isUtf8(bytes)) return limitedText(text);
  return refuse(`line ${lineAt(text, text.indexOf("\ufffd"))} is not UTF-8; save the file with that encoding`);
}
