/** Text to tokens. After reporting what it cannot accept, it goes on with the closest thing that it can. */
import { codePointOf, plainFormOf } from "../../diagnostics/look-alikes";
import type { Reporter } from "../../diagnostics/reporter";
import type { SourceFile, Span } from "../../source/source-file";
import { type MappedText, slice } from "./mapped-text";
import { scanNumber } from "./numbers";
import { applyEscapes, trimLongString } from "./strings";
import { RESERVED_WORDS, type Token, type TokenValue } from "./token";

export interface Lexed {
  /** The last one has kind `end`. */
  readonly tokens: readonly Token[];
  readonly comments: readonly Span[];
  /** The offsets of characters that were dropped. */
  readonly dropped: readonly number[];
  /** Whether an unclosed string or comment, or too many errors, hid the rest of the text. */
  readonly truncated: boolean;
}

const WORD: TokenValue = { kind: "word", value: undefined };
const RESERVED: TokenValue = { kind: "reserved", value: undefined };
const SYMBOL: TokenValue = { kind: "symbol", value: undefined };

const SPACES = / +/y;
const ASCII_WORD = /\w+/y;
const OPERATOR = /===|!==|\+\+|\*\*|%=|\|>|\?\?|=>|->|\.\.|[=!<>+\-*/]=|&&|\|\||[-+*/%<>=!?.&|^]/y;
const OTHER_QUOTES = /'[^'\n]*'|`[^`\n]*`|\u2018.{0,500}?\u2019(?!\w)|[\u201C-\u201E\xAB].{0,500}?["\u201C\u201D\xBB]/y;
/** A lone CR ends a line in editors, so it must end a comment too: what follows it looks like code. */
const REST_OF_LINE = /[^\r\n]*/y;
const CONFLICT_MARKER = "<<<<<<<";
const MARKDOWN_FENCE = /```+\w*/y;
const COMMENT_BRACKET = /\/\*|\*\//g;
const QUOTE_OR_ESCAPE = /"|\\./gs;

/** Operators of other languages: what to write instead, and the tokens to carry on with. */
const FOREIGN_OPERATORS: ReadonlyMap<string, { readonly instead: string; readonly readAs?: string }> = new Map([
  ["===", { instead: "`==`", readAs: "==" }],
  ["!==", { instead: "`!=`", readAs: "!=" }],
  ["&", { instead: "`&&`, or `band(a, b)` for bits", readAs: "&&" }],
  ["|", { instead: "`||`, `|>` for a pipe, or `bor(a, b)` for bits", readAs: "||" }],
  ["**", { instead: "`pow(a, b)`, or `ipow(a, b)` for Ints", readAs: "*" }],
  ["^", { instead: "`pow(a, b)`, or `bxor(a, b)` for bits", readAs: "*" }],
  ["%=", { instead: "`x = x % y`", readAs: "=" }],
  ["++", { instead: "`x += 1`" }],
]);

export function lex(source: MappedText, file: SourceFile, reporter: Reporter): Lexed {
  return new Lexer(source, file, reporter).run();
}

class Lexer {
  readonly #text: string;
  readonly #tokens: Token[] = [];
  readonly #comments: Span[] = [];
  readonly #dropped: number[] = [];
  #at = 0;
  #startsLine = true;
  #truncated = false;

  constructor(
    private readonly source: MappedText,
    private readonly file: SourceFile,
    private readonly reporter: Reporter,
  ) {
    this.#text = source.text;
  }

  run(): Lexed {
    while (this.#at < this.#text.length) {
      if (this.reporter.full) this.#giveUp();
      else this.#scan();
    }
    this.#push({ kind: "end", value: undefined }, "", 0);
    return { tokens: this.#tokens, comments: this.#comments, dropped: this.#dropped, truncated: this.#truncated };
  }

  #scan(): void {
    const character = this.#text.charAt(this.#at);
    switch (character) {
      case " ":
      case "\t":
        this.#at++;
        break;
      case "\n":
      case "\r":
        this.#startsLine = true;
        this.#at++;
        this.#at += this.#match(SPACES).length;
        break;
      case "(":
      case ")":
      case "{":
      case "}":
      case "[":
      case "]":
      case ",":
      case ":":
        this.#push(SYMBOL, character);
        break;
      default:
        this.#longerToken(character);
    }
  }

  #longerToken(first: string): void {
    const second = this.#text.charAt(this.#at + 1);
    if (isLetter(first)) this.#word(this.#match(ASCII_WORD));
    else if (first >= "0" && first <= "9") this.#number();
    else if (first === '"') this.#string();
    else if (first === "/" && second === "/") this.#lineComment();
    else if (first === "/" && second === "*") this.#blockComment();
    else if (first === "<" && this.#text.startsWith(CONFLICT_MARKER, this.#at)) this.#conflict();
    else if (!this.#operator()) this.#stray(first);
  }

  #word(text: string): void {
    const next = this.#text.charAt(this.#at + text.length);
    if (next > "~" && this.#foreignLetters().length > text.length) this.#foreignWord();
    else this.#push(RESERVED_WORDS.has(text) ? RESERVED : WORD, text);
  }

  /** Kept as one name, so that `café` gives one diagnostic. */
  #foreignWord(): void {
    const text = this.#foreignLetters();
    this.#unexpected(this.#at + text.search(/\W/));
    this.#push(WORD, text);
  }

  /** The pattern is not a constant, since making it loads Unicode tables that most programs never need. */
  #foreignLetters(): string {
    return this.#match(/[\p{L}\p{M}\w]{1,200}/uy);
  }

  #number(): void {
    const { length, token } = scanNumber(this.#text, this.#at);
    if (!token) this.reporter.report("number-too-large", this.#span(length), {});
    this.#push(token ?? { kind: "int", value: 0n }, this.#text.slice(this.#at, this.#at + length));
  }

  #operator(): boolean {
    const operator = this.#match(OPERATOR);
    if (operator === "") return false;
    const foreign = FOREIGN_OPERATORS.get(operator);
    if (foreign) {
      this.reporter.report("foreign-operator", this.#span(operator.length), { operator, instead: foreign.instead });
    }
    const text = foreign ? foreign.readAs : operator;
    if (text === undefined) this.#at += operator.length;
    else this.#push(SYMBOL, text, operator.length);
    return true;
  }

  #string(): void {
    const quote = this.#text.startsWith('"""', this.#at) ? '"""' : '"';
    const start = this.#at + quote.length;
    const end = quote === '"' ? this.#closingQuote(start) : this.#text.indexOf(quote, start);
    if (end < 0) {
      this.reporter.report("unclosed-string", this.#span(quote.length), { quote });
      this.#giveUp();
      return;
    }
    const raw = slice(this.source, start, end);
    const value = quote === '"' ? this.#unescaped(raw) : trimLongString(raw);
    this.#push({ kind: "string", value }, "", end + quote.length - this.#at);
  }

  #closingQuote(start: number): number {
    QUOTE_OR_ESCAPE.lastIndex = start;
    let found = QUOTE_OR_ESCAPE.exec(this.#text);
    while (found && found[0] !== '"') found = QUOTE_OR_ESCAPE.exec(this.#text);
    return found?.index ?? -1;
  }

  #unescaped(raw: MappedText): MappedText {
    return applyEscapes(raw, (sequence, start) => {
      const span = { file: this.file, start, end: start + sequence.length };
      this.reporter.report("invalid-escape", span, { escape: sequence });
    });
  }

  #lineComment(): void {
    const comment = this.#match(REST_OF_LINE).trimEnd();
    this.#comments.push(this.#span(comment.length));
    this.#at += comment.length;
  }

  #blockComment(): void {
    COMMENT_BRACKET.lastIndex = this.#at;
    let depth = 0;
    do {
      const bracket = COMMENT_BRACKET.exec(this.#text);
      if (!bracket) {
        this.reporter.report("unclosed-comment", this.#span(2), {});
        this.#giveUp();
        return;
      }
      depth += bracket[0] === "/*" ? 1 : -1;
    } while (depth > 0);
    const length = COMMENT_BRACKET.lastIndex - this.#at;
    this.#comments.push(this.#span(length));
    this.#startsLine ||= /[\r\n]/.test(this.#text.slice(this.#at, this.#at + length));
    this.#at += length;
  }

  /** What follows holds two versions of the same code. */
  #conflict(): void {
    const advice = "Keep one version of the lines below, and remove the three markers.";
    this.reporter.report("stray-markup", this.#span(CONFLICT_MARKER.length), { what: "a merge conflict", advice });
    this.#giveUp();
  }

  #stray(character: string): void {
    // The byte order mark, a no-break space and the like are white space too.
    if (character.trim() === "") this.#at++;
    else if (!this.#fence() && !this.#otherQuotes() && !this.#lookAlike(character)) this.#misfit(character);
  }

  #fence(): boolean {
    const { length } = this.#match(MARKDOWN_FENCE);
    if (length === 0) return false;
    this.reporter.report("stray-markup", this.#span(length), { what: "a Markdown fence", advice: "Remove it." });
    this.#at += length;
    return true;
  }

  #otherQuotes(): boolean {
    const { length } = this.#match(OTHER_QUOTES);
    if (length === 0) return false;
    this.reporter.report("foreign-string", this.#span(length), {});
    this.#push({ kind: "string", value: slice(this.source, this.#at, this.#at) }, "", length);
    return true;
  }

  #lookAlike(character: string): boolean {
    const plain = plainFormOf(character);
    if (plain === undefined || /["';#]/.test(plain)) return false;
    this.reporter.report("look-alike-character", this.#span(1), { character, number: codePointOf(character), plain });
    // A word processor turns the hyphen of `->` into a dash.
    const text = plain === "-" && this.#text.startsWith(">", this.#at + 1) ? "->" : plain;
    this.#push(SYMBOL, text, 1 + text.length - plain.length);
    return true;
  }

  #misfit(character: string): void {
    if (character === ";") {
      this.reporter.report("semicolon", this.#span(1), {});
      this.#at++;
    } else if (character === "#") {
      this.reporter.report("foreign-comment", this.#span(1), {});
      this.#lineComment();
    } else if (this.#foreignLetters() !== "") {
      this.#foreignWord();
    } else {
      this.#dropped.push(this.source.offsetOf(this.#at));
      this.#at += this.#unexpected(this.#at);
    }
  }

  /** Reports the character at `at` and gives its length. */
  #unexpected(at: number): number {
    const text = String.fromCodePoint(this.#text.codePointAt(at) ?? 0);
    const character = /[\p{L}\p{N}\p{P}\p{S}]/u.test(text) && text !== "`" ? `\`${text}\`` : codePointOf(text);
    this.reporter.report("unexpected-character", this.#span(text.length, at), { character });
    return text.length;
  }

  #giveUp(): void {
    this.#truncated = true;
    this.#at = this.#text.length;
  }

  #match(sticky: RegExp): string {
    sticky.lastIndex = this.#at;
    return sticky.test(this.#text) ? this.#text.slice(this.#at, sticky.lastIndex) : "";
  }

  #span(length: number, at = this.#at): Span {
    return { file: this.file, start: this.source.offsetOf(at), end: this.source.offsetOf(at + length) };
  }

  #push({ kind, value }: TokenValue, text: string, length = text.length): void {
    const start = this.source.offsetOf(this.#at);
    this.#at += length;
    const end = this.source.offsetOf(this.#at);
    this.#tokens.push({ kind, value, text, start, end, startsLine: this.#startsLine } as Token);
    this.#startsLine = false;
  }
}

function isLetter(character: string): boolean {
  return (character >= "a" && character <= "z") || (character >= "A" && character <= "Z") || character === "_";
}
