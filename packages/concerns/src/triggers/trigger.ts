/** A trigger as it is written in `when`, and compiled: globs to matchers and expressions to RE2. */
import picomatch from "picomatch";
import type { ChangeKind } from "../diff/file";
import { compileExpression } from "./expression";

type OneOrMany<T> = T | readonly T[];
type TextKey = "paths" | "exclude" | "added" | "removed" | "code" | "structure" | "unless_changed";

export type TriggerSource = { readonly [Key in TextKey]?: OneOrMany<string> } & {
  readonly change?: OneOrMany<ChangeKind>;
};

export type Predicate = (text: string) => boolean;

export interface Trigger {
  readonly inScope: Predicate;
  readonly change: readonly ChangeKind[] | undefined;
  readonly added: Predicate | undefined;
  readonly removed: Predicate | undefined;
  readonly code: readonly string[] | undefined;
  readonly structure: readonly string[] | undefined;
  readonly unlessChanged: Predicate | undefined;
}

/** Hears of each value that does not compile, by its JSON Pointer. */
export type Complain = (pointer: string, message: string) => void;

/** Values that are valid YAML, and yet could never match what their author meant. */
const SLIPS = [
  [/^[\u00a0\u200b]|^[‘“].*[’”]$/, "begins with a curly quote or a no-break space. Retype it, in straight quotes"],
  [/\n$/, "ends in a line break, as text under '|' or '>' does. Write it on one line, in single quotes"],
  [/[\b]/, "holds a backspace, which is what \\b means in double quotes. Use single quotes"],
] as const;

export function compileTriggers(when: OneOrMany<TriggerSource>, complain: Complain): Trigger[] {
  return itemsOf(when, "/when").map(([source, pointer]) => compileTrigger(source, pointer, complain));
}

function compileTrigger(source: TriggerSource, pointer: string, complain: Complain): Trigger {
  const anyOf = (key: TextKey, compile: (text: string) => Predicate | string): Predicate | undefined => {
    const values = source[key];
    if (values === undefined) return undefined;
    const predicates = itemsOf(values, `${pointer}/${key}`).flatMap(([text, place]) => {
      const compiled = SLIPS.find(([slip]) => slip.test(text))?.[1] ?? compile(text);
      if (typeof compiled !== "string") return [compiled];
      complain(place, `${key}: '${text}' ${compiled}.`);
      return [];
    });
    return (text) => predicates.some((holds) => holds(text));
  };
  const [included, excluded] = [anyOf("paths", compileGlob), anyOf("exclude", compileGlob)];
  return {
    inScope: (path) => (included?.(path) ?? true) && !excluded?.(path),
    change: asList(source.change),
    added: anyOf("added", compileExpression),
    removed: anyOf("removed", compileExpression),
    code: asList(source.code),
    structure: asList(source.structure),
    unlessChanged: anyOf("unless_changed", compileGlob),
  };
}

/** A glob that can never match would switch a concern off without a word, so the usual slips are errors. */
function compileGlob(glob: string): Predicate | string {
  if (/^!(?!\()/.test(glob)) return "is negated. Put the glob, without '!', under exclude";
  if (/^(\/|\.\.\/)/.test(glob)) return "must be relative to the repository root, with no '/' or '../' in front";
  if (/, /.test(glob) && glob.includes("*")) return "has a space after a comma. Write ['a/**', 'b/**'] or '*.{js,ts}'";
  if (glob.endsWith("/")) return `names a folder, and only files match. Write '${glob}**'`;
  if (/\\(\w|\*\*)/.test(glob)) return "has a backslash. Separate folders with '/'";
  try {
    // Without the `s` flag a line break in a file's name would take it out of every `**`.
    const expression = picomatch.makeRe(glob, { dot: true, windows: false, strictBrackets: true, flags: "s" });
    return (path) => path === glob || expression.test(path);
  } catch (error) {
    return `is not a glob: ${error instanceof Error ? error.message : error}`;
  }
}

function asList<T>(value: OneOrMany<T> | undefined): T[] | undefined {
  return value === undefined ? undefined : itemsOf(value, "").map(([item]) => item);
}

function itemsOf<T>(value: OneOrMany<T>, pointer: string): [T, string][] {
  return Array.isArray(value) ? value.map((item: T, index) => [item, `${pointer}/${index}`]) : [[value as T, pointer]];
}
