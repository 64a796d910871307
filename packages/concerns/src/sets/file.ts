/** `recall.yaml` and `tolerance.yaml` as written: commits, each naming concerns that must fire or stay silent. */
import { Document, validatorOf } from "../files/document";
import { recallSchema, toleranceSchema } from "../files/schemas";
import { type FileTree, joinPath, readText } from "../files/tree";
import type { Problem } from "../refusal";
import { sha256 } from "../text";

export type SetName = "recall" | "tolerance";

export interface WrittenEntry {
  /** As written, so perhaps abbreviated. */
  readonly commit: string;
  readonly concerns: readonly string[];
  readonly note: string | null;
  /** Places a problem on the entry's commit, or on one of its concerns. */
  problem(message: string, concernIndex?: number): Problem;
}

export interface SetFile {
  readonly sha256: string;
  readonly entries: readonly WrittenEntry[];
}

const FORMATS = {
  recall: { key: "expect_fire", validate: validatorOf(recallSchema) },
  tolerance: { key: "expect_silent", validate: validatorOf(toleranceSchema) },
} as const;

interface Source {
  readonly entries?: ({ commit: string; note?: string | number | null } & Record<string, string[]>)[] | null;
}

export function setPath(concernsDir: string, name: SetName): string {
  return joinPath(concernsDir, `${name}.yaml`);
}

/** Undefined when there is no such file. */
export async function readSetFile(
  files: FileTree,
  concernsDir: string,
  name: SetName,
): Promise<SetFile | Problem[] | undefined> {
  const path = setPath(concernsDir, name);
  const file = await readText(files, path);
  if (!file || "message" in file) return file && [file];
  const document = Document.parse(path, file.text);
  if (!(document instanceof Document)) return [document];
  const { key, validate } = FORMATS[name];
  const problems = document.value === undefined ? [] : document.check(validate, /^\/entries\/\d+\/commit$/);
  if (problems.length > 0) return problems;
  const entries = ((document.value as Source | undefined)?.entries ?? []).map(
    (entry, index): WrittenEntry => ({
      commit: entry.commit,
      concerns: entry[key] ?? [],
      note: entry.note?.toString() ?? null,
      problem: (message, at) =>
        document.problem(`/entries/${index}/${at === undefined ? "commit" : `${key}/${at}`}`, message),
    }),
  );
  return { sha256: sha256(file.bytes), entries };
}
