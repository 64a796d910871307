/** Author is not certifier: decides which version of each concern is evaluated, and which of them gate. */
import { type Catalog, readCatalog } from "../files/catalog";
import type { Concern, State } from "../files/concern";
import { readProject } from "../files/project";
import { type Problem, Refusal } from "../refusal";
import type { Change } from "./change";

export interface Role {
  readonly concern: Concern;
  readonly version: "current" | "base";
  /** For this run. It gates exactly when this is `active`. */
  readonly state: State;
  readonly stateReason: string;
}

export interface Lifecycle {
  readonly base: Catalog;
  readonly head: Catalog;
  /** What is wrong with the head's `soma.toml`. */
  readonly headSettings: Problem | undefined;
  /** In order of id, a base version before the current one. */
  readonly roles: readonly Role[];
}

export const ADDED = "added in this changeset";
export const MODIFIED = "modified in this changeset";

export async function readLifecycle(change: Change): Promise<Lifecycle> {
  const { project, baseFiles, headFiles } = change;
  const settings = await readProject(headFiles, project.root);
  const headSettings = "message" in settings ? settings : undefined;
  const base = await readCatalog(baseFiles, project.concernsDir);
  const sameFolder = await readCatalog(headFiles, project.concernsDir);
  if (change.brokenSettings && headSettings) throw unrepaired([change.brokenSettings]);
  refuseUnrepaired(base, sameFolder);
  const moved =
    "message" in settings || settings.concernsDir === project.concernsDir ? undefined : settings.concernsDir;
  const head = moved === undefined ? sameFolder : await readCatalog(headFiles, moved);
  const ids = [...new Set([...base.files, ...head.files].map((file) => file.id))].sort();
  return { base, head, headSettings, roles: ids.flatMap((id) => rolesOf(id, base, head)) };
}

/** An unreadable concern at the base might have stopped this change, so only its repair or deletion may pass. */
function refuseUnrepaired(base: Catalog, head: Catalog): void {
  const gatesAnyway = new Set(base.files.flatMap((file) => (file.concern ? [file.path] : [])));
  const stillBroken = new Set(head.problems.map((problem) => problem.path));
  const left = base.problems.filter(({ path }) => !gatesAnyway.has(path) && stillBroken.has(path));
  if (left.length > 0) throw unrepaired(left);
}

function unrepaired(problems: Problem[]): Refusal {
  const fix = "Repair or delete the file in this changeset, or in one that lands first.";
  return new Refusal(`The concerns at the merge base cannot be read, so nothing can be certified. ${fix}`, problems);
}

function rolesOf(id: string, base: Catalog, head: Catalog): Role[] {
  const find = (catalog: Catalog): Catalog["files"][number] | undefined =>
    catalog.files.find((file) => file.id === id && file.concern) ?? catalog.files.find((file) => file.id === id);
  const [before, after] = [find(base), find(head)];
  const samePath = before?.path === after?.path;
  if (before?.concern && samePath && before.sha256 === after?.sha256) {
    const { concern, problems } = before;
    const stateReason =
      problems.length > 0 ? "unrecognised state, treated as active" : "unchanged since the merge base";
    return [{ concern, version: "current", state: concern.state, stateReason }];
  }
  const roles: Role[] = [];
  if (before?.concern?.state === "active") {
    const fate = !samePath ? "deleted or moved" : after?.concern ? "modified" : "made invalid";
    roles.push({ concern: before.concern, version: "base", state: "active", stateReason: `${fate} in this changeset` });
  }
  if (after?.concern) {
    roles.push({
      concern: after.concern,
      version: "current",
      state: "shadow",
      stateReason: samePath ? MODIFIED : ADDED,
    });
  }
  return roles;
}
