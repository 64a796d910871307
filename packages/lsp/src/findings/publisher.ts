/** Keeps the editor's diagnostics up to date. Each edit cancels the round that is under way and starts another. */
import { basename } from "pathe";
import type * as lsp from "vscode-languageserver";
import { addTo, distinct } from "../collections";
import type { Analysis } from "../workspace/analysis";
import { pathOf } from "../workspace/buffers";
import type { Workspace } from "../workspace/workspace";
import { problemsOf } from "./diagnostics";
import type { Redraws } from "./redraws";

/** Milliseconds without an edit before a round starts. */
const PAUSE = 100;

export class Publisher {
  #round = new AbortController();
  /** The documents that show diagnostics, which must be told when they have none. */
  #marked: readonly string[] = [];

  constructor(
    private readonly connection: lsp.Connection,
    private readonly workspace: Workspace,
    private readonly redraws: Redraws,
  ) {}

  restart(): void {
    this.stop();
    this.#round = new AbortController();
    const { signal } = this.#round;
    const timer = setTimeout(() => this.#run(signal), PAUSE);
    signal.addEventListener("abort", () => clearTimeout(timer));
  }

  stop(): void {
    this.#round.abort();
  }

  async #run(signal: AbortSignal): Promise<void> {
    try {
      const analyses = this.workspace.open();
      await this.#publish(analyses, signal);
      for (const analysis of analyses) {
        if ((await analysis.verdicts())?.pending.length) await this.#solve(analysis, analyses, signal);
      }
    } catch (error) {
      if (!signal.aborted) this.connection.console.error(error instanceof Error ? `${error.stack}` : String(error));
    }
  }

  async #solve(analysis: Analysis, all: readonly Analysis[], signal: AbortSignal): Promise<void> {
    const progress = await this.connection.window.createWorkDoneProgress();
    progress.begin("Proving", undefined, basename(analysis.entry));
    try {
      await analysis.solve({ signal, onProgress: ({ activity }) => progress.report(activity) });
      await this.#publish(all, signal);
    } finally {
      progress.done();
    }
  }

  async #publish(analyses: readonly Analysis[], signal: AbortSignal): Promise<void> {
    const { buffers } = this.workspace;
    const problems = await Promise.all(analyses.map((analysis) => problemsOf(analysis, buffers)));
    signal.throwIfAborted();
    const open = buffers.paths.map((path) => buffers.uriOf(path));
    const byUri = new Map<string, lsp.Diagnostic[]>([...this.#marked, ...open].map((uri) => [uri, []]));
    for (const { span, diagnostic } of problems.flat()) addTo(byUri, buffers.uriOf(span.file.path), diagnostic);
    this.#marked = [...byUri].filter(([, found]) => found.length > 0).map(([uri]) => uri);
    const sent = [...byUri].map(([uri, found]) => {
      const version = buffers.documentAt(pathOf(uri))?.version;
      const diagnostics = distinct(found, ({ range, message }) => JSON.stringify([range, message]));
      return this.connection.sendDiagnostics({ uri, version, diagnostics });
    });
    await Promise.all(sent);
    this.redraws.verdictsChanged();
  }
}
