/** One program as it stands now: checked at once, and verified when somebody asks. */
import { check, type Diagnostic, type Files, findProjectFiles, type Program, type SourceFile } from "@soma/lang";
import { type Finding, type Report, type VerifyOptions, verify } from "@soma/verify";
import { findMentions } from "../names";
import type { Mentions } from "../names/mentions";
import { manifestNames } from "./manifest-names";
import { Snapshot } from "./snapshot";

export type Provers = Pick<VerifyOptions, "solver" | "replay">;

export interface Verdicts extends Pick<Report, "findings" | "errors"> {
  /** Those that the solver has yet to look at. They are not among the findings, since it may well prove them. */
  readonly pending: readonly Finding[];
}

export class Analysis {
  readonly program: Program;
  readonly diagnostics: readonly Diagnostic[];
  /** By identity: its modules, and `soma.toml` if that names anything. */
  readonly sources: ReadonlyMap<string, SourceFile>;
  readonly files: Snapshot;
  #verdicts: Promise<Verdicts> | undefined;
  #mentions: Mentions | undefined;

  constructor(
    readonly entry: string,
    files: Files,
    private readonly provers?: Provers,
  ) {
    this.files = new Snapshot(files);
    ({ program: this.program, diagnostics: this.diagnostics } = check(entry, this.files));
    const named = manifestNames(this.program.manifest);
    const manifest = (named.cells[0] ?? named.states[0])?.span.file;
    const sources = [...this.program.modules.map(({ file }) => file), ...(manifest ? [manifest] : [])];
    this.sources = new Map(sources.map((file) => [files.identify(file.path), file]));
  }

  get mentions(): Mentions {
    this.#mentions ??= findMentions(this.program);
    return this.#mentions;
  }

  /** What is known so far; it never waits for the solver. Absent if the program has errors. */
  async verdicts(): Promise<Verdicts | undefined> {
    if (!this.program.valid) return undefined;
    this.#verdicts ??= this.#verify({ solver: false }).then(({ findings, errors }) => {
      const isPending = (finding: Finding): boolean => this.provers !== undefined && isForSolver(finding);
      return { findings: findings.filter((each) => !isPending(each)), errors, pending: findings.filter(isPending) };
    });
    return this.#verdicts;
  }

  /** Settles what is pending. It rejects if it is aborted, and may then be called again. */
  async solve(options: Pick<VerifyOptions, "signal" | "onProgress">): Promise<void> {
    const report = await this.#verify({ ...this.provers, ...options });
    this.#verdicts = Promise.resolve({ ...report, pending: [] });
  }

  #verify(options: VerifyOptions): Promise<Report> {
    const siblings = (): Program[] =>
      findProjectFiles(this.program.directory, this.files).map((path) => check(path, this.files).program);
    return verify(this.program, { ...options, siblings });
  }
}

/** Whether it is about a write, the guards of a transition, or a rule: what the run time checks unless it is proven. */
export function isAboutCheck({ property, verdict }: Finding): boolean {
  // A note on a guard is about its edge: that it can never be taken.
  return property === "invariant" || property === "rule" || (property === "guard" && verdict !== "note");
}

function isForSolver(finding: Finding): boolean {
  return isAboutCheck(finding) && (finding.verdict === "unproven" || finding.verdict === "note");
}
