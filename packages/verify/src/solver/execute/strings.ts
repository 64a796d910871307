/** Turning values into text, joining texts and looking inside them. */
import type { Span } from "@soma/lang";
import { and, divides, equals, implies, ite, less, not } from "../smt/logic";
import { type Term, unknown } from "../smt/term";
import { isJoined, keyOfInt } from "../values/texts";
import { is, part, text, UNIT } from "../values/value";
import type { Run } from "./run";

/** The key of the value's text, which is also the key that it is in a Map. */
export function textOf(value: Term, span: Span, run: Run): Term {
  const shown = run.cases(
    [
      [is("text", value), () => value],
      [is("int", value), () => text(keyOfInt(part("int", value)))],
      [is(UNIT, value), () => run.text("null")],
      [is("bool", value), () => ite(part("bool", value), run.text("true"), run.text("false"))],
    ],
    () => {
      const key = unknown("display", "Int", value);
      run.noteGap("the text of a value that is neither a String nor an Int", span, [key]);
      return text(key);
    },
  );
  return part("text", shown);
}

export function readTextLength(key: Term, run: Run): Term {
  const value = run.texts.lengthOf(key);
  run.sight({ kind: "text-length", of: key, value });
  run.prefer(less(value, 2n), 1);
  run.prefer(less(value, 100n));
  return value;
}

export function joinTexts(left: Term, right: Term, run: Run): Term {
  const joined = run.texts.join(left, right);
  if (joined !== left && joined !== right && isJoined(joined)) noteJoin(joined, left, right, true, run);
  return joined;
}

/** Whether the text begins so, and the key of what follows. */
export function afterPrefix(key: Term, prefix: Term, run: Run): { readonly matches: Term; readonly rest: Term } {
  const [whole, start] = [run.texts.textOf(key), run.texts.textOf(prefix)];
  if (start === "") return { matches: true, rest: key };
  if (whole !== undefined && start !== undefined) {
    return { matches: whole.startsWith(start), rest: run.texts.keyOf(whole.slice(start.length)) };
  }
  const [matches, rest] = [unknown("starts_with", "Bool", key, prefix), unknown("after", "Int", key, prefix)];
  noteJoin(key, prefix, rest, matches, run);
  return { matches, rest };
}

/** A search leaves the odd keys below -100 to Strings that it builds once it knows their parts. */
export function isBuilt(key: Term): Term {
  return and(less(key, -100n), not(divides(2n, key)));
}

function noteJoin(joined: Term, left: Term, right: Term, holds: Term, run: Run): void {
  if (!run.script) return;
  const parts = and(equals(unknown("left", "Int", joined), left), equals(unknown("right", "Int", joined), right));
  run.prefer(implies(holds, and(isBuilt(joined), parts)));
  run.journal.sightings.push({ kind: "join", of: joined, key: left, value: right, when: and(run.state.when, holds) });
}
