/** The rules for keywords and names. A soft keyword is coloured only where what follows shows that it is one. */
import { BUILTINS, RESERVED_WORDS } from "@soma/lang";
import { anyOf, groups, NAME, type Rule, re } from "./rule";

const RESERVED = anyOf([...RESERVED_WORDS].join(" "));

/** Not after a dot, though `..` is a range. */
const NOT_A_FIELD = re`(?<![^.]\.)`;

/** A name, a string or a number on the same line: after a variable, that would have to start another statement. */
const OPERAND = re`\s+(?!(?:in|else|if)\b)[\w"]`;

function keywords(words: string, following: string, name = "keyword.other"): Rule {
  return groups(`${NOT_A_FIELD}${anyOf(words)}(?=${following})`, name);
}

/** As a section or a declaration stands: first on its line, or right after a brace. */
function opening(words: string, following: string): Rule {
  return groups(re`(?:^|(?<=[{}]))\s*${anyOf(words)}(?=${following})`, "keyword.other");
}

const DECLARATIONS: readonly Rule[] = [
  groups(
    re`\b(cell)\s+(?:${anyOf("agent type test property checker backend builtin")}\s+)?(${NAME})`,
    "storage.type",
    "storage.modifier",
    "entity.name.type",
  ),
  groups(re`\b(on|tool|await|signal)\s+(${NAME})(?=\s*\()`, "storage.type", "entity.name.function"),
  groups(
    re`${NOT_A_FIELD}\b(state|protocol)\s+(?!${RESERVED})(${NAME})(?=\s*[:\[{])`,
    "storage.type",
    "entity.name.type",
  ),
  groups(re`\b(let)\s+(?!${RESERVED})(${NAME})`, "storage.type", "variable.other"),
];

const SOFT_KEYWORDS: readonly Rule[] = [
  opening("face memory prove rules runtime cost scale variants guard effect check", re`\s*\{`),
  opening("initial final roles", re`\s*:`),
  opening("contradicts implies requires matches except", re`\s+\[`),
  opening("invariant ensure ensures assert_fails mock", re`\s+[-!(\[]`),
  keywords("except", re`\s+\[`),
  keywords("every after", re`\s+\d`),
  keywords("property matching native", re`\s+"`),
  keywords("invariant except forall ensures assert_fails mock connect start count", OPERAND),
  keywords("match", re`${OPERAND}|\s+[-!(\[]`, "keyword.control"),
  keywords("emit ensure", OPERAND, "keyword.control"),
];

export const WORDS: readonly Rule[] = [
  ...DECLARATIONS,
  groups(anyOf("true false"), "constant.language"),
  groups(anyOf("if else for in while break continue return try catch require assert use"), "keyword.control"),
  groups(RESERVED, "keyword.other"),
  ...SOFT_KEYWORDS,
  groups(re`${NOT_A_FIELD}${anyOf([...BUILTINS.keys()].join(" "))}(?=\s*\()`, "support.function"),
  groups(re`\b([A-Z]\w*)`, "entity.name.type"),
  groups(re`\b(${NAME})(?=\s*\()`, "entity.name.function"),
  groups(re`\b(${NAME})`, "variable.other"),
];
