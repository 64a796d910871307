/** What a reviewer should know about the gate itself: things that change what it will do once this lands. */
import { type Catalog, readCatalog } from "../files/catalog";
import type { Concern } from "../files/concern";
import { configPath, findProject, findProjectRoot, readProject } from "../files/project";
import { gitTree } from "../files/tree";
import type { Git } from "../git/repository";
import { describeProblem } from "../refusal";
import type { Change } from "./change";
import type { Lifecycle } from "./lifecycle";

export interface Note {
  readonly kind:
    | "activated"
    | "tolerance_raised"
    | "set_edited"
    | "settings_changed"
    | "invalid"
    | "behind_base"
    | "not_evaluated"
    | "nothing_changed"
    | "nothing_gates";
  /** The file that it is about, if there is one. */
  readonly path: string | null;
  readonly message: string;
}

export async function gateNotes(git: Git, change: Change, lifecycle: Lifecycle): Promise<Note[]> {
  const { base, head, headSettings } = lifecycle;
  const problems = headSettings ? [headSettings, ...head.problems] : head.problems;
  return [
    ...problems.map((problem) => note("invalid", problem.path, describeProblem(problem))),
    ...concernsOf(head).flatMap((concern) => concernNotes(concern, base)),
    ...setNotes(change, [base.folder, head.folder]),
    ...(await settingsNotes(git, change, lifecycle)),
    ...(await behindBaseNotes(git, change, base)),
    ...vacuityNotes(change, lifecycle),
  ];
}

export function note(kind: Note["kind"], path: string | null, message: string): Note {
  return { kind, path, message };
}

/** A green that nothing could have turned red must not pass for an approval. */
function vacuityNotes({ changeset, baseName }: Change, { base, head, roles }: Lifecycle): Note[] {
  const notes: Note[] = [];
  if (changeset.files.length === 0) {
    const fix = "To check what is already on it, name an earlier commit, as in --base HEAD~1.";
    notes.push(note("nothing_changed", null, `The head has no change that ${baseName} lacks. ${fix}`));
  }
  if (!roles.some((role) => role.state === "active")) {
    const idle = `No concern in ${base.folder} is active at the merge base, so nothing can make this check red.`;
    notes.push(note("nothing_gates", null, `${idle} ${nextStep(concernsOf(head), baseName)}`));
  }
  return notes;
}

function nextStep(concerns: readonly Concern[], baseName: string): string {
  if (concerns.some(({ state }) => state === "active")) return `Land this change on ${baseName} first.`;
  const shadow = concerns.find(({ state }) => state === "shadow");
  return shadow
    ? `Run 'soma concerns promote ${shadow.id}', and land that.`
    : "Add one with 'soma concerns init <id>'.";
}

function concernsOf(catalog: Catalog): Concern[] {
  return catalog.files.flatMap((file) => file.concern ?? []);
}

function concernNotes({ id, path, state, tolerance }: Concern, base: Catalog): Note[] {
  const before = concernsOf(base).find((concern) => concern.id === id);
  const notes: Note[] = [];
  if (state === "active" && before?.state !== "active") {
    notes.push(note("activated", path, `This changeset activates ${id}. It gates once this has landed.`));
  }
  if (before && tolerance > before.tolerance) {
    const message = `This changeset raises the tolerance of ${id} from ${before.tolerance} to ${tolerance}.`;
    notes.push(note("tolerance_raised", path, message));
  }
  return notes;
}

function setNotes({ changeset }: Change, folders: string[]): Note[] {
  return changeset.paths().flatMap((path) => {
    const folder = folders.find((candidate) => path.startsWith(`${candidate}/`));
    const set = folder && /^(recall|tolerance)(\.yaml$|\/)/.exec(path.slice(folder.length + 1))?.[1];
    return set ? [note("set_edited", path, `This changeset edits the ${set} set: ${path}.`)] : [];
  });
}

async function settingsNotes(git: Git, change: Change, { base, head }: Lifecycle): Promise<Note[]> {
  const { project, headFiles } = change;
  const headRoot = await findProjectRoot(headFiles, git.folder);
  const after = await readProject(headFiles, project.root);
  const generatedDir = "message" in after ? project.generatedDir : after.generatedDir;
  const moves = [
    ["the project root", project.root, headRoot],
    ["the concerns folder", base.folder, head.folder],
    ["generated_dir", project.generatedDir, generatedDir],
  ];
  return moves
    .filter(([, from, to]) => from !== to)
    .map(([what, from, to]) => `This changeset moves ${what} from ${from || "."} to ${to || "."}.`)
    .map((move) => note("settings_changed", configPath(project.root), `${move} This check uses the merge base's.`));
}

/** A branch cut from an old commit is certified by old concerns. */
async function behindBaseNotes(git: Git, { baseName, baseTip, mergeBase }: Change, base: Catalog): Promise<Note[]> {
  if (baseTip === mergeBase) return [];
  const tree = gitTree(git.objects, baseTip.tree);
  const project = await findProject(tree, git.folder);
  if ("message" in project) return [];
  const certified = new Set(concernsOf(base).map((concern) => `${concern.id} ${concern.sha256}`));
  const missed = concernsOf(await readCatalog(tree, project.concernsDir))
    .filter((concern) => concern.state === "active" && !certified.has(`${concern.id} ${concern.sha256}`))
    .map((concern) => concern.id);
  const lacks = `${baseName} has active concerns that the merge base lacks or has in another form: ${missed.join(", ")}.`;
  return missed.length === 0 ? [] : [note("behind_base", null, `${lacks} Merge or rebase to be checked by them.`)];
}
