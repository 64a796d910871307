/** Evaluates concerns on one changeset. A trigger's cheap keys are tried first, and content is read last. */
import { once } from "../cache";
import type { Changeset } from "../diff/changeset";
import type { ChangedFile } from "../diff/file";
import type { Concern } from "../files/concern";
import type { DeltaSource, StructuralChange, StructuralDelta } from "../files/delta";
import { gitTree } from "../files/tree";
import { orRefusal, Refusal } from "../refusal";
import { matchContent, readsContent } from "./content";
import { type Match, match, type Unscanned } from "./match";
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

export class Evaluator {
  readonly #changeset: Changeset;
  readonly #deltas: Deltas;

  constructor(changeset: Changeset, deltas: Deltas) {
    this.#changeset = changeset;
    this.#deltas = deltas;
  }

  async evaluate(concern: Concern): Promise<Evaluation> {
    const evaluation = await orRefusal(this.#evaluateAll(concern.triggers));
    if (!(evaluation instanceof Refusal)) return evaluation;
    throw new Refusal(`The concern '${concern.id}' cannot be evaluated. ${evaluation.reason}`, evaluation.problems);
  }

  async #evaluateAll(triggers: readonly Trigger[]): Promise<Evaluation> {
    const matches = new Map<string, Match>();
    const unscanned: Unscanned[] = [];
    for (const trigger of triggers) {
      const inScope = this.#filesInScope(trigger);
      for (const file of needsRenames(trigger, inScope) ? await this.#joinRenames(inScope, trigger) : inScope) {
        if (trigger.change && !trigger.change.includes(file.change)) continue;
        const found = await this.#matchFile(trigger, file);
        if (typeof found === "string") unscanned.push({ path: file.path, reason: found });
        else for (const each of found) matches.set(JSON.stringify(each), each);
      }
    }
    return { matches: [...matches.values()], unscanned };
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

  async #matchFile(trigger: Trigger, file: ChangedFile): Promise<Match[] | Unscanned["reason"]> {
    if (!trigger.structure && !readsContent(trigger)) {
      const what = file.change === "renamed" ? `renamed from ${file.before?.path}` : file.change;
      return [match("file", file.path, null, what)];
    }
    const structural = trigger.structure ? await this.#matchStructure(trigger.structure, file) : [];
    if (!readsContent(trigger) || (trigger.structure && structural.length === 0)) return structural;
    const content = await matchContent(trigger, file);
    return typeof content === "string" || content.length === 0 ? content : structural.concat(content);
  }

  async #matchStructure(kinds: readonly string[], file: ChangedFile): Promise<Match[]> {
    const byPath = await this.#structuralChanges();
    return [...new Set([file.before?.path ?? file.path, file.path])]
      .flatMap((path) => byPath.get(path) ?? [])
      .filter((change) => kinds.includes(change.kind))
      .map(({ kind, path, line, subject, detail }) =>
        match("structure", path, line ?? null, [kind, subject, detail].filter(Boolean).join(": ")),
      );
  }

  readonly #structuralChanges = once(async (): Promise<Map<string, StructuralChange[]>> => {
    const { source, supplied, advice } = this.#deltas;
    if (!source && !supplied) throw new Refusal(`Its structure trigger has no structural delta to read. ${advice}`);
    const { objects, baseTree, headTree, paths } = this.#changeset;
    const computed = await source?.({
      paths: paths(),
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
