/** Loads an entry file and everything that it imports, each file once. */
import { dirname, isAbsolute, join } from "pathe";
import { Reporter } from "../diagnostics/reporter";
import type { Use } from "../syntax/declarations";
import { type Parsed, parse } from "../syntax/parse";
import type { Files } from "./files";
import { namesIn, type Project } from "./project";
import { readSource, startOf } from "./read";

const PACKAGE_FOLDERS = [".soma_env/packages", "packages"];

export interface Loaded {
  /** The entry first, then each import followed by its own. */
  readonly modules: readonly Parsed[];
  readonly imports: ReadonlyMap<Use, readonly string[]>;
  /** Whether a file is missing, so that any name might have been declared in it. */
  readonly incomplete: boolean;
}

export function loadModules(entry: string, project: Project, files: Files, reporter: Reporter): Loaded {
  const modules: Parsed[] = [];
  const loaded = new Set<string>();
  const pending = [entry];
  const paths = new Map<Use, readonly string[]>();
  let incomplete = false;
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    const identity = files.identify(path);
    if (loaded.has(identity)) continue;
    loaded.add(identity);
    const errorsBefore = reporter.errorCount;
    const file = readSource(path, files, reporter);
    if (!file) reporter.report("file-not-found", startOf(path), { path });
    incomplete ||= reporter.errorCount > errorsBefore;
    if (!file) continue;
    const parsed = parse(file, reporter);
    modules.push(parsed);
    const imports = parsed.module.uses.map((use) => resolveUse(use, project, files, reporter));
    for (const [index, use] of parsed.module.uses.entries()) paths.set(use, imports[index] ?? []);
    incomplete ||= imports.includes(undefined);
    for (const imported of imports.flatMap((found) => found ?? []).reverse()) pending.push(imported);
  }
  return { modules, imports: paths, incomplete };
}

/** The files that a `use` stands for, or `undefined` if it is reported. */
function resolveUse(use: Use, project: Project, files: Files, reporter: Reporter): string[] | undefined {
  if (!use.quoted && use.segments[0] === "std" && use.segments.length > 1) return [];
  // The parser has reported a missing name.
  if (!use.quoted && use.segments.includes("")) return undefined;
  const candidates = [...new Set(candidatesFor(use, project))];
  for (const path of candidates) {
    const names = namesIn(path, files);
    if (names) return names.filter((name) => name.endsWith(".cell")).map((name) => join(path, name));
    if (path.endsWith(".cell") && readSource(path, files, new Reporter())) return [path];
  }
  const tried = candidates.filter((path) => path.endsWith(".cell")).map((path) => `\`${path}\``);
  reporter.report("import-not-found", use.span, { name: use.segments.join("::"), tried: tried.join(", ") });
  return undefined;
}

function candidatesFor({ segments, quoted, span }: Use, { roots }: Project): string[] {
  const [first, ...rest] = segments;
  const inPackages = (name: string): string[] =>
    roots.flatMap((root) => PACKAGE_FOLDERS.map((folder) => join(root, folder, name)));
  if (!quoted && first === "pkg" && rest.length > 0) return inPackages(join(...rest)).flatMap(fileThenFolder);
  const path = join(...segments);
  const folders = [dirname(span.file.path), ...roots];
  const nearby = isAbsolute(path) ? [path] : folders.map((folder) => join(folder, path));
  const [beside, ...others] = nearby.flatMap(fileThenFolder);
  const packages = quoted || rest.length > 0 ? [] : inPackages(path);
  return [beside ?? path, ...packages, ...others];
}

function fileThenFolder(path: string): string[] {
  return path.endsWith(".cell") ? [path] : [`${path}.cell`, path];
}
