/** Which programs there are near the open documents, and which files each is made of. */
import { type Files, findCellFiles } from "@soma/lang";
import { programsAmong } from "@soma/lang/internal";
import { dirname, join } from "pathe";
import { distinct } from "../collections";
import { type Buffers, isManifest } from "./buffers";

/** The identities of each program's files, by its entry. */
export type Layout = ReadonlyMap<string, ReadonlySet<string>>;

/** Of each search. An editor may have been opened on a home folder. */
const MAX_FOLDERS = 2000;

export function findLayout(workspaceFolders: readonly string[], buffers: Buffers): Layout {
  const projects = buffers.paths.map((path) => projectFolderOf(path, buffers) ?? dirname(path));
  const folders = new Set([...projects, ...workspaceFolders]);
  const found = [...folders].flatMap((folder) => findCellFiles(folder, withFolderLimit(buffers)));
  const paths = [...found, ...buffers.paths.filter((path) => !isManifest(path))];
  return programsAmong(
    distinct(paths, (path) => buffers.identify(path)),
    buffers,
  );
}

function projectFolderOf(path: string, files: Files): string | undefined {
  const folder = dirname(path);
  if (folder === path) return undefined;
  return hasManifest(folder, files) ? folder : projectFolderOf(folder, files);
}

/** One that cannot be read is there all the same, and the check says what is wrong with it. */
function hasManifest(folder: string, files: Files): boolean {
  try {
    return files.read(join(folder, "soma.toml")) !== undefined;
  } catch {
    return true;
  }
}

function withFolderLimit(files: Files): Files {
  let left = MAX_FOLDERS;
  return {
    read: (path) => files.read(path),
    identify: (path) => files.identify(path),
    list(path) {
      const names = files.list(path);
      return names && left-- <= 0 ? [] : names;
    },
  };
}
