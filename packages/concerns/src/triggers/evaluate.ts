/**
 * Evaluates concerns on one changeset. The cheap keys of every trigger are tried first. The files that some trigger
 * still needs are then read together, and their content is matched.
 */
import { once } from "../cache";
import type { Changeset } from "../diff/changeset";
import { type ChangedFile, type Comparison, compareAll } from "../diff/file";
import type { Concern } from "../files/concern";
import type { DeltaSource, StructuralChange, StructuralDelta } from "../files/delta";
import { gitTree } from "../files/tree";
import { append } from "../groups";
import { Refusal } from "../refusal";
import { matchCode, matchLines, readsContent, withoutReading } from "./content";
import { Evaluation } from "./evaluation";
import { type Finding, type Match, match } from "./match";
import type { Trigger } from "./trigger";

export interface Deltas {
  readonly source: DeltaSource | undefined;
  readonly supplied?: StructuralDelta;
  /** How to get a delta, for the refusal when there is none. */
  readonly advice: string;
}

/** A file for which all of a trigger's keys hold, but perhaps those that read its content. */
interface Candidate {
  readonly evaluation: Evaluation;
  readonly trigger: Trigger;
  readonly file: ChangedFile;
  readonly structural: Match[];
  /** Undefined when only the file's content can tell. */
  readonly found: Finding | undefined;
}

type ChangesByPath = ReadonlyMap<string, readonly StructuralChange[]>;

/** The evaluations are in the order of `concerns`. */
export async function evaluate(
  changeset: Changeset,
  concerns: readonly Concern[],
  deltas: Deltas,
): Promise<Evaluation[]> {
  const evaluations = concerns.map((concern) => new Evaluation(concern));
  const candidates = await findCandidates(changeset, evaluations, deltas);
  const comparisons = await compareAll(candidates.filter(({ found }) => !found).map(({ file }) => file));
  for (const { evaluation, trigger, file, structural, found } of candidates) {
    const compared = comparisons.get(file) as Comparison;
    try {
      const finding = found ?? (trigger.code ? await matchCode(trigger, compared) : matchLines(trigger, compared));
      if (found === undefined && typeof finding !== "string" && finding.length > 0) evaluation.add(file, structural);
      evaluation.add(file, finding);
    } catch (error) {
      evaluation.refuse(error);
    }
  }
  return evaluations;
}

/** For commands to which a concern that cannot be evaluated is the end. */
export async function evaluateOrRefuse(...input: Parameters<typeof evaluate>): Promise<Evaluation[]> {
  const evaluations = await evaluate(...input);
  for (const { refusal } of evaluations) if (refusal) throw refusal;
  return evaluations;
}

async function findCandidates(changeset: Changeset, evaluations: Evaluation[], deltas: Deltas): Promise<Candidate[]> {
  const structuralChanges = once(() => readStructure(changeset, deltas));
  const candidates: Candidate[] = [];
  for (const evaluation of evaluations) {
    try {
      for (const trigger of evaluation.concern.triggers) {
        const inScope = filesInScope(trigger, changeset.files);
        const joined = needsRenames(trigger, inScope)
          ? joinRenames(trigger, inScope, await changeset.renames())
          : inScope;
        const files = joined.filter((file) => trigger.change?.includes(file.change) ?? true);
        const changes = trigger.structure && files.length > 0 ? await structuralChanges() : undefined;
        for (const file of files) {
          const structural = changes ? matchStructure(trigger, file, changes) : [];
          if (changes && structural.length === 0) continue;
          const found = readsContent(trigger)
            ? withoutReading(trigger, file)
            : changes
              ? structural
              : [matchFile(file)];
          candidates.push({ evaluation, trigger, file, structural, found });
        }
      }
    } catch (error) {
      evaluation.refuse(error);
    }
  }
  return candidates;
}

function filesInScope({ inScope, unlessChanged }: Trigger, files: readonly ChangedFile[]): ChangedFile[] {
  const found = files.filter((file) => inScope(file.path));
  return found.length > 0 && unlessChanged && files.some((file) => unlessChanged(file.path)) ? [] : found;
}

/** Finding renames reads files, so it is left undone where it cannot change what a trigger sees. */
function needsRenames(trigger: Trigger, inScope: readonly ChangedFile[]): boolean {
  const has = (change: string): boolean => inScope.some((file) => file.change === change);
  return (trigger.change !== undefined || readsContent(trigger)) && has("added") && has("deleted");
}

/** A rename with only one end in scope stays an addition or a deletion. */
function joinRenames(
  { inScope }: Trigger,
  files: ChangedFile[],
  renames: Map<ChangedFile, ChangedFile>,
): ChangedFile[] {
  const joined = files.map((file) => {
    const renamed = renames.get(file);
    return renamed?.before && inScope(renamed.before.path) && inScope(renamed.path) ? renamed : file;
  });
  return [...new Set(joined)];
}

function matchFile({ change, before, path }: ChangedFile): Match {
  return match("file", path, null, change === "renamed" ? `renamed from ${before?.path}` : change);
}

function matchStructure({ structure }: Trigger, file: ChangedFile, changes: ChangesByPath): Match[] {
  const atOldPath = file.change === "renamed" ? changes.get(file.before?.path ?? "") : undefined;
  return (atOldPath ?? [])
    .concat(changes.get(file.path) ?? [])
    .filter(({ kind }) => structure?.includes(kind))
    .map(({ kind, path, line, subject, detail }) =>
      match("structure", path, line ?? null, `${[subject, detail].filter(Boolean).join(": ")} [${kind}]`.trimStart()),
    );
}

async function readStructure(changeset: Changeset, { source, supplied, advice }: Deltas): Promise<ChangesByPath> {
  if (!source && !supplied) throw new Refusal(`Its structure trigger has no structural delta to read. ${advice}`);
  const { objects, baseTree, headTree, paths, files } = changeset;
  const computed = await source?.({
    paths: paths(),
    edited: files.filter(({ before, after }) => before?.kind === "file" && after).map(({ path }) => path),
    base: gitTree(objects, baseTree),
    head: gitTree(objects, headTree),
  });
  const byPath = new Map<string, StructuralChange[]>();
  for (const change of (computed?.changes ?? []).concat(supplied?.changes ?? [])) append(byPath, change.path, change);
  return byPath;
}
