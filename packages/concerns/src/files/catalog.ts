/** All the concerns of one folder, with whatever is wrong there. */
import { didYouMean, fileProblem, type Problem, Refusal } from "../refusal";
import { compareText, sha256 } from "../text";
import { type Concern, type ParsedConcern, parseConcern } from "./concern";
import { CONCERN_ID } from "./schemas";
import { type FileTree, folderProblem, joinPath, readText } from "./tree";

export interface ConcernFile extends ParsedConcern {
  readonly id: string;
  readonly path: string;
  /** Undefined when the file could not be read. */
  readonly sha256: string | undefined;
}

export interface Catalog {
  readonly folder: string;
  /** In order of id, valid or not. */
  readonly files: readonly ConcernFile[];
  readonly valid: readonly Concern[];
  readonly problems: readonly Problem[];
}

export const ID_RULE = "an id is lower-case letters, digits and hyphens";

export async function readCatalog(tree: FileTree, folder: string): Promise<Catalog> {
  const blocked = await folderProblem(tree, folder);
  if (blocked) return { folder, files: [], valid: [], problems: [blocked] };
  const names = [...(await tree.list(folder)).keys()].filter((name) => /^[^.].*\.md$/is.test(name));
  const files: ConcernFile[] = [];
  for (const name of names) if (name !== "README.md") files.push(await readFile(tree, folder, name, names));
  files.sort((a, b) => compareText(a.id, b.id));
  return {
    folder,
    files,
    valid: files.flatMap(({ concern, problems }) => (concern && problems.length === 0 ? [concern] : [])),
    problems: files.flatMap((file) => file.problems),
  };
}

async function readFile(tree: FileTree, folder: string, name: string, names: string[]): Promise<ConcernFile> {
  const [id, path] = [name.slice(0, -".md".length), joinPath(folder, name)];
  const misnamed = namingMistake(name, names);
  const file = misnamed ? fileProblem(path, misnamed) : await readText(tree, path);
  if (file && "text" in file) return { id, path, sha256: sha256(file.bytes), ...parseConcern(path, file) };
  return { id, path, sha256: undefined, concern: undefined, problems: file ? [file] : [] };
}

function namingMistake(name: string, names: string[]): string | undefined {
  if (name.endsWith(".md") && CONCERN_ID.test(name.slice(0, -".md".length))) return undefined;
  const twin = names.find((other) => other !== name && other.toLowerCase() === name.toLowerCase());
  if (twin) return `this name and ${twin} differ only in case. Remove or rename this file.`;
  return `a concern's file is <id>.md, and ${ID_RULE}. Rename the file, or move it out of this folder.`;
}

/** Why `id` names no valid concern, as a sentence. */
export function whyNotValid(catalog: Catalog, id: string): string {
  const ids = catalog.files.map((file) => file.id);
  if (ids.includes(id)) return `The concern '${id}' is not valid.`;
  return `There is no concern '${id}' in ${catalog.folder}.${didYouMean(id, ids)}`;
}

/** Those of the concern's file, or of the folder when that cannot be read. */
export function problemsOf(catalog: Catalog, id: string): readonly Problem[] {
  return catalog.files.length === 0 ? catalog.problems : (catalog.files.find((file) => file.id === id)?.problems ?? []);
}

export function requireConcern(catalog: Catalog, id: string): Concern {
  const concern = catalog.valid.find((candidate) => candidate.id === id);
  if (concern) return concern;
  throw new Refusal(whyNotValid(catalog, id), problemsOf(catalog, id));
}
