/** Which programs a changeset touches, and which of the next version's each has become. */
import type { Cell } from "@soma/lang";
import { programCells } from "../code/entry-points";
import { type Entry, isInside } from "./entries";

export class Succession {
  readonly #touched: ReadonlySet<Entry>;
  readonly #filesOfTouched: ReadonlySet<string>;

  constructor(
    readonly before: readonly Entry[],
    readonly after: readonly Entry[],
    changed: ReadonlySet<string>,
  ) {
    const [was, is] = [new Set(before.map(keyOf)), new Set(after.map(keyOf))];
    const touched = [...before, ...after].filter(
      (entry) => entry.files.some((file) => changed.has(file)) || !was.has(keyOf(entry)) || !is.has(keyOf(entry)),
    );
    this.#touched = new Set(touched);
    this.#filesOfTouched = new Set(touched.flatMap(({ files }) => files));
  }

  /** Whether one of its files changed, its imports now lead elsewhere, or it became or ceased to be an entry. */
  isTouched(entry: Entry): boolean {
    return this.#touched.has(entry);
  }

  isNearChange({ files }: Entry): boolean {
    return files.some((file) => this.#filesOfTouched.has(file));
  }

  /**
   * Each group must keep, between its programs, all that the old one had. The file at the same path and the folder's
   * new entry are a group each, so that a faithful copy kept beside a weakened program vouches for nothing.
   */
  groupsOf(old: Entry): Entry[][] {
    const direct = this.after.filter(({ path, mainOf }) => path === old.path || overlap(mainOf, old.mainOf));
    if (direct.length > 0) return direct.map((entry) => [entry]);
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
    const heirs = this.before
      .filter((each) => each.isMain && overlap(each.sources, old.sources) && !hasCopyOf(each, old))
      .flatMap((main) => this.#heirsOf(main));
    return (host) =>
      staysInSight(old, host) &&
      (hasMoved || isInside(old.home, host.path)) &&
      heirs.every((heir) => !hasCopyOf(heir, host));
  }

  /** A folder without an entry has all its programs verified. This is the entry that it gained, and that leaves `old` out. */
  eclipserOf(old: Entry): Entry | undefined {
    const isNewIn = (folder: string): boolean =>
      isInside(folder, old.path) &&
      isInside(old.home, `${folder}/`) &&
      !this.before.some(({ mainOf }) => mainOf.includes(folder));
    const main = this.after.find(({ mainOf }) => mainOf.some(isNewIn));
    return main && !overlap(main.sources, old.sources) && sharedCells(old, main).length === 0 ? main : undefined;
  }

  #heirsOf(main: Entry): Entry[] {
    const successors = this.groupsOf(main).flat();
    const inPlace = successors.filter(({ mainOf }) => overlap(mainOf, main.mainOf));
    return inPlace.length > 0 ? inPlace : successors.filter(({ isMain }) => isMain).slice(0, 1);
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

function keyOf({ files, mainOf }: Entry): string {
  return JSON.stringify([files, mainOf]);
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
