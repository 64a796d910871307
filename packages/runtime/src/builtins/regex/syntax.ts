/**
 * Translates a pattern from Soma's syntax, which is that of Rust's `regex`, to RE2's.
 * They differ in that RE2's `\w`, `\d` and `\s` know only ASCII, and it lacks `\u` and the flag `x`.
 */
import { raise } from "../../errors";
import { preview } from "../../values/display";

export interface Token {
  /** In RE2's syntax. */
  readonly source: string;
  /** For a token that matches one character, a pattern that does so alone, with the flags in force. */
  readonly alone?: string;
}

const WORD = String.raw`\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\u{200c}\u{200d}`;
export const WORD_CHARACTER = new RegExp(`[${WORD}]`, "u");

/** What each shorthand becomes between brackets. */
const SHORTHANDS: ReadonlyMap<string, string> = new Map([
  ["\\d", "\\p{Nd}"],
  ["\\D", "\\P{Nd}"],
  ["\\s", "\\p{White_Space}"],
  ["\\S", "\\P{White_Space}"],
  ["\\w", WORD.replaceAll("\\u", "\\x")],
]);

const ESCAPE = String.raw`\\(?:[pPxuU]\{[^}]*\}|[pP].|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|.?)`;
const CLASS_ITEM = String.raw`${ESCAPE}|\[:\^?[a-z]+:\]|&&|--|~~|.`;
const GROUP_START = String.raw`\((?:\?P?<\w+>|\?[a-zA-Z-]*[:)]?)?`;
const TOKEN = String.raw`${ESCAPE}|\[\^?\]?|${GROUP_START}|\{\d+(?:,\d*)?\}|.`;

export function refusePattern(pattern: string, reason: string): never {
  return raise("type", `invalid regex '${preview(pattern)}': ${reason}`);
}

export function translate(pattern: string): Token[] {
  return new Translator(pattern).tokens();
}

class Translator {
  private readonly token = new RegExp(TOKEN, "suy");
  private readonly classItem = new RegExp(CLASS_ITEM, "suy");
  private position = 0;
  /** The letters of the flags that are on, in this group and in those around it. */
  private flags = "";
  private readonly outerFlags: string[] = [];
  private nonWordRanges: string | undefined;

  constructor(private readonly pattern: string) {}

  tokens(): Token[] {
    const tokens: Token[] = [];
    for (let text = this.next(this.token); text !== undefined; text = this.next(this.token)) {
      tokens.push(this.translateToken(text));
    }
    return tokens;
  }

  private next(form: RegExp): string | undefined {
    if (this.flags.includes("x")) this.take(/(?:\s|#.*)*/y);
    return this.take(form);
  }

  private take(form: RegExp): string | undefined {
    form.lastIndex = this.position;
    const text = form.exec(this.pattern)?.[0];
    this.position += text?.length ?? 0;
    return text;
  }

  private translateToken(text: string): Token {
    if (text.startsWith("(")) return { source: this.openGroup(text) };
    if (text === ")") this.flags = this.outerFlags.pop() ?? "";
    if (/^(?:[)|*+?^$]|\{.+|\\[AzbB])$/.test(text)) return { source: text };
    const source = this.character(text);
    return { source, alone: `(?${this.flags.replace(/[^is]/g, "")}:${source})` };
  }

  private character(text: string): string {
    if (text.startsWith("[")) return this.characterClass(text);
    if (text === "\\W") return `[^${SHORTHANDS.get("\\w")}]`;
    if (text === "{") refusePattern(this.pattern, "a { starts a count such as {2,5}; write \\{ for the character");
    return SHORTHANDS.has(text) ? `[${SHORTHANDS.get(text)}]` : this.escaped(text);
  }

  private openGroup(text: string): string {
    if (text === "(?") refusePattern(this.pattern, "lookaround is not supported");
    if (!text.endsWith(")")) this.outerFlags.push(this.flags);
    if (text === "(" || text.endsWith(">")) return text;
    const [on = "", off = ""] = text.slice(2, -1).split("-");
    if (off.includes("u")) refusePattern(this.pattern, "Unicode cannot be turned off; use a class such as [a-z0-9_]");
    this.flags = [...new Set(this.flags + on)].filter((flag) => !off.includes(flag)).join("");
    const known = `${on}-${off}`.replace(/[xu]/g, "").replace(/-$/, "");
    return known === "" && text.endsWith(")") ? "" : `(?${known}${text.at(-1)}`;
  }

  private characterClass(opening: string): string {
    let source = opening;
    for (let item = this.next(this.classItem); item !== "]"; item = this.next(this.classItem)) {
      if (item === undefined) refusePattern(this.pattern, "a [ is never closed");
      if (/^(?:\[|&&|--|~~)$/.test(item)) {
        refusePattern(this.pattern, `classes cannot be nested or combined; put \\ before each character of ${item}`);
      }
      source += item === "\\W" ? this.nonWord() : (SHORTHANDS.get(item) ?? this.escaped(item));
    }
    return `${source}]`;
  }

  private nonWord(): string {
    this.nonWordRanges ??= nonWordRanges();
    return this.nonWordRanges;
  }

  private escaped(text: string): string {
    if (/^\\[\d<>QEC]$/.test(text)) refusePattern(this.pattern, `${text} is not supported, nor is any backreference`);
    if (/^\\[uU]./.test(text)) return `\\x{${text.slice(2).replace(/[{}]/g, "")}}`;
    return text.replace(/^(\\[pP]\{)(?:sc|script|gc|general_category)[=:]/i, "$1");
  }
}

/** Between brackets RE2 cannot negate a union of properties, so `\W` is spelled out there. */
function nonWordRanges(): string {
  const isOther = (codePoint: number): boolean => !WORD_CHARACTER.test(String.fromCodePoint(codePoint));
  let ranges = "";
  for (let codePoint = 0; codePoint <= 0x10ffff; codePoint++) {
    const first = codePoint;
    while (codePoint <= 0x10ffff && isOther(codePoint)) codePoint++;
    if (codePoint > first) ranges += `\\x{${first.toString(16)}}-\\x{${(codePoint - 1).toString(16)}}`;
  }
  return ranges;
}
