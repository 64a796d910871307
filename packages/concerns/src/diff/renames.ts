/** Pairs deleted with added files: identical ones first, then those that share at least half their lines. */
import { append } from "../groups";
import { Refusal } from "../refusal";
import { type ChangedFile, classify } from "./file";
import { splitLines, tally, withoutEnding } from "./lines";

/** Comparing is quadratic in the worst case: this allows 2,000 edited files on each side. */
const MAX_PAIRS = 4_000_000;

export interface Rename {
  readonly from: ChangedFile;
  readonly to: ChangedFile;
}

/** Files are known by their place in path order. */
interface Candidate {
  readonly source: number;
  readonly target: number;
  readonly similarity: number;
}

/** For each line, the deleted files that have it, and how often. */
type Holders = Map<string, { readonly source: number; readonly times: number }[]>;

/** `files` are in path order, which settles ties. */
export async function findRenames(files: readonly ChangedFile[]): Promise<Rename[]> {
  const deleted = new Set(files.filter((file) => file.change === "deleted"));
  const added = new Set(files.filter((file) => file.change === "added"));
  const renames = takeIdentical(deleted, added);
  const [sources, targets] = [regular(deleted), regular(added)];
  if (sources.length === 0 || targets.length === 0) return renames;
  if (sources.length * targets.length > MAX_PAIRS) {
    const size = `${sources.length} files are deleted and ${targets.length} added, more than 4 million pairs`;
    throw new Refusal(`Renames cannot be found: ${size}. Move the files in one change and edit them in another.`);
  }
  const candidates = await findSimilar(sources, targets);
  candidates.sort((a, b) => b.similarity - a.similarity || a.source - b.source || a.target - b.target);
  for (const { source, target } of candidates) {
    const [from, to] = [sources[source], targets[target]];
    if (from && to && deleted.has(from) && added.delete(to) && deleted.delete(from)) renames.push({ from, to });
  }
  return renames;
}

function takeIdentical(deleted: Set<ChangedFile>, added: Set<ChangedFile>): Rename[] {
  const byContent = new Map<string, ChangedFile[]>();
  for (const file of [...added].reverse()) append(byContent, `${file.after?.kind} ${file.after?.id}`, file);
  return [...deleted].flatMap((from) => {
    const to = byContent.get(`${from.before?.kind} ${from.before?.id}`)?.pop();
    return to && deleted.delete(from) && added.delete(to) ? [{ from, to }] : [];
  });
}

function regular(files: Set<ChangedFile>): ChangedFile[] {
  return [...files].filter((file) => (file.before ?? file.after)?.kind === "file");
}

async function findSimilar(sources: ChangedFile[], targets: ChangedFile[]): Promise<Candidate[]> {
  const holders: Holders = new Map();
  const lengths: number[] = [];
  for (const [source, file] of sources.entries()) {
    const bytes = await file.bytes(file.before);
    const lines = bytes && classify(bytes) === "text" ? linesOf(bytes) : [];
    lengths.push(lines.length);
    for (const [line, times] of tally(lines)) append(holders, line, { source, times });
  }
  const candidates: Candidate[] = [];
  for (const [target, file] of targets.entries()) {
    // A binary target still counts, or a NUL byte added during a move would stop the file being scanned.
    const bytes = await file.bytes(file.after);
    const lines = bytes ? linesOf(bytes) : [];
    countShared(lines, holders, sources.length).forEach((shared, source) => {
      const similarity = shared / Math.max(lengths[source] ?? 0, lines.length);
      if (similarity >= 0.5) candidates.push({ source, target, similarity });
    });
  }
  return candidates;
}

/** How many of these lines each deleted file has too. */
function countShared(lines: readonly string[], holders: Holders, sources: number): Uint32Array {
  const shared = new Uint32Array(sources);
  for (const [line, wanted] of tally(lines)) {
    for (const { source, times } of holders.get(line) ?? []) {
      shared[source] = (shared[source] ?? 0) + Math.min(times, wanted);
    }
  }
  return shared;
}

function linesOf(bytes: Buffer): string[] {
  return splitLines(bytes.toString("latin1")).map(withoutEnding);
}
