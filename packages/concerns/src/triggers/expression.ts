/** The regular expressions of `added` and `removed`, which are RE2's and so take linear time. */
import { RE2JS, RE2JSException } from "re2js";

/** re2js's own account of the literals that a match must hold. Its shape is why the library's version is pinned. */
interface Prefilter {
  readonly type: number;
  readonly str: string;
  readonly subs: readonly Prefilter[];
}

const [EXACT, ALL_OF, ANY_OF] = [1, 2, 3];

/** A test of one line, or why the pattern is invalid. */
export function compileExpression(pattern: string): ((line: string) => boolean) | string {
  try {
    const expression = RE2JS.compile(pattern);
    const literals = literalsOf(expression.re2().prefilter);
    if (!literals) return (line) => expression.test(line);
    // Nearly every line holds none of them, which V8's engine finds out ten times as fast.
    const mayMatch = new RegExp(literals.map((literal) => literal.replace(/\W/g, "\\$&")).join("|"));
    return (line) => mayMatch.test(line) && expression.test(line);
  } catch (error) {
    if (!(error instanceof RE2JSException)) throw error;
    return `is not an RE2 expression, which has no lookaround or backreferences (${error.message})`;
  }
}

/** Texts of which every matching line holds at least one; undefined when none are known. */
function literalsOf(filter: Prefilter | null): string[] | undefined {
  if (filter?.type === EXACT) return [filter.str];
  const parts = filter?.subs.map(literalsOf) ?? [];
  const known = parts.filter((part) => part !== undefined);
  if (filter?.type === ALL_OF) return known.sort((a, b) => shortestOf(b) - shortestOf(a))[0];
  return filter?.type === ANY_OF && known.length === parts.length ? known.flat() : undefined;
}

function shortestOf(literals: readonly string[]): number {
  return Math.min(...literals.map((literal) => literal.length));
}
