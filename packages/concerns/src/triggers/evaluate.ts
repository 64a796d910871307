/** Evaluates concerns on one changeset. A trigger's cheap keys are tried first, and content is read last. */
import { once } from "../cache";
import type { Changeset } from "../diff/changeset";
import type { ChangedFile } from "../diff/file";
import type { Concern } from "../files/concern";
import type { DeltaSource, StructuralChange, StructuralDelta } from "../files/delta";
import { gitTree } from "../files/tree";
import { Refusal } from "../refusal";
import { matchContent, readsContent } from "./content";
import { type Finding, type Match, match, type Unscanned } from "./match";
import type { Trigger } from "./trigger";

export interface Deltas {
  readonly source: DeltaSource | undefined;
  readonly supplied?: StructuralDelta;
  /** How to get a delta, for the refusal when there is none. */
  readonly advice: string;
}

export interface Evaluation {
  /** The concern fired when there is at least one. */
  readonly matches: readonly Match[];
  readonly unscanned: readonly Unscanned[];
}

/** Their blobs are asked of git together. */
const FILES_AT_ONCE = 8;

export class Evaluator {
  readonly #changeset: Changeset;
  readonly #deltas: Deltas;

  constructor(changeset: Changeset, deltas: Deltas) {
    this.#changeset = changeset;
    this.#deltas = deltas;
  }

  async evaluate(concern: Concern): Promise<Evaluation> {
    const matches = new Map<string, Match>();
    const unscanned: Unscanned[] = [];
    await this.#search(concern, (found, file) => {
      if (typeof found === "string") unscanned.push({ path: file.path, reason: found });
      else for (const each of found) matches.set(JSON.stringify(each), each);
      return false;
    });
    return { matches: [...matches.values()], unscanned };
  }

  /** Stops at the first match. */
  fires(concern: Concern): Promise<boolean> {
    return this.#search(concern, (found) => typeof found !== "string" && found.length > 0);
  }

  /** Shows `isEnough` what each trigger finds in each file, until it says yes. */
  async #search(concern: Concern, isEnough: (found: Finding, file: ChangedFile) => boolean): Promise<boolean> {
    try {
      for (const trigger of concern.triggers) {
        const inScope = this.#filesInScope(trigger);
        const joined = needsRenames(trigger, inScope) ? await this.#joinRenames(inScope, trigger) : inScope;
        const files = joined.filter((file) => trigger.change?.includes(file.change) ?? true);
        for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
          const batch = files.slice(start, start + FILES_AT_ONCE);
          const findings = await Promise.all(batch.map((file) => this.#matchFile(trigger, file)));
          if (batch.some((file, index) => isEnough(findings[index] ?? [], file))) return true;
        }
      }
      return false;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Refusal(`The concern '${concern.id}' cannot be evaluated. ${error.reason}`, error.problems);
    }
  }

  #filesInScope({ inScope, unlessChanged }: Trigger): ChangedFile[] {
    const { files } = this.#changeset;
    const found = files.filter((file) => inScope(file.path));
    return found.length > 0 && unlessChanged && files.some((file) => unlessChanged(file.path)) ? [] : found;
  }

  /** A rename with only one end in scope stays an addition or a deletion. */
  async #joinRenames(files: ChangedFile[], { inScope }: Trigger): Promise<ChangedFile[]> {
    const renames = await this.#changeset.renames();
    const joined = files.map((file) => {
      const renamed = renames.get(file);
      return renamed?.before && inScope(renamed.before.path) && inScope(renamed.path) ? renamed : file;
    });
    return [...new Set(joined)];
  }

  #matchFile(trigger: Trigger, file: ChangedFile): Finding | Promise<Finding> {
    if (trigger.structure) return this.#matchWithStructure(trigger, trigger.structure, file);
    if (readsContent(trigger)) return matchContent(trigger, file);
    const what = file.change === "renamed" ? `renamed from ${file.before?.path}` : file.change;
    return [match("file", file.path, null, what)];
  }

  async #matchWithStructure(trigger: Trigger, kinds: readonly string[], file: ChangedFile): Promise<Finding> {
    const structural = await this.#matchStructure(kinds, file);
    if (structural.length === 0 || !readsContent(trigger)) return structural;
    const content = await matchContent(trigger, file);
    return typeof content === "string" || content.length === 0 ? content : structural.concat(content);
  }

  async #matchStructure(kinds: readonly string[], file: ChangedFile): Promise<Match[]> {
    const byPath = await this.#structuralChanges();
    return [...new Set([file.before?.path ?? file.path, file.path])]
      .flatMap((path) => byPath.get(path) ?? [])
      .filter((change) => kinds.includes(change.kind))
      .map(({ kind, path, line, subject, detail }) =>
        match("structure", path, line ?? null, `${[subject, detail].filter(Boolean).join(": ")} [${kind}]`.trimStart()),
      );
  }

  readonly #structuralChanges = once(async (): Promise<Map<string, StructuralChange[]>> => {
    const { source, supplied, advice } = this.#deltas;
    if (!source && !supplied) throw new Refusal(`Its structure trigger has no structural delta to read. ${advice}`);
    const { objects, baseTree, headTree, paths, files } = this.#changeset;
    const computed = await source?.({
      paths: paths(),
      edited: files.filter(({ before, after }) => before?.kind === "file" && after).map(({ path }) => path),
      base: gitTree(objects, baseTree),
      head: gitTree(objects, headTree),
    });
    const byPath = new Map<string, StructuralChange[]>();
    for (const change of [computed, supplied].flatMap((delta) => delta?.changes ?? [])) {
      byPath.set(change.path, [...(byPath.get(change.path) ?? []), change]);
    }
    return byPath;
  });
}

/** Finding renames reads files, so it is left undone where it cannot change what a trigger sees. */
function needsRenames(trigger: Trigger, inScope: readonly ChangedFile[]): boolean {
  const has = (change: string): boolean => inScope.some((file) => file.change === change);
  return (trigger.change !== undefined || readsContent(trigger)) && has("added") && has("deleted");
}
