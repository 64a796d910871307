/** The programs of one version of a repository, and which of the next version's each has become. */
import { type Checked, check, type Files, findCellFiles, findEntry, findPrograms } from "@soma/lang";
import { cellsOf } from "./compare";

export interface Entry extends Checked {
  readonly path: string;
  /** Its own files, and the place of its `soma.toml`. */
  readonly files: readonly string[];
  /** Whether commands take it when they are given only its project's folder. */
  readonly isMain: boolean;
}

/** Whatever a command would start from: a file that nothing imports, a project's entry, or a file with tests. */
export function entriesOf(files: Files): Entry[] {
  const programs = new Set(findPrograms(".", files));
  return findCellFiles(".", files).flatMap((path) => {
    const checked = check(path, files);
    const { modules, directory, cells } = checked.program;
    const isMain = findEntry(directory, files) === path;
    const hasTests = [...cells.values()].some(({ kind, imported }) => kind === "test" && !imported);
    const manifest = directory === "." ? "soma.toml" : `${directory}/soma.toml`;
    const entry = { ...checked, path, isMain, files: [...modules.map(({ file }) => file.path), manifest] };
    return programs.has(path) || isMain || hasTests ? [entry] : [];
  });
}

/**
 * Each group must keep, between its programs, all that the old one had. The file at the same path and the folder's
 * new entry are a group each, so that a faithful copy kept beside a weakened program vouches for nothing.
 */
export function successorsOf(old: Entry, entries: readonly Entry[], isTouched: (entry: Entry) => boolean): Entry[][] {
  const takesOver = ({ isMain, program }: Entry): boolean =>
    old.isMain && isMain && program.directory === old.program.directory;
  const direct = entries.filter((entry) => entry.path === old.path || takesOver(entry));
  if (direct.length > 0) return direct.map((entry) => [entry]);
  const sharesCell = ({ program }: Entry): boolean => cellsOf(old.program).some(({ name }) => program.cells.has(name));
  return [
    entries.filter(
      (entry) =>
        old.files.includes(entry.path) || entry.files.includes(old.path) || (isTouched(entry) && sharesCell(entry)),
    ),
  ];
}

/** The programs whose tests exercise these. */
export function testersOf(group: readonly Entry[], entries: readonly Entry[]): Entry[] {
  const related = (one: Entry, other: Entry): boolean =>
    one.files.includes(other.path) || other.files.includes(one.path);
  return entries.filter((entry) => group.some((member) => related(entry, member)));
}
