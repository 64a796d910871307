/** One program as it stands now: checked at once, and verified when somebody asks. */
import { check, type Diagnostic, type Files, findProjectFiles, type Program, type SourceFile } from "@soma/lang";
import { type Report, verify } from "@soma/verify";
import { manifestNames } from "./manifest-names";
import { Snapshot } from "./snapshot";

export class Analysis {
  readonly program: Program;
  readonly diagnostics: readonly Diagnostic[];
  /** By identity: its modules, and `soma.toml` if that names anything. */
  readonly sources: ReadonlyMap<string, SourceFile>;
  readonly files: Snapshot;
  #report: Promise<Report> | undefined;

  constructor(
    readonly entry: string,
    files: Files,
  ) {
    this.files = new Snapshot(files);
    ({ program: this.program, diagnostics: this.diagnostics } = check(entry, this.files));
    const named = manifestNames(this.program.manifest);
    const manifest = (named.cells[0] ?? named.states[0])?.span.file;
    const sources = [...this.program.modules.map(({ file }) => file), ...(manifest ? [manifest] : [])];
    this.sources = new Map(sources.map((file) => [files.identify(file.path), file]));
  }

  /** Absent if the program has errors. */
  async report(): Promise<Report | undefined> {
    if (!this.program.valid) return undefined;
    this.#report ??= verify(this.program, { solver: false, siblings: () => this.#siblings() });
    return this.#report;
  }

  #siblings(): Program[] {
    return findProjectFiles(this.program.directory, this.files).map((path) => check(path, this.files).program);
  }
}
