/** One version of a `.cell` file or a `soma.toml`, with what finding the programs needs to know of it. */
import { check, memoryFiles } from "@soma/lang";

export class SomaFile {
  /** Its text, cut short where nothing more can bear on what imports what, so that finding programs parses little. */
  readonly outline: string | undefined;
  #hasTests: boolean | undefined;

  constructor(
    readonly path: string,
    /** Absent for a link, a submodule, or a file that is too large. */
    readonly text: string | undefined,
  ) {
    this.outline = text && (path.endsWith(".cell") ? importsIn(text) : programSettingsIn(text));
  }

  get hasTests(): boolean {
    const { path, text = "" } = this;
    this.#hasTests ??=
      /\btest\b/.test(text) &&
      [...check(path, memoryFiles({ [path]: text })).program.cells.values()].some(({ kind }) => kind === "test");
    return this.#hasTests;
  }
}

function importsIn(source: string): string {
  return cutAfterLast(/\buse\b/g, source, "\ncell ");
}

/**
 * `[verify]` keeps a file a program when another folder imports it. A key may be spelled with escapes, and a long
 * string may hold what looks like a table.
 */
function programSettingsIn(manifest: string): string {
  return cutAfterLast(/entry|verify|\\|"""|'''/g, manifest, "\n[");
}

/** Up to the first `boundary` after the last match, and nothing if there is no match. */
function cutAfterLast(pattern: RegExp, text: string, boundary: string): string {
  const last = [...text.matchAll(pattern)].at(-1);
  const end = last ? text.indexOf(boundary, last.index) : 0;
  return end < 0 ? text : text.slice(0, end).trimEnd();
}
