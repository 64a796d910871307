/** The gate: evaluates the concerns of the merge base and of the head on a changeset, and says whether it is red. */
import { LEDGER_FILE } from "../census/row";
import { isRed, type Severity, type State } from "../files/concern";
import type { DeltaSource, StructuralDelta } from "../files/delta";
import { configPath } from "../files/project";
import { diskTree, joinPath, kindOf } from "../files/tree";
import { type RubricFailure, VERDICT_LOG, VerdictLog } from "../files/verdicts";
import { generatedFile } from "../files/workspace";
import { Git, gitOf, type Repository } from "../git/repository";
import { Refusal } from "../refusal";
import type { OpenJudge, RubricAnswer } from "../rubric/judge";
import { applyRubric } from "../rubric/rubric";
import { evaluate } from "../triggers/evaluate";
import type { Match, Unscanned } from "../triggers/match";
import { type Change, withChange } from "./change";
import { type Role, readLifecycle } from "./lifecycle";
import { gateNotes, type Note, note } from "./notes";
import type { ChangeOptions } from "./revisions";

export interface CheckOptions extends ChangeOptions {
  /**
   * The project's folder, relative to the repository root. Default: found from where the repository was opened.
   * Naming it is safer in CI, where a change could replace that folder with a submodule.
   */
  readonly project?: string;
  readonly deltaSource?: DeltaSource;
  /** A delta from another tool, read in addition to the source's. */
  readonly delta?: StructuralDelta;
  /** Puts the questions of gating concerns that fired to this judge, and logs its answers. */
  readonly rubric?: OpenJudge;
}

export interface Fire {
  readonly id: string;
  readonly severity: Severity;
  readonly title: string;
  /** For this run: a concern that the changeset adds or modifies is `shadow`, whatever its file says. */
  readonly state: State;
  readonly stateReason: string;
  readonly version: "current" | "base";
  readonly gating: boolean;
  readonly red: boolean;
  readonly matches: readonly Match[];
  readonly rubric: {
    readonly questions: readonly string[];
    /** For this very change: those in the verdict log, then those of this run. */
    readonly failures: readonly RubricFailure[];
    /** Present when a judge was asked in this run. */
    readonly answers?: readonly RubricAnswer[];
  };
  /** The concern's file and its Markdown body. */
  readonly path: string;
  readonly body: string;
}

export interface CheckReport {
  /** The merge base. */
  readonly base: string;
  /** A commit id, `staged` or `working-tree`. */
  readonly head: string;
  readonly delta_sha: string;
  readonly projectRoot: string;
  readonly filesChanged: number;
  /** A modified concern has two entries when both of its versions fire. */
  readonly fired: readonly Fire[];
  readonly red: boolean;
  /** Every concern that was evaluated, whether it fired or not. */
  readonly lifecycle: {
    readonly gating: readonly string[];
    readonly notGating: readonly { readonly id: string; readonly state: State }[];
    readonly baseVersionsGating: readonly string[];
  };
  readonly unscanned: readonly Unscanned[];
  readonly notes: readonly Note[];
}

export async function checkConcerns(repository: Repository, options: CheckOptions = {}): Promise<CheckReport> {
  const opened = gitOf(repository);
  if (/^\/|(^|\/)\.\.(\/|$)/.test(options.project ?? "")) {
    throw new Refusal("--project is a folder inside the repository, relative to its root.");
  }
  const git = options.project === undefined ? opened : new Git(opened.adapter, joinPath(options.project), false);
  if (git.enteredByLink) {
    const fix = "Run the check from the repository root, with --project.";
    throw new Refusal(`The working folder is a symlink, which a change could point at another project. ${fix}`);
  }
  return withChange(git, options, async (change) => {
    if (options.project !== undefined) await refuseUnknownProject(git.folder, change);
    const report = await judge(git, change, options);
    return options.rubric ? applyRubric(git, change, report, options.rubric) : report;
  });
}

/** A misspelt folder would otherwise be checked, and passed, as the project above it. */
async function refuseUnknownProject(folder: string, { project, headFiles }: Change): Promise<void> {
  if (project.root === folder || (await kindOf(headFiles, configPath(folder)))) return;
  throw new Refusal(`There is no ${configPath(folder)} at the merge base or in the head. Check --project.`);
}

async function judge(git: Git, change: Change, options: CheckOptions): Promise<CheckReport> {
  const { changeset } = change;
  const lifecycle = await readLifecycle(change);
  refuseTrackedLedger(change);
  const verdicts = await readVerdicts(git, change);
  const { evaluated, notes } = await evaluateRoles(change, lifecycle.roles, options);
  const deltaSha = await changeset.deltaSha();
  const failuresOf = ({ concern }: Role): RubricFailure[] =>
    verdicts.flatMap((log) => log.failures(concern.id, deltaSha));
  const fired = evaluated
    .filter(({ matches }) => matches.length > 0)
    .map(({ role, matches }) => toFire(role, matches, failuresOf(role)));
  const unscanned = new Map(evaluated.flatMap((result) => result.unscanned).map((file) => [file.path, file]));
  return {
    base: change.mergeBase.id,
    head: change.headName,
    delta_sha: deltaSha,
    projectRoot: change.project.root || ".",
    filesChanged: changeset.paths().length,
    fired,
    red: fired.some((fire) => fire.red),
    lifecycle: summarizeRoles(lifecycle.roles),
    unscanned: [...unscanned.values()],
    notes: [...(await gateNotes(git, change, lifecycle)), ...notes],
  };
}

interface Evaluated {
  readonly role: Role;
  readonly matches: readonly Match[];
  readonly unscanned: readonly Unscanned[];
}

/** A concern that does not gate never reaches the exit code, not even by being impossible to evaluate. */
async function evaluateRoles(
  { changeset }: Change,
  roles: readonly Role[],
  { deltaSource, delta }: CheckOptions,
): Promise<{ evaluated: Evaluated[]; notes: Note[] }> {
  const concerns = roles.map((role) => role.concern);
  const deltas = { source: deltaSource, supplied: delta, advice: "Pass one with --delta." };
  const evaluated: Evaluated[] = [];
  const notes: Note[] = [];
  for (const [index, { matches, unscanned, refusal }] of (await evaluate(changeset, concerns, deltas)).entries()) {
    const role = roles[index] as Role;
    if (!refusal) evaluated.push({ role, matches, unscanned });
    else if (role.state === "active") throw refusal;
    else notes.push(note("not_evaluated", role.concern.path, refusal.reason));
  }
  return { evaluated, notes };
}

/** Git overwrites an ignored file without a word, so once this landed, each checkout would lose its ledger. */
function refuseTrackedLedger({ project, changeset }: Change): void {
  const ledger = joinPath(project.generatedDir, LEDGER_FILE).toLowerCase();
  const written = changeset.files.find((file) => file.after && file.path.toLowerCase().startsWith(ledger));
  if (written)
    throw new Refusal(`The changeset writes the ledger, ${written.path}. Untrack it with 'git rm --cached'.`);
}

/** Checking out a change that tracks the log would replace the logged failures with the change's own file. */
async function readVerdicts(git: Git, { project, changeset, baseFiles }: Change): Promise<VerdictLog[]> {
  const path = await generatedFile(diskTree(git.root), project, VERDICT_LOG);
  const touched = changeset.files.filter((file) => file.path.toLowerCase() === path.toLowerCase());
  if (touched.some((file) => file.after)) {
    throw new Refusal(`The changeset writes the verdict log, ${path}. Untrack it with 'git rm --cached'.`);
  }
  const deleted = touched.length > 0 ? await baseFiles.read(path) : undefined;
  const logs = [deleted && new VerdictLog(path, deleted), await VerdictLog.read(git.root, path)].flatMap(
    (log) => log ?? [],
  );
  for (const log of logs) log.refuseMalformed();
  return logs;
}

function toFire({ concern, ...role }: Role, matches: readonly Match[], logged: RubricFailure[]): Fire {
  const { id, severity, title, path, body } = concern;
  const { state, stateReason, version } = role;
  const gating = state === "active";
  const failures = gating ? logged : [];
  const red = isRed(state, severity, failures.length > 0);
  const rubric = { questions: concern.rubric, failures };
  return { id, severity, title, state, stateReason, version, gating, red, matches, rubric, path, body };
}

function summarizeRoles(roles: readonly Role[]): CheckReport["lifecycle"] {
  const idOf = (role: Role): string => role.concern.id;
  return {
    gating: roles.filter((role) => role.state === "active").map(idOf),
    notGating: roles.filter((role) => role.state !== "active").map((role) => ({ id: idOf(role), state: role.state })),
    baseVersionsGating: roles.filter((role) => role.version === "base").map(idOf),
  };
}
