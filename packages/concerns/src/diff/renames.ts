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

interface Profile {
  readonly file: ChangedFile;
  /** Its place in path order. */
  readonly rank: number;
  readonly length: number;
  readonly counts: Map<string, number>;
}

interface Candidate {
  readonly from: Profile;
  readonly to: Profile;
  readonly similarity: number;
}

/** `files` are in path order, which settles ties. */
export async function findRenames(files: readonly ChangedFile[]): Promise<Rename[]> {
  const deleted = new Set(files.filter((file) => file.change === "deleted"));
  const added = new Set(files.filter((file) => file.change === "added"));
  const identical = takeIdentical(deleted, added);
  const [sources, targets] = [regular(deleted), regular(added)];
  if (sources.length === 0 || targets.length === 0) return identical;
  if (sources.length * targets.length > MAX_PAIRS) {
    const size = `${sources.length} files are deleted and ${targets.length} added, more than 4 million pairs`;
    throw new Refusal(`Renames cannot be found: ${size}. Move the files in one change and edit them in another.`);
  }
  const similar = (await findSimilar(sources, targets))
    .sort((a, b) => b.similarity - a.similarity || a.from.rank - b.from.rank || a.to.rank - b.to.rank)
    .map(({ from, to }) => ({ from: from.file, to: to.file }))
    .filter(({ from, to }) => deleted.has(from) && added.has(to) && deleted.delete(from) && added.delete(to));
  return identical.concat(similar);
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
  const holders = new Map<string, Profile[]>();
  for (const [rank, file] of sources.entries()) {
    const bytes = await file.bytes(file.before);
    if (!bytes || classify(bytes) !== "text") continue;
    const from = profile(file, rank, bytes);
    for (const line of from.counts.keys()) append(holders, line, from);
  }
  const candidates: Candidate[] = [];
  for (const [rank, file] of targets.entries()) {
    // A binary target still counts, or a NUL byte added during a move would stop the file being scanned.
    const bytes = await file.bytes(file.after);
    if (bytes) candidates.push(...sharingHalf(profile(file, rank, bytes), holders));
  }
  return candidates;
}

function sharingHalf(to: Profile, holders: Map<string, Profile[]>): Candidate[] {
  const shared = new Map<Profile, number>();
  for (const [line, times] of to.counts) {
    for (const from of holders.get(line) ?? []) {
      shared.set(from, (shared.get(from) ?? 0) + Math.min(times, from.counts.get(line) ?? 0));
    }
  }
  return [...shared]
    .map(([from, lines]) => ({ from, to, similarity: lines / Math.max(from.length, to.length) }))
    .filter(({ similarity }) => similarity >= 0.5);
}

function profile(file: ChangedFile, rank: number, bytes: Buffer): Profile {
  const lines = splitLines(bytes.toString("latin1")).map(withoutEnding);
  return { file, rank, length: lines.length, counts: tally(lines) };
}
