/**
 * The cursor that the grammar's functions share.
 *
 * A syntax error never throws. `fail` reports it and mutes further errors, the grammar fills the gap
 * with a placeholder, and the enclosing list (see lists.ts) skips to a place where parsing makes sense again.
 */
import type { DiagnosticCode } from "../../diagnostics/catalog";
import { reportForeignUse, reportForeignWord } from "../../diagnostics/foreign-words";
import type { DiagnosticArguments, Reporter } from "../../diagnostics/reporter";
import { MAX_NESTING } from "../../limits";
import type { SourceFile, Span } from "../../source/source-file";
import type { Identifier } from "../code";
import type { Lexed } from "../lexer/lexer";
import type { Token } from "../lexer/token";
import type { Punctuation } from "../punctuation";

/** Where an expression stands, as far as that changes where it ends. */
export type Position = "free" | "head" | "arm";

/** Shared by a file's parser and those of its string holes. */
export interface Limits {
  depth: number;
  /** How deep the tree of the expression being built reaches. Chained operators push it down. */
  peak: number;
  /** Characters that may still be scanned as holes; text between nested braces is scanned once per level. */
  holeBudget: number;
  exceeded: boolean;
}

export class Parser {
  /** The next one to be taken. Only the parser's own methods move it. */
  token: Token;
  position: Position = "free";
  /** Set by an error, cleared once a list has found its footing. */
  lost = false;
  /** The offsets at which the tree misses something that the text has or needs. */
  readonly damage: number[];
  readonly #tokens: readonly Token[];
  readonly #truncated: boolean;
  #index = 0;
  #speculating = false;

  constructor(
    lexed: Lexed,
    readonly file: SourceFile,
    readonly reporter: Reporter,
    readonly limits: Limits,
    private readonly punctuation?: Punctuation,
  ) {
    this.#tokens = lexed.tokens;
    this.#truncated = lexed.truncated;
    this.token = lexed.tokens[0] as Token;
    this.damage = lexed.dropped.concat(lexed.truncated ? [Infinity] : []);
  }

  get previous(): Token {
    return this.#tokens[this.#index - 1] ?? this.token;
  }

  get atEnd(): boolean {
    return this.token.kind === "end";
  }

  /** Where to note what brackets and operators turn out to be, if anybody wants to know. */
  get notes(): Punctuation | undefined {
    return this.#speculating ? undefined : this.punctuation;
  }

  peek(ahead = 1): Token {
    return this.#tokens[Math.min(this.#index + ahead, this.#tokens.length - 1)] as Token;
  }

  at(text: string): boolean {
    return this.token.text === text;
  }

  /** Whether `text` comes next without a line break before it. */
  atOnSameLine(text: string): boolean {
    return this.token.text === text && !this.token.startsLine;
  }

  advance(): Token {
    const { token } = this;
    if (token.kind !== "end") this.#moveTo(this.#index + 1);
    return token;
  }

  eat(text: string): boolean {
    if (this.token.text !== text) return false;
    this.#moveTo(this.#index + 1);
    return true;
  }

  expect(text: string): boolean {
    if (this.eat(text)) return true;
    this.expected(`\`${text}\``);
    return false;
  }

  /** `what` completes "expected …". */
  name(what: string): Identifier {
    const { token } = this;
    const isMisusedKeyword = token.kind === "reserved" && (!token.startsLine || FOLLOWS_A_NAME.has(this.peek().text));
    if (isMisusedKeyword) this.report("reserved-word", this.spanOf(token), { word: token.text });
    if (token.kind === "word" || isMisusedKeyword) return { text: token.text, span: this.spanOf(this.advance()) };
    this.expected(what);
    return { text: "", span: this.gap() };
  }

  /** `match` may name a field, a state or a handler, but as a variable it would read as the keyword. */
  asVariable(name: Identifier): Identifier {
    if (name.text === "match") this.report("reserved-word", name.span, { word: name.text });
    return name;
  }

  spanOf({ start, end }: Token): Span {
    return { file: this.file, start, end };
  }

  /** From `start` to the end of the last token taken. */
  spanFrom(start: number): Span {
    return { file: this.file, start, end: Math.max(start, this.previous.end) };
  }

  /** The empty span where something is missing. */
  gap(): Span {
    return this.spanFrom(this.previous.end);
  }

  /** Reports a mistake after which the tree is still what its author meant. */
  report<Code extends DiagnosticCode>(code: Code, span: Span, values: DiagnosticArguments<Code>): void {
    if (!this.#muted) this.reporter.report(code, span, values);
  }

  /** Reports a mistake that leaves the parser unsure where it is. */
  fail<Code extends DiagnosticCode>(code: Code, span: Span, values: DiagnosticArguments<Code>): void {
    this.report(code, span, values);
    this.#loseTrack();
  }

  /** Fails at the current token. `choices` are words it may be a misspelling of. */
  expected(expected: string, choices: Iterable<string> = []): void {
    if (!this.#muted && !this.#reportHabit()) {
      const { token } = this;
      const misspelt = { word: token.kind === "word" ? token.text : "", candidates: choices };
      const span = token.kind === "end" ? this.gap() : this.spanOf(token);
      this.reporter.report("unexpected-token", span, { expected, found: describe(token) }, { misspelt });
    }
    this.#loseTrack();
  }

  /** Runs `parse` one level deeper. */
  nested<Result>(position: Position, parse: (parser: Parser) => Result): Result {
    const outer = this.position;
    this.position = position;
    this.#reach(++this.limits.depth);
    const result = parse(this);
    this.limits.depth--;
    this.position = outer;
    return result;
  }

  /** Accounts for an operator or suffix that makes all of the current expression its operand. */
  lengthenChain(): void {
    this.#reach(this.limits.peak + 1);
  }

  /** Past a limit nothing more of the file is read. */
  exceedLimit(span: Span): void {
    this.lost = false;
    this.report("nesting-too-deep", span, { limit: MAX_NESTING });
    this.limits.exceeded = true;
    this.stop();
  }

  stop(): void {
    this.damage.push(Infinity);
    this.#moveTo(this.#tokens.length - 1);
  }

  /** Whether `parse` would succeed here. It takes no token and reports nothing. */
  lookAhead(parse: (parser: Parser) => boolean): boolean {
    const [index, lost, speculating] = [this.#index, this.lost, this.#speculating];
    this.#speculating = true;
    this.lost = false;
    const matches = parse(this) && !this.lost;
    if (!this.limits.exceeded) this.#moveTo(index);
    this.lost = lost;
    this.#speculating = speculating;
    return matches;
  }

  #moveTo(index: number): void {
    this.#index = index;
    this.token = this.#tokens[index] as Token;
  }

  get #muted(): boolean {
    return this.lost || this.#speculating || this.limits.exceeded || (this.#truncated && this.atEnd);
  }

  #reach(depth: number): void {
    this.limits.peak = Math.max(this.limits.peak, depth);
    if (depth <= MAX_NESTING || this.limits.exceeded) return;
    this.#speculating = false;
    this.exceedLimit(this.spanOf(this.token));
  }

  #loseTrack(): void {
    if (!this.#speculating) this.damage.push(this.previous.end);
    this.lost = true;
  }

  /** In `if not done {` and `if a and b {` the real mistake is a word of another language. */
  #reportHabit(): boolean {
    const { previous, token, reporter } = this;
    const followsOnLine = !token.startsLine && token.kind !== "symbol";
    return (
      (followsOnLine && reportForeignWord(previous.text, this.spanOf(previous), reporter)) ||
      (followsOnLine && reportForeignUse(token.text, this.spanOf(token), reporter)) ||
      reportForeignWord(token.text, this.spanOf(token), reporter)
    );
  }
}

const FOLLOWS_A_NAME: ReadonlySet<string> = new Set([":", "->", ",", "="]);

function describe(token: Token): string {
  if (token.kind === "end") return "the end of the file";
  return token.kind === "string" ? "a string" : `\`${token.text}\``;
}
