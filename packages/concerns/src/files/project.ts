/** Finds the project and reads the two keys of its `soma.toml` that concerns use. The rest is not ours to judge. */
import { posix } from "node:path";
import { parse, TomlError } from "smol-toml";
import { didYouMean, fileProblem, type Problem } from "../refusal";
import { findSlip } from "./slips";
import { type FileTree, joinPath, kindOf, parentPath, readText } from "./tree";

/** Folders, each relative to the repository root. */
export interface Project {
  readonly root: string;
  readonly concernsDir: string;
  readonly generatedDir: string;
}

const DEFAULTS = { docs_dir: "docs", generated_dir: ".soma" };
export type Settings = Readonly<Record<string, unknown>>;

export function configPath(root: string): string {
  return joinPath(root, "soma.toml");
}

export function defaultProject(root: string): Project {
  const { docs_dir, generated_dir } = DEFAULTS;
  return { root, concernsDir: joinPath(root, docs_dir, "concerns"), generatedDir: joinPath(root, generated_dir) };
}

/** The nearest folder at or above `folder` with a `soma.toml`, else the repository root. */
export async function findProjectRoot(files: FileTree, folder: string): Promise<string> {
  if (folder === "" || (await kindOf(files, configPath(folder)))) return folder;
  return findProjectRoot(files, parentPath(folder));
}

/** The project that `folder` is in. */
export async function findProject(files: FileTree, folder: string): Promise<Project | Problem> {
  return readProject(files, await findProjectRoot(files, folder));
}

export async function readProject(files: FileTree, root: string): Promise<Project | Problem> {
  const file = await readSettings(files, root);
  if ("message" in file) return file;
  const project = resolveFolders(root, file.settings);
  if (!("key" in project)) return project;
  const line = file.text.split("\n").findIndex((source) => source.replace(/^[\s"']*/, "").startsWith(project.key)) + 1;
  return { path: configPath(root), line: line || null, ...project };
}

/** A missing `soma.toml` is an empty one. */
export async function readSettings(
  files: FileTree,
  root: string,
): Promise<{ text: string; settings: Settings } | Problem> {
  const path = configPath(root);
  const file = await readText(files, path);
  if (file && "message" in file) return file;
  const text = (file?.text ?? "").replace(/^\uFEFF/, "");
  try {
    return { text, settings: parse(text, { integersAsBigInt: "asNeeded" }) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const slip = findSlip(text);
    if (slip) return fileProblem(path, `invalid TOML: ${slip.cause}.`, slip.line);
    // The parser's later lines quote the text, which may hold a key.
    return fileProblem(path, `${error.message.split("\n")[0]}.`, error.line);
  }
}

function resolveFolders(root: string, settings: Settings): Project | { key: string; message: string } {
  const misspelt = misspelling(settings);
  if (misspelt) return misspelt;
  const [docsDir, generatedDir] = [folderOf(root, settings, "docs_dir"), folderOf(root, settings, "generated_dir")];
  if (docsDir === undefined || generatedDir === undefined) {
    const key = docsDir === undefined ? "docs_dir" : "generated_dir";
    return { key, message: `${key} must be a relative path, in quotes, to a folder inside the repository.` };
  }
  const concernsDir = joinPath(docsDir, "concerns");
  if (generatedDir === "" || [root, concernsDir].some((kept) => `${kept}/`.startsWith(`${generatedDir}/`))) {
    return { key: "generated_dir", message: "generated_dir is hidden from git, so it must be a folder of its own." };
  }
  return { root, concernsDir, generatedDir };
}

/** `doc_dir`, or `docs_dir` below a table, would leave the gate looking, silently, at an empty default folder. */
function misspelling(settings: Settings): { key: string; message: string } | undefined {
  const unset = Object.keys(DEFAULTS).filter((key) => !(key in settings));
  for (const [key, value] of Object.entries(settings)) {
    const hint = typeof value === "string" && didYouMean(key, unset);
    if (hint) return { key, message: `unknown key '${key}'.${hint}` };
    const misplaced = unset.find((name) => typeof Object(value)[name] === "string");
    if (misplaced) return { key: misplaced, message: `${misplaced} is under [${key}]. Move it above the first table.` };
  }
  return undefined;
}

function folderOf(root: string, settings: Settings, key: keyof typeof DEFAULTS): string | undefined {
  const value = settings[key] ?? DEFAULTS[key];
  if (typeof value !== "string" || posix.isAbsolute(value) || /^[a-z]:|[\\\p{Cc}]/iu.test(value)) return undefined;
  const folder = joinPath(root, value);
  return /(^|\/)(\.\.|\.git)(\/|$)/i.test(folder) ? undefined : folder;
}
