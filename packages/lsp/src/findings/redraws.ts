/**
 * Has the editor ask for its marks again. Neovim takes a redraw between our request and our answer as having drawn the
 * new marks, and keeps the old ones on screen. So each document's first answer is followed by a second request.
 */
import type * as lsp from "vscode-languageserver";

export class Redraws {
  /** The documents whose marks were given since the verdicts last changed. */
  #answered: Set<string> | undefined;

  constructor(
    private readonly connection: lsp.Connection,
    private readonly client: () => lsp.ClientCapabilities,
  ) {}

  verdictsChanged(): void {
    if (!this.client().workspace?.inlayHint?.refreshSupport) return;
    this.#answered = new Set();
    this.#request();
  }

  /** Call it as the answer is about to leave. */
  answering(uri: string): void {
    if (!this.#answered || this.#answered.has(uri)) return;
    this.#answered.add(uri);
    setTimeout(() => this.#request());
  }

  /** An editor that declines asks for the marks at its next edit. */
  #request(): void {
    this.connection.languages.inlayHint.refresh().catch(() => {});
  }
}
