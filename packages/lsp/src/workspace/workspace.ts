/** The programs behind the open documents. A file that is imported is analysed as part of each program that does. */
import { findProjectFiles } from "@soma/lang";
import { dirname } from "pathe";
import { Analysis, type Provers } from "./analysis";
import { type Buffers, isManifest } from "./buffers";
import { findLayout, type Layout } from "./layout";

export class Workspace {
  folders: readonly string[] = [];
  #layout: Layout | undefined;
  /** Those of the open documents, by entry. */
  #analyses = new Map<string, Analysis>();

  constructor(
    readonly buffers: Buffers,
    private readonly provers: Provers | undefined,
    /** Called when a request finds that a program is no longer what was last analysed. */
    private readonly onChange: () => void,
  ) {}

  /** Files may have come or gone. */
  forgetLayout(): void {
    this.#layout = undefined;
  }

  /** The programs of all open documents. One whose files are as they were keeps its results. */
  open(): Analysis[] {
    this.#analyseOpen();
    if ([...this.#analyses.values()].some((analysis) => this.#importsChanged(analysis))) {
      this.forgetLayout();
      this.#analyseOpen();
    }
    return [...this.#analyses.values()];
  }

  /** The programs that hold any of these files, or to which one of them applies as `soma.toml`. */
  holding(...paths: string[]): Analysis[] {
    this.#refresh();
    return this.#entriesOf(paths).map((entry) => this.#analysisOf(entry));
  }

  /** Every program that was found, one at a time. */
  *all(): Iterable<Analysis> {
    this.#refresh();
    for (const entry of this.#programs.keys()) yield this.#analysisOf(entry);
  }

  #refresh(): void {
    const known = new Set(this.#analyses.values());
    if (this.open().some((analysis) => !known.has(analysis))) this.onChange();
  }

  get #programs(): Layout {
    this.#layout ??= findLayout(this.folders, this.buffers);
    return this.#layout;
  }

  #analysisOf(entry: string): Analysis {
    return this.#analyses.get(entry) ?? new Analysis(entry, this.buffers, this.provers);
  }

  #analyseOpen(): void {
    const analyse = (entry: string): Analysis => {
      const known = this.#analyses.get(entry);
      return known?.files.isCurrent ? known : new Analysis(entry, this.buffers, this.provers);
    };
    this.#analyses = new Map(this.#entriesOf(this.buffers.paths).map((entry) => [entry, analyse(entry)]));
  }

  #entriesOf(paths: readonly string[]): string[] {
    const sources = paths.flatMap((path) => (isManifest(path) ? findProjectFiles(dirname(path), this.buffers) : path));
    const wanted = sources.map((path) => this.buffers.identify(path));
    return [...this.#programs].filter(([, files]) => wanted.some((id) => files.has(id))).map(([entry]) => entry);
  }

  #importsChanged({ entry, program, sources }: Analysis): boolean {
    const known = [...(this.#programs.get(entry) ?? [])];
    return known.length !== program.modules.length || !known.every((id) => sources.has(id));
  }
}
