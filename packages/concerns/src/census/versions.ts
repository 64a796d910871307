/** Finds in history the earlier versions of concerns and of the recall set that ledger rows were derived from. */
import type { Ledger } from "@soma/ledger";
import { type Concern, parseConcern } from "../files/concern";
import { findProject } from "../files/project";
import { type FileTree, gitTree, joinPath, readText } from "../files/tree";
import { ancestry } from "../git/history";
import type { Git } from "../git/repository";
import { readSetFile, type SetFile } from "../sets/file";
import { sha256 } from "../text";
import type { Inputs } from "./inputs";
import { type CensusRow, malformedField } from "./row";

const RECALL = "recall.yaml";

/** For each file name in the concerns folder, the digests that rows ask for. */
type Wanted = Map<string, Set<string>>;

export async function withEarlierVersions(git: Git, ledger: Ledger<CensusRow>, current: Inputs): Promise<Inputs> {
  const { wanted, heads } = await findWanted(ledger, current);
  const concerns: Concern[] = [...current.concerns];
  const recalls: (SetFile | undefined)[] = [...current.recalls, undefined];
  const tips = await Promise.all([git.findCommit("HEAD"), ...[...heads].map(git.objects.commit)]);
  for await (const { commit } of ancestry(
    git.objects,
    tips.filter((tip) => tip !== undefined),
  )) {
    if (wanted.size === 0) break;
    const tree = gitTree(git.objects, commit.tree);
    const project = await findProject(tree, git.folder);
    if ("message" in project) continue;
    for (const [name, digests] of wanted) {
      for (const version of await takeVersions(tree, joinPath(project.concernsDir, name), digests)) {
        if (name === RECALL) recalls.push(...(await recallIn(version, project.concernsDir)));
        else concerns.push(...(await concernIn(version, joinPath(project.concernsDir, name))));
      }
      if (digests.size === 0) wanted.delete(name);
    }
  }
  return { concerns, recalls, log: current.log };
}

async function findWanted(ledger: Ledger<CensusRow>, current: Inputs): Promise<{ wanted: Wanted; heads: Set<string> }> {
  const wanted: Wanted = new Map();
  const heads = new Set<string>();
  const onDisk = new Set([...current.concerns, ...current.recalls].map((input) => input?.sha256));
  const want = (name: string, digest: string | null): void => {
    if (digest !== null && !onDisk.has(digest)) wanted.set(name, (wanted.get(name) ?? new Set<string>()).add(digest));
  };
  // A break ends this pass early, and the verification that follows reports it.
  await ledger.verify({
    onRow(row) {
      if (malformedField(row)) return;
      heads.add(row.rev_range.head);
      want(`${row.concern_id}.md`, row.concern_sha256);
      want(RECALL, row.inputs.recall_sha256);
    },
  });
  return { wanted, heads };
}

/** A census hashes the file as checked out, which may have had CRLF where git stores LF. */
async function takeVersions(tree: FileTree, path: string, digests: Set<string>): Promise<FileTree[]> {
  const stored = await tree.read(path);
  if (!stored) return [];
  const withCrlf = Buffer.from(Buffer.from(stored).toString("latin1").replace(/\r?\n/g, "\r\n"), "latin1");
  return [stored, withCrlf]
    .filter((bytes) => digests.delete(sha256(bytes)))
    .map((bytes) => ({ list: tree.list, read: () => Promise.resolve(bytes) }));
}

async function concernIn(tree: FileTree, path: string): Promise<Concern[]> {
  const file = await readText(tree, path);
  const parsed = file && "text" in file ? parseConcern(path, file) : undefined;
  return parsed?.concern && parsed.problems.length === 0 ? [parsed.concern] : [];
}

async function recallIn(tree: FileTree, concernsDir: string): Promise<SetFile[]> {
  const set = await readSetFile(tree, concernsDir, "recall");
  return set && !Array.isArray(set) ? [set] : [];
}
