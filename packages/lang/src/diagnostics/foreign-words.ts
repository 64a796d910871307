/** Words of other languages. They are ordinary names in Soma, so they are looked up only once something is wrong. */
import type { Span } from "../source/source-file";
import type { Reporter } from "./reporter";

const NULLS: ReadonlySet<string> = new Set(["null", "None", "nil", "undefined", "NULL"]);

export const FUNCTION_KEYWORDS: ReadonlySet<string> = new Set(["def", "function", "fn", "func", "lambda", "async"]);

const RAISE = '`fail("kind", "detail")`, or `require condition else Kind`';
const CATCH = "`let r = try { … }`, then test `r.error` or `r.kind`";
const OWN_NAME = "the name of the slot or handler on its own";

const SOMA_FORMS: ReadonlyMap<string, string> = new Map([
  ["and", "`a && b`"],
  ["or", "`a || b`"],
  ["not", "`!a`"],
  ["True", "`true`"],
  ["False", "`false`"],
  ["elif", "`else if`"],
  ["const", "`let`"],
  ["var", "`let`"],
  ["mut", "plain `let`: every variable can be assigned"],
  ["of", "`for x in xs { … }`"],
  ["switch", "`match value { pattern -> result }`"],
  ["throw", RAISE],
  ["raise", RAISE],
  ["catch", CATCH],
  ["finally", CATCH],
  ["import", '`use name` or `use "path/file.cell"`, at the top of the file'],
  ["class", "`cell Name { … }`"],
  ["self", OWN_NAME],
  ["this", OWN_NAME],
  ["console", "`print(…)`"],
  ["typeof", "`type_of(x)`"],
  ["is", "`a == b`, and `a == ()` for an absent value"],
  ["as", "a conversion such as `to_int(x)`"],
  ["new", "a value such as `map()`, `[]` or `Tag { field: 1 }`"],
  ["pass", "an empty block, `{ }`"],
  ["loop", "`while true { … }`"],
]);

/** Words of Soma that other languages also use in the middle of an expression. */
const SOMA_FORMS_OF_USES: ReadonlyMap<string, string> = new Map([
  ["in", "`contains(xs, x)`, or `m.has(key)` for a Map"],
  ["for", "`xs |> filter(x => …) |> map(x => …)`"],
  ["await", "the call alone: it waits for its result"],
]);

/** For a word that the grammar does not expect where it stands. Says whether it was reported. */
export function reportForeignUse(word: string, span: Span, reporter: Reporter): boolean {
  const instead = SOMA_FORMS_OF_USES.get(word);
  if (instead !== undefined) reporter.report("foreign-construct", span, { word, instead });
  return instead !== undefined;
}

/** Reports the Soma form of `word`, and says whether it has one. */
export function reportForeignWord(word: string, span: Span, reporter: Reporter): boolean {
  const instead = SOMA_FORMS.get(word);
  if (instead !== undefined) reporter.report("foreign-keyword", span, { word, instead });
  else if (NULLS.has(word)) reporter.report("null-literal", span, { word });
  else if (FUNCTION_KEYWORDS.has(word)) reporter.report("foreign-function", span, { word });
  else return false;
  return true;
}
