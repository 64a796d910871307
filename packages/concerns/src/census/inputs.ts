/** What a census reads besides history: the concerns, the recall set, the verdict log and the ledger itself. */
import { join } from "node:path";
import { type Ledger, openLedger } from "@soma/ledger";
import type { Concern } from "../files/concern";
import { kindOf } from "../files/tree";
import { VERDICT_LOG, VerdictLog } from "../files/verdicts";
import { generatedFile, type Workspace } from "../files/workspace";
import type { Problem } from "../refusal";
import { readSetFile, type SetFile } from "../sets/file";
import { type CensusRow, LEDGER_FILE } from "./row";

export interface ConcernLedger {
  /** Relative to the repository root. */
  readonly path: string;
  readonly exists: boolean;
  readonly ledger: Ledger<CensusRow>;
}

/** The versions of each input that rows can be re-derived from. */
export interface Inputs {
  readonly concerns: readonly Concern[];
  /** `undefined` among them stands for having no `recall.yaml`. */
  readonly recalls: readonly (SetFile | undefined)[];
  readonly log: VerdictLog | undefined;
}

export async function openConcernLedger({ git, disk, project }: Workspace): Promise<ConcernLedger> {
  const path = await generatedFile(disk, project, LEDGER_FILE);
  return { path, exists: (await kindOf(disk, path)) === "file", ledger: openLedger(join(git.root, path)) };
}

/** The inputs as they are on disk. A malformed recall set is left out, and its problems are returned. */
export async function currentInputs(workspace: Workspace): Promise<Inputs & { recallProblems: Problem[] }> {
  const { git, disk, project, catalog } = workspace;
  const recall = await readSetFile(disk, project.concernsDir, "recall");
  return {
    concerns: catalog.valid,
    recalls: Array.isArray(recall) ? [] : [recall],
    recallProblems: Array.isArray(recall) ? recall : [],
    log: await VerdictLog.read(git.root, await generatedFile(disk, project, VERDICT_LOG)),
  };
}
