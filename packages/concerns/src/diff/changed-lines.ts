/** The added and removed lines of a diff, as the text that triggers match. */
import { asciiOfUtf16, fromRaw } from "../text";
import { type LineDiff, tally, withoutEnding } from "./lines";

/** Neighbouring lines. A file may have millions, so there is no object for each. */
export interface LineRun {
  /** Counted from 1, in the old file for removed lines and in the new file for added ones. */
  readonly first: number;
  /** Without their endings. A line that only moved within a replaced file is undefined. */
  readonly texts: readonly (string | undefined)[];
}

export interface ChangedLines {
  readonly added: readonly LineRun[];
  readonly removed: readonly LineRun[];
}

/** `wide` says that the new file is UTF-16. */
export function changedLines({ edits, replaced }: LineDiff, wide: boolean): ChangedLines {
  const added = edits.map((edit) => runOf(edit.added, edit.afterStart, replaced ? edit.removed : undefined));
  return {
    added: wide
      ? added.map(({ first, texts }) => ({ first, texts: texts.map((text) => text && asciiOfUtf16(text)) }))
      : added,
    removed: edits.map((edit) => runOf(edit.removed, edit.beforeStart, replaced ? edit.added : undefined)),
  };
}

/** Whether any line from `from` to `to` is among the runs. */
export function overlaps(runs: readonly LineRun[], from: number, to: number): boolean {
  return runs.some(({ first, texts }) => {
    const end = Math.min(to - first + 1, texts.length);
    for (let index = Math.max(0, from - first); index < end; index++) if (texts[index] !== undefined) return true;
    return false;
  });
}

/** Each of `others` cancels one equal line, the earlier ones first. */
function runOf(lines: readonly string[], start: number, others: readonly string[] | undefined): LineRun {
  const unmatched = others && tally(others);
  const texts = lines.map((raw, index) => {
    const left = unmatched?.get(raw);
    if (left) {
      unmatched?.set(raw, left - 1);
      return undefined;
    }
    const text = fromRaw(withoutEnding(raw));
    return start + index === 0 ? text.replace(/^\uFEFF/, "") : text;
  });
  return { first: start + 1, texts };
}
