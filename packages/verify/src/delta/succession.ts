/** Which programs a changeset touches, and which of the next version's each has become. */
import type { Cell } from "@soma/lang";
import { programCells } from "../code/entry-points";
import { remembered } from "../collections";
import type { Entry } from "./entries";
import { isInside } from "./layout";

export class Succession {
  readonly #touched: ReadonlySet<Entry>;
  readonly #byPath: ReadonlyMap<string, Entry>;
  readonly #byFolder = new Map<string, Entry>();
  /** The files that a folder's entry had, and has no longer. */
  readonly #abandoned: ReadonlySet<string>;
  readonly #heirs = new Map<Entry, Entry[]>();

  constructor(
    readonly before: readonly Entry[],
    readonly after: readonly Entry[],
    private readonly changed: ReadonlySet<string>,
  ) {
    const [was, is] = [new Set(before.map(({ key }) => key)), new Set(after.map(({ key }) => key))];
    this.#touched = new Set(
      [...before, ...after].filter(({ files, key }) => this.#includesChange(files) || !was.has(key) || !is.has(key)),
    );
    this.#byPath = new Map(after.map((entry) => [entry.path, entry]));
    for (const entry of after) for (const folder of entry.mainOf) this.#byFolder.set(folder, entry);
    this.#abandoned = new Set(
      before
        .filter((old) => this.isTouched(old))
        .flatMap(({ sources, mainOf }) =>
          sources.filter((file) => mainOf.some((folder) => !this.#byFolder.get(folder)?.sources.includes(file))),
        ),
    );
  }

  /** Whether one of its files changed, its imports now lead elsewhere, or it became or ceased to be an entry. */
  isTouched(entry: Entry): boolean {
    return this.#touched.has(entry);
  }

  /** Tests that did not change may now run against a file that the program has left behind. */
  mayAffectTests(entry: Entry): boolean {
    return this.isTouched(entry) || entry.sources.some((file) => this.#abandoned.has(file));
  }

  /**
   * Each group must keep, between its programs, all that the old one had. The file at the same path and the folder's
   * new entry are a group each, so that a faithful copy kept beside a weakened program vouches for nothing.
   */
  groupsOf(old: Entry): Entry[][] {
    const direct = new Set([this.#byPath.get(old.path), ...old.mainOf.map((folder) => this.#byFolder.get(folder))]);
    const groups = [...direct].flatMap((entry) => (entry ? [[entry]] : []));
    if (groups.length > 0) return groups;
    const isRelated = (entry: Entry): boolean =>
      old.sources.includes(entry.path) ||
      entry.sources.includes(old.path) ||
      (this.isTouched(entry) && sharedCells(old, entry).length > 0);
    return [
      this.after.filter((entry) => staysInSight(old, entry) && isRelated(entry) && !isOnlyTests(entry, this.after)),
    ];
  }

  /** The programs in which the tests of `old` still count: `soma test` runs them, and not against a copy. */
  hostsOfTests(old: Entry): (host: Entry) => boolean {
    const hasMoved = this.after.every(({ home }) => home !== old.home);
    const mains = this.before.filter((each) => each.isMain && overlap(each.sources, old.sources));
    const hosts = new Map<Entry, boolean>();
    const isFit = (host: Entry): boolean =>
      staysInSight(old, host) &&
      (hasMoved || isInside(old.home, host.path)) &&
      mains.every((main) => !this.#comesToTestCopy(old, host, main));
    return (host) => remembered(hosts, host, isFit);
  }

  /** A folder without an entry has all its programs verified. Each pair is one of those, and the new entry that leaves it out. */
  *eclipses(): Iterable<[old: Entry, main: Entry]> {
    const hadEntry = new Set(this.before.flatMap(({ mainOf }) => mainOf));
    const gained = [...this.#byFolder].filter(([folder]) => !hadEntry.has(folder));
    for (const old of this.before) {
      const [, main] = gained.find(([folder]) => isInside(folder, old.path) && isInside(old.home, `${folder}/`)) ?? [];
      if (main && !overlap(main.sources, old.sources) && sharedCells(old, main).length === 0) yield [old, main];
    }
  }

  #comesToTestCopy(old: Entry, host: Entry, main: Entry): boolean {
    const shared = main.sources.filter((file) => old.sources.includes(file));
    const keepsShared = ({ sources }: Entry): boolean => shared.every((file) => sources.includes(file));
    // Hundreds of programs may share one library, and need no check while they all go on using it as it was.
    const isAsBefore = (heir: Entry): boolean =>
      keepsShared(heir) && keepsShared(host) && !this.#includesChange(shared);
    const heirs = remembered(this.#heirs, main, () => this.#heirsOf(main));
    return heirs.some((heir) => !isAsBefore(heir) && hasCopyOf(heir, host)) && !hasCopyOf(main, old);
  }

  #heirsOf(main: Entry): Entry[] {
    const successors = this.groupsOf(main).flat();
    const inPlace = successors.filter(({ mainOf }) => overlap(mainOf, main.mainOf));
    return inPlace.length > 0 ? inPlace : successors.filter(({ isMain }) => isMain).slice(0, 1);
  }

  #includesChange(files: readonly string[]): boolean {
    return files.some((file) => this.changed.has(file));
  }
}

/** A file that only tests the cells of an entry of its project is no program of its own. */
export function isOnlyTests(entry: Entry, entries: readonly Entry[]): boolean {
  if (entry.isMain) return false;
  const ofMains = new Set(
    entries.flatMap(({ isMain, home, sources }) => (isMain && home === entry.home ? sources : [])),
  );
  return !ofMains.has(entry.path) && programCells(entry.checked.program).every((cell) => ofMains.has(fileOf(cell)));
}

function staysInSight(old: Entry, entry: Entry): boolean {
  return old.isHidden || !entry.isHidden;
}

function hasCopyOf(original: Entry, entry: Entry): boolean {
  return sharedCells(original, entry).some(([one, other]) => fileOf(one) !== fileOf(other));
}

function sharedCells(one: Entry, other: Entry): [Cell, Cell][] {
  return programCells(one.checked.program).flatMap((cell): [Cell, Cell][] => {
    const namesake = other.checked.program.cells.get(cell.name);
    return namesake ? [[cell, namesake]] : [];
  });
}

function fileOf({ syntax }: Cell): string {
  return syntax.span.file.path;
}

function overlap(some: readonly string[], others: readonly string[]): boolean {
  return some.some((each) => others.includes(each));
}
