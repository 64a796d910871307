/** Colours for Soma text. They follow the words of @soma/lang; what the text means is the analysis's business. */
import { StreamLanguage, type StringStream } from "@codemirror/language";
import { BUILTINS, RESERVED_WORDS } from "@soma/lang";

/** What is still open at the end of a line. */
interface Open {
  comments: number;
  quote: string | undefined;
}

/** Words that are keywords only where a declaration starts, and names anywhere else. */
const DECLARATION = new RegExp(
  String.raw`^(?:(?:memory|face|rules|prove|variants|cost|scale|runtime|guard|effect)(?=\s*\{)|(?:initial|final)(?=\s*:)` +
    String.raw`|(?:state|invariant|signal|emit|ensures?|every|after|except|forall|match|mock|test|type|property|assert_fails)(?= +[\w"[]))`,
);

export const SOMA = StreamLanguage.define<Open>({
  name: "soma",
  startState: () => ({ comments: 0, quote: undefined }),
  token: readToken,
  languageData: { commentTokens: { line: "//", block: { open: "/*", close: "*/" } } },
});

function readToken(stream: StringStream, open: Open): string | null {
  if (open.quote !== undefined) return readString(stream, open, open.quote);
  if (open.comments > 0 || stream.match("/*", false)) return readComment(stream, open);
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^"(?:"")?/)) {
    open.quote = stream.current();
    return "string";
  }
  if (stream.match(/^\d\w*(?:\.\d\w*)?/)) return "number";
  if (stream.match(DECLARATION)) return "keyword";
  if (stream.match(/^\w+/)) return styleOf(stream.current(), stream.peek() === "(");
  if (stream.match(/^(?:->|=>|\|>)/)) return "operator";
  stream.next();
  return null;
}

function styleOf(word: string, isCalled: boolean): string | null {
  if (RESERVED_WORDS.has(word)) return "keyword";
  if (isCalled) return BUILTINS.has(word) ? "variableName.standard" : "variableName.function";
  return /^[A-Z]/.test(word) ? "typeName" : null;
}

function readString(stream: StringStream, open: Open, quote: string): string {
  const isEscape = quote === '"' && stream.match(/^\\./);
  if (isEscape) return "string";
  if (stream.match(quote)) open.quote = undefined;
  else if (!stream.match(/^[^"\\]+/)) stream.next();
  return "string";
}

function readComment(stream: StringStream, open: Open): string {
  if (stream.match("/*")) open.comments++;
  else if (stream.match("*/")) open.comments--;
  else if (!stream.match(/^[^*/]+/)) stream.next();
  return "comment";
}
