/** Turns a shadow concern active, once it has stayed within its tolerance on at least one known-good commit. */
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { HistoryOptions } from "../commits";
import { requireConcern } from "../files/catalog";
import { activate } from "../files/concern";
import { openWorkspace, type Workspace } from "../files/workspace";
import type { Repository } from "../git/repository";
import { Refusal } from "../refusal";
import { sha256 } from "../text";
import { evaluateSet, type SetReport } from "./evaluate";
import { readSetFile, setPath } from "./file";

export interface Promotion {
  readonly id: string;
  readonly path: string;
  readonly status: "promoted" | "already_active" | "above_tolerance" | "not_evaluated";
  /** The evidence. Null for a concern that was already active. */
  readonly tolerance: SetReport | null;
  /** Only when `not_evaluated`: where an entry is wanted, and `HEAD` if that could be one, which a root cannot. */
  readonly wanted?: { readonly path: string; readonly hasEntries: boolean; readonly commit: string | null };
}

export async function promoteConcern(
  repository: Repository,
  id: string,
  options: HistoryOptions = {},
): Promise<Promotion> {
  const workspace = await openWorkspace(repository);
  const concern = requireConcern(workspace.catalog, id);
  const { path, state } = concern;
  if (state === "active") return { id, path, status: "already_active", tolerance: null };
  if (state === "quarantined") {
    throw new Refusal(`'${id}' is quarantined, which only a person undoes. Set 'state: shadow' in ${path} first.`);
  }
  const tolerance = await evaluateSet(workspace, "tolerance", { ...options, only: id });
  if (tolerance.status === "failed") return { id, path, status: "above_tolerance", tolerance };
  if (tolerance.status === "not_evaluated") {
    return { id, path, status: "not_evaluated", tolerance, wanted: await wantedEntry(workspace) };
  }
  const file = join(repository.root, path);
  const bytes = await readFile(file);
  if (sha256(bytes) !== concern.sha256) throw new Refusal(`${path} changed while it was evaluated. Promote it again.`);
  const activated = activate(path, bytes.toString());
  if (activated === undefined) throw new Refusal(`Write the state in ${path} as a plain 'state: shadow' line.`);
  // Both words are six letters long, so writing in place never leaves the file cut short.
  await writeFile(file, activated, { flag: "r+" });
  return { id, path, status: "promoted", tolerance };
}

async function wantedEntry({ git, disk, project }: Workspace): Promise<Promotion["wanted"]> {
  const set = await readSetFile(disk, project.concernsDir, "tolerance");
  const head = await git.findCommit("HEAD");
  return {
    path: setPath(project.concernsDir, "tolerance"),
    hasEntries: set !== undefined && "entries" in set && set.entries.length > 0,
    commit: head && head.parents.length > 0 ? head.id : null,
  };
}
