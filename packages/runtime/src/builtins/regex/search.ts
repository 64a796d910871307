/** Prepares a pattern and a text for RE2, which matches in linear time whatever the pattern. */
import { createRequire } from "node:module";
import type * as re2js from "re2js";
import { raise } from "../../errors";
import { type CodePoints, TextBuilder } from "../../values/text";
import { refusePattern, type Token, translate, WORD_CHARACTER } from "./syntax";

export interface Search {
  readonly regex: re2js.RE2JS;
  /** What to match against: the text, or a stand-in for it. */
  readonly subject: string;
  /** The part of the real text between two positions of the subject. */
  slice(from: number, to?: number): string;
}

interface Pattern {
  readonly tokens: readonly Token[];
  readonly regex: re2js.RE2JS;
  readonly usesWordBoundary: boolean;
}

const MAX_PATTERN_LENGTH = 10_000;
const MAX_EXPANDED_LENGTH = 100_000;
const MAX_CACHED = 128;
const WORD_STAND_INS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
const FIRST_OTHER_STAND_IN = 0x2800;

export class Searches {
  private readonly patterns = new Map<string, Pattern>();
  private readonly regexes = new Map<string, re2js.RE2JS>();

  constructor(private readonly codePoints: CodePoints) {}

  prepare(source: string, text: string): Search {
    const pattern = cached(this.patterns, source, parse);
    if (pattern.usesWordBoundary && /\P{ASCII}/u.test(text)) return this.withStandIns(pattern.tokens, text);
    return { regex: pattern.regex, subject: text, slice: (from, to) => text.slice(from, to) };
  }

  /**
   * RE2's `\b` knows only ASCII words. So each character of the text is swapped for a stand-in that
   * is an ASCII word character just when the real one is a Unicode one, and each token that matches
   * a character is swapped for the class of the stand-ins for what it matched.
   */
  private withStandIns(tokens: readonly Token[], text: string): Search {
    const singles = [...new Set(tokens.flatMap(({ alone }) => alone ?? []))];
    const regexes = singles.map((single) => cached(this.regexes, single, compile));
    const standIns = chooseStandIns(new Set(text), regexes);
    const classes = new Map(singles.map((single, i) => [single, classOf(regexes[i] as re2js.RE2JS, standIns)]));
    const source = tokens.map(({ source, alone }) => (alone === undefined ? source : classes.get(alone))).join("");
    const subject = new TextBuilder();
    for (const character of text) subject.add(standIns.get(character) as string);
    return {
      regex: cached(this.regexes, source, compile),
      subject: subject.text(),
      slice: (from, to = Infinity) => this.codePoints.slice(text, from, to),
    };
  }
}

/** Characters that no token tells apart share a stand-in. A line break is its own, for `^` and `$`. */
function chooseStandIns(characters: ReadonlySet<string>, singles: readonly re2js.RE2JS[]): Map<string, string> {
  const words = new Map<string, string>();
  const others = new Map<string, string>();
  function standIn(character: string): string {
    const isWord = WORD_CHARACTER.test(character);
    const chosen = isWord ? words : others;
    const signature = singles.map((single) => Number(single.test(character))).join("");
    const next = isWord ? WORD_STAND_INS[words.size] : String.fromCharCode(FIRST_OTHER_STAND_IN + others.size);
    const choice = chosen.get(signature) ?? next ?? raise("range", TOO_MANY_LETTERS);
    chosen.set(signature, choice);
    return choice;
  }
  return new Map(Array.from(characters, (character) => [character, character === "\n" ? "\n" : standIn(character)]));
}

const TOO_MANY_LETTERS = `on text beyond ASCII, a regex with \\b may tell apart at most ${WORD_STAND_INS.length} letters`;

/** No stand-in is NUL, which keeps the class from being empty. */
function classOf(single: re2js.RE2JS, standIns: ReadonlyMap<string, string>): string {
  const members = new Set<string>();
  for (const [character, standIn] of standIns) if (single.test(character)) members.add(standIn);
  return `(?-i:[\\x00${[...members].sort().join("")}])`;
}

function parse(source: string): Pattern {
  if (source.length > MAX_PATTERN_LENGTH) raise("range", "a regex may have at most 10,000 characters");
  const tokens = translate(source);
  if (expandedLength(tokens) > MAX_EXPANDED_LENGTH) {
    raise("range", "a regex may have at most 100,000 characters once counts such as {50} are written out");
  }
  return {
    tokens,
    regex: compile(tokens.map((token) => token.source).join(""), source),
    usesWordBoundary: tokens.some((token) => token.source === "\\b" || token.source === "\\B"),
  };
}

/** RE2 compiles `x{50}` as fifty copies of `x`. */
function expandedLength(tokens: readonly Token[]): number {
  const groupStarts: number[] = [];
  let [length, startOfLast] = [0, 0];
  for (const { source, alone } of tokens) {
    const count = /^\{(?:\d+,)?(\d+),?\}$/.exec(source)?.[1];
    if (alone !== undefined) startOfLast = length++;
    else if (count) length += (length - startOfLast) * Math.max(Number(count) - 1, 0);
    else if (source === ")") startOfLast = groupStarts.pop() ?? 0;
    else if (source.startsWith("(") && !source.endsWith(")")) groupStarts.push(length);
  }
  return length;
}

function compile(translated: string, source = translated): re2js.RE2JS {
  // Loaded at first use: it takes longer to load than the rest of the runtime, and few programs need it.
  const { RE2JS, RE2JSSyntaxException } = createRequire(import.meta.url)("re2js") as typeof re2js;
  try {
    return RE2JS.compile(translated);
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) refusePattern(source, error.getDescription());
    throw error;
  }
}

/** When the cache is full, its oldest entry goes. */
function cached<Entry>(cache: Map<string, Entry>, key: string, make: (key: string) => Entry): Entry {
  let entry = cache.get(key);
  if (entry === undefined) {
    entry = make(key);
    if (cache.size === MAX_CACHED) cache.delete(cache.keys().next().value as string);
    cache.set(key, entry);
  }
  return entry;
}
