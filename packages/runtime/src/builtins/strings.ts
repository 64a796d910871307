/** Builtins on text, and those that look for something in a String or a collection alike. */
import { keyText, outOfBounds } from "../values/access";
import { concatenate } from "../values/arithmetic";
import { equal } from "../values/compare";
import { display } from "../values/display";
import { checkListLength, checkTextLength, MAX_LIST_LENGTH } from "../values/limits";
import { SomaMap } from "../values/map";
import { PairMemo } from "../values/pair-memo";
import { countCodePoints, joinTexts, leadingText, limitedText, TextBuilder } from "../values/text";
import { TextCache } from "../values/text-cache";
import { fieldsOf, isList, type List, type Value } from "../values/value";
import { asCharacter, asCount, asList, asString, refuse } from "./arguments";
import type { BuiltinContext, Implementations } from "./implementation";
import { joinRows } from "./rows";
import { trimmed, wordsOf } from "./whitespace";

export function stringBuiltins({ codePoints }: BuiltinContext): Implementations {
  return {
    concat: (a: Value, b: Value) => (isList(a) && isList(b) ? concatenate(a, b) : limitedText(display(a) + display(b))),
    split: (text, separator) => split(asString("split", text), asString("split", separator)),
    fields: (text) => wordsOf(asString("fields", text)),
    word_count: countWords,
    join,
    replace: (text, old, fresh) =>
      replace(asString("replace", text), asString("replace", old), asString("replace", fresh)),
    contains,
    starts_with: (text, prefix) => asString("starts_with", text).startsWith(asString("starts_with", prefix)),
    ends_with: (text, suffix) => asString("ends_with", text).endsWith(asString("ends_with", suffix)),
    index_of: indexOf,
    substring: (text, from, to) =>
      codePoints.slice(asString("substring", text), asCount("substring", from), asCount("substring", to)),
    trim,
    lowercase: (value: Value) => limitedText(display(value).toLowerCase()),
    uppercase: (value: Value) => limitedText(display(value).toUpperCase()),
    pad_left: (value: Value, width, fill) => pad("pad_left", display(value), width, fill),
    pad_right: (value: Value, width, fill) => pad("pad_right", display(value), width, fill),
    escape_html: (value: Value) => escapeHtml(display(value)),
    chr: (code) => asCharacter("chr", code),
    ord: (text) => asString("ord", text).codePointAt(0) ?? refuse("ord", "a String that is not empty", text),
    ...byteBuiltins(),
  };
}

function byteBuiltins(): Implementations {
  // `null` stands for ASCII text, whose bytes are its units.
  const utf8 = new TextCache((text) => (Buffer.byteLength(text) === text.length ? null : Buffer.from(text)));
  return {
    str_len(value: Value): number {
      const text = asString("str_len", value);
      return (utf8.get(text) ?? text).length;
    },
    str_at(value: Value, index: Value): number {
      const text = asString("str_at", value);
      const position = asCount("str_at", index);
      const bytes = utf8.get(text);
      const length = bytes === null ? text.length : bytes.length;
      if (position < 0 || position >= length) outOfBounds("string", index, length);
      return bytes === null ? text.charCodeAt(position) : (bytes[position] as number);
    },
    str_eq: (a, b) => asString("str_eq", a) === asString("str_eq", b),
  };
}

function split(text: string, separator: string): List {
  if (separator === "") {
    checkListLength(countCodePoints(text));
    return Array.from(text);
  }
  const pieces = text.length < MAX_LIST_LENGTH ? text.split(separator) : text.split(separator, MAX_LIST_LENGTH + 1);
  checkListLength(pieces.length);
  return pieces;
}

function countWords(source: Value): SomaMap {
  const counts = new SomaMap();
  for (const item of isList(source) ? source : [source]) {
    const text = fieldsOf(item)?.get("content") ?? item;
    if (typeof text !== "string") refuse("word_count", "a String, or a List of Strings or {content} Maps", item);
    for (const word of wordsOf(text.toLowerCase())) counts.set(word, Number(counts.get(word) ?? 0) + 1);
  }
  return counts;
}

function join(items: Value, second: Value = "", field?: Value): Value {
  if (field !== undefined) return joinRows("join", items, second, field);
  const list = asList("join", items);
  const separator = asString("join", second);
  if (list.every((item) => typeof item === "string")) return joinTexts(list, separator);
  const joined = new TextBuilder();
  list.forEach((item, i) => {
    joined.add(i === 0 ? display(item) : separator + display(item));
  });
  return joined.text();
}

/** An empty `old` occurs before and after every character. */
function replace(text: string, old: string, fresh: string): string {
  if (old !== "" && text.length < MAX_LIST_LENGTH) return joinTexts(text.split(old), fresh);
  const result = new TextBuilder();
  let copied = 0;
  if (old === "") {
    for (const character of text) result.add(fresh + character);
    result.add(fresh);
    return result.text();
  }
  for (let found = text.indexOf(old); found >= 0; found = text.indexOf(old, copied)) {
    result.add(text.slice(copied, found) + fresh);
    copied = found + old.length;
  }
  result.add(text.slice(copied));
  return result.text();
}

function contains(whole: Value, part: Value): boolean {
  if (typeof whole === "string") return whole.includes(display(part));
  if (whole instanceof SomaMap) return whole.has(keyText(part));
  return isList(whole) ? positionIn(whole, part) >= 0 : refuse("contains", "a String, List or Map", whole);
}

function indexOf(whole: Value, part: Value): number {
  if (isList(whole)) return positionIn(whole, part);
  if (typeof whole !== "string") refuse("index_of", "a String or List", whole);
  const unit = whole.indexOf(asString("index_of", part));
  return unit <= 0 ? unit : countCodePoints(whole.slice(0, unit));
}

function positionIn(list: List, item: Value): number {
  if (typeof item === "string") return list.indexOf(item);
  const memo = new PairMemo<boolean>();
  return list.findIndex((element) => equal(element, item, memo));
}

function trim(text: Value, characters?: Value): string {
  if (characters === undefined) return trimmed(asString("trim", text));
  const removed = new Set(asString("trim", characters));
  return trimmed(asString("trim", text), (codePoint) => removed.has(String.fromCodePoint(codePoint)));
}

function pad(builtin: "pad_left" | "pad_right", text: string, width: Value | undefined, fill: Value = ""): string {
  const filler = padding(text, asCount(builtin, width), display(fill) || " ");
  return builtin === "pad_left" ? filler + text : text + filler;
}

/** What `text` lacks of `width` code points, made by cycling through `fill`. */
export function padding(text: string, width: number, fill: string): string {
  checkTextLength(width);
  const missing = Math.max(width - countCodePoints(text), 0);
  const cycle = countCodePoints(fill);
  return fill.repeat(Math.floor(missing / cycle)) + leadingText(fill, missing % cycle);
}

const ENTITIES = [
  ["&", "&amp;"],
  ["<", "&lt;"],
  [">", "&gt;"],
  ['"', "&quot;"],
  ["'", "&#39;"],
] as const;

function escapeHtml(text: string): string {
  return ENTITIES.reduce((escaped, [character, entity]) => replace(escaped, character, entity), text);
}
