/** The regex builtins. */
import type { Matcher } from "re2js";
import { TextBuilder } from "../../values/text";
import { type Argument, asString } from "../arguments";
import type { BuiltinContext, Implementations } from "../implementation";
import { type Search, Searches } from "./search";

export function regexBuiltins({ codePoints, meter }: BuiltinContext): Implementations {
  const searches = new Searches(codePoints);
  function prepare(builtin: string, text: Argument, pattern: Argument): Search {
    return searches.prepare(asString(builtin, pattern), asString(builtin, text));
  }
  return {
    regex_match(text: Argument, pattern: Argument): number {
      const { regex, subject } = prepare("regex_match", text, pattern);
      return Number(regex.test(subject));
    },
    regex_count(text: Argument, pattern: Argument): number {
      let count = 0;
      forEachMatch(prepare("regex_count", text, pattern), meter, () => count++);
      return count;
    },
    regex_replace: (text, pattern, replacement) =>
      replace(prepare("regex_replace", text, pattern), asString("regex_replace", replacement), meter),
  };
}

type Meter = BuiltinContext["meter"];

/** An empty match directly after another match does not count. */
function forEachMatch({ regex, subject }: Search, meter: Meter, visit: (match: Matcher) => void): void {
  const matcher = regex.matcher(subject);
  let previousEnd = -1;
  while (matcher.find()) {
    // Each search may read to the end of the text, as `a*b|a` does, which makes the whole quadratic.
    meter.refuel();
    const end = matcher.end();
    if (end !== previousEnd) visit(matcher);
    previousEnd = end;
  }
}

function replace(search: Search, replacement: string, meter: Meter): string {
  const parts = replacementParts(replacement, search);
  const result = new TextBuilder();
  let copied = 0;
  forEachMatch(search, meter, (match) => {
    result.add(search.slice(copied, match.start()));
    for (const part of parts) {
      if (typeof part === "string") result.add(part);
      else if (match.start(part) >= 0) result.add(search.slice(match.start(part), match.end(part)));
    }
    copied = match.end();
  });
  result.add(search.slice(copied));
  return result.text();
}

/** Plain text, and the numbers of groups. A group that the pattern lacks is empty text. */
function replacementParts(replacement: string, { regex }: Search): (string | number)[] {
  const names = new Map(Object.entries(regex.namedGroups()));
  return replacement.split(/(\$(?:\$|\w+|\{\w+\}))/).map((part, i) => {
    if (i % 2 === 0) return part;
    if (part === "$$") return "$";
    const name = part.replace(/\W/g, "");
    const group = /^\d+$/.test(name) ? Number(name) : names.get(name);
    return group !== undefined && group <= regex.groupCount() ? group : "";
  });
}
