/** Where concerns fire in history. Each commit is evaluated once, however many rows and ranges cover it. */
import { type HistoryOptions, mapCommits } from "../commits";
import { Changeset } from "../diff/changeset";
import type { Concern } from "../files/concern";
import type { DeltaSource } from "../files/delta";
import { recentCommits } from "../git/history";
import type { Commit } from "../git/objects";
import type { Git } from "../git/repository";
import { Refusal } from "../refusal";
import { shortId } from "../text";
import { evaluate } from "../triggers/evaluate";
import { describeRange, type RowInputs } from "./row";

interface Outcome {
  /** Empty unless something fired, since hashing a diff reads every file of it. */
  readonly deltaSha: string;
  readonly fired: readonly Concern[];
  readonly refused: ReadonlyMap<Concern, Refusal> | undefined;
}

export interface Survey {
  readonly range: RowInputs["range"];
  firesOf(concern: Concern): RowInputs["fires"] | Refusal;
}

export class FireIndex {
  readonly #git: Git;
  readonly #concerns: readonly Concern[];
  readonly #options: HistoryOptions;
  readonly #outcomes = new Map<Commit, Outcome>();
  /** The rows of one census are adjacent and share their range. */
  #latest: { key: string; survey: Survey | Refusal } | undefined;

  constructor(git: Git, concerns: readonly Concern[], options: HistoryOptions) {
    this.#git = git;
    this.#concerns = concerns;
    this.#options = options;
  }

  /** A refusal when a shallow boundary cuts the range short. */
  async survey(ref: string, head: Commit, last: number): Promise<Survey | Refusal> {
    const key = `${head.id} ${last} ${ref}`;
    if (this.#latest?.key !== key) this.#latest = { key, survey: await this.#survey(ref, head, last) };
    return this.#latest.survey;
  }

  async #survey(ref: string, head: Commit, last: number): Promise<Survey | Refusal> {
    // Later ranges mostly overlap the first, whose commits are then already in memory.
    if (this.#outcomes.size === 0) await this.#git.readAhead(head, last);
    const { commits, cut } = await recentCommits(this.#git.objects, head, last);
    if (cut) return cut;
    const fresh = commits.filter((commit) => !this.#outcomes.has(commit));
    await mapCommits(fresh, this.#options, async (commit) => this.#outcomes.set(commit, await this.#evaluate(commit)));
    const ids = commits.map((commit) => commit.id);
    return { range: describeRange(ref, head.id, last, ids), firesOf: (concern) => this.#firesOf(concern, commits) };
  }

  #firesOf(concern: Concern, commits: readonly Commit[]): RowInputs["fires"] | Refusal {
    const fires: RowInputs["fires"][number][] = [];
    for (const commit of commits) {
      const outcome = this.#outcomes.get(commit);
      const refusal = outcome?.refused?.get(concern);
      if (refusal) return new Refusal(`At ${shortId(commit.id)}: ${refusal.reason}`, refusal.problems);
      if (outcome?.fired.includes(concern)) fires.push({ sha: commit.id, delta_sha: outcome.deltaSha });
    }
    return fires;
  }

  async #evaluate(commit: Commit): Promise<Outcome> {
    const changeset = await Changeset.ofCommit(this.#git.objects, commit);
    const { deltaSource } = this.#options;
    const advice = "A census reads only computed deltas, and was given no source of them.";
    const source = deltaSource && withoutProofs(deltaSource);
    const fired: Concern[] = [];
    let refused: Map<Concern, Refusal> | undefined;
    for (const { concern, matches, refusal } of await evaluate(changeset, this.#concerns, { source, advice })) {
      if (refusal) refused = (refused ?? new Map()).set(concern, refusal);
      else if (matches.length > 0) fired.push(concern);
    }
    return { deltaSha: fired.length > 0 ? await changeset.deltaSha() : "", fired, refused };
  }
}

/** `proof_lost` depends on the verifier's version, and an upgrade must never look like tampering. */
function withoutProofs(source: DeltaSource): DeltaSource {
  return async (request) => {
    const delta = await source({ ...request, withoutProofs: true });
    return { ...delta, changes: delta.changes.filter((change) => change.kind !== "proof_lost") };
  };
}
