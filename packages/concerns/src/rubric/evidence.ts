/** What a judge is shown of a change: a fire's matches, and the hunks that they are in. */
import { formatHunk, type Hunk, hunksOf } from "../diff/canonical";
import type { Changeset } from "../diff/changeset";
import type { ChangedFile } from "../diff/file";
import type { Edit } from "../diff/lines";
import type { Fire } from "../gate/check";
import { Refusal } from "../refusal";
import { fromRaw } from "../text";
import type { Match } from "../triggers/match";

/** In characters. More is refused and never cut, or padding could push what matters out of the judge's sight. */
const MAX_EVIDENCE = 200_000;

export async function evidenceOf(changeset: Changeset, { id, matches }: Fire): Promise<string> {
  let evidence = "";
  for (const [file, found] of await matchesByFile(changeset, matches)) {
    evidence += await describeFile(file, found);
    if (evidence.length > MAX_EVIDENCE) {
      const size = `over ${MAX_EVIDENCE.toLocaleString("en")} characters`;
      throw new Refusal(`What '${id}' matched is ${size}, too much for its rubric. Split the change.`);
    }
  }
  return evidence;
}

/** The halves of a rename are shown as one file, so that a moved line does not look like a removed one. */
async function matchesByFile(changeset: Changeset, matches: readonly Match[]): Promise<Map<ChangedFile, Match[]>> {
  const byPath = new Map<string, Match[]>(matches.map(({ path }) => [path, []]));
  for (const match of matches) byPath.get(match.path)?.push(match);
  const byFile = new Map<ChangedFile, Match[]>();
  for (const changed of changeset.files) {
    const found = byPath.get(changed.path);
    if (!found) continue;
    const file = changed.change === "modified" ? changed : ((await changeset.renames()).get(changed) ?? changed);
    byFile.set(file, (byFile.get(file) ?? []).concat(found));
  }
  return byFile;
}

async function describeFile(file: ChangedFile, matches: readonly Match[]): Promise<string> {
  const what = file.change === "renamed" ? `renamed from ${JSON.stringify(file.before?.path)}` : file.change;
  const found = matches.map(({ kind, line, text }) => `Match (${kind}${line ? `, line ${line}` : ""}): ${text}\n`);
  // Unlike the canonical diff, this has the lines of a text file that gained a NUL byte.
  const { diff } = await file.compare();
  const shown = diff && matchedHunks(hunksOf(diff), matches);
  const hunks = shown?.map(formatHunk).join("") ?? "(Its content is binary, or too large to show.)\n";
  return `File ${JSON.stringify(file.path)}, ${what}\n${found.join("")}${fromRaw(hunks)}`;
}

/** All of them, unless every match is a changed line: a whole file, or a piece of code, may span several. */
function matchedHunks(hunks: Hunk[], matches: readonly Match[]): Hunk[] {
  if (matches.some(({ kind }) => kind !== "added" && kind !== "removed")) return hunks;
  const lines = new Set(matches.map(({ kind, line }) => `${kind} ${line}`));
  const isMatched = ({ beforeStart, removed, afterStart, added }: Edit): boolean =>
    removed.some((_, index) => lines.has(`removed ${beforeStart + index + 1}`)) ||
    added.some((_, index) => lines.has(`added ${afterStart + index + 1}`));
  return hunks.filter((edits) => edits.some(isMatched));
}
