/** The TextMate grammar. The build writes it as JSON, with the reserved words and builtins of @soma/lang. */
import { groups, type Rule, re, scope } from "./rule";
import { WORDS } from "./words";

const DIGITS = re`\d(?:[\d_]*\d)?`;
const RADIX = re`0[xX]\h(?:[\h_]*\h)?|0[bB][01](?:[01_]*[01])?`;
const DECIMAL = re`${DIGITS}(?:\.${DIGITS})?(?:[eE][+-]?${DIGITS})?`;
const UNIT = re`(?:ms|s|min|h|d|years?)\b|%(?![\w(])`;

const NUMBER = groups(re`\b((?:${RADIX}|${DECIMAL})(?:${UNIT})?)`, "constant.numeric");
const OPERATOR = groups(re`(\|>|\?\??|[=-]>|\.\.|&&|\|\||[-+*/=!<>]=?|%)`, "keyword.operator");
const ESCAPE = groups(re`(\\(?:[ntr"\\]|u\{\h+\}))`, "constant.character.escape");
const DOUBLED_BRACE = groups(re`(\{\{)`, "constant.character.escape");

/**
 * Only the parser can tell every hole from plain text. This takes the common ones: on one line, with no inner brace,
 * and not CSS, JSON or a repeat count. As one match, it can never run past the end of its string.
 */
function hole(character: string, quoted: string): Rule {
  const notPlain = re`(?![\d, ]*\})(?![^(\[}]*:[^(\[}]*\})`;
  const string = { ...scope("string.quoted.double"), match: quoted };
  return {
    ...scope("meta.template.expression"),
    match: re`(\{)${notPlain}((?:${character})++)(\})`,
    captures: {
      1: scope("punctuation.definition.template-expression.begin"),
      2: { ...scope("meta.embedded.line"), patterns: [string, { include: "#code" }] },
      3: scope("punctuation.definition.template-expression.end"),
    },
  };
}

const REPOSITORY: Readonly<Record<string, Rule>> = {
  code: { patterns: [NUMBER, ...WORDS, OPERATOR] },
  blockComment: { ...scope("comment.block"), begin: re`/\*`, end: re`\*/`, patterns: [{ include: "#blockComment" }] },
  longString: {
    ...scope("string.quoted.triple"),
    begin: '"""',
    end: '"""',
    patterns: [DOUBLED_BRACE, hole(re`[^{};"]|"(?!"")`, '"[^"]*"')],
  },
  string: {
    ...scope("string.quoted.double"),
    begin: '"',
    end: '"',
    patterns: [ESCAPE, DOUBLED_BRACE, hole(re`[^{};"\\]|\\.`, re`\\".*?\\"`)],
  },
};

export const GRAMMAR = {
  name: "Soma",
  scopeName: "source.soma",
  fileTypes: ["cell"],
  patterns: [
    { ...scope("comment.line.double-slash"), match: "//.*" },
    ...["#blockComment", "#longString", "#string", "#code"].map((include) => ({ include })),
  ],
  repository: REPOSITORY,
};
