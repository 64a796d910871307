/** The client: it starts `soma lsp`, which does everything but highlighting. */
import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { serverCommand } from "./command";

const DOCUMENTS = [
  { language: "soma", scheme: "file" },
  { language: "soma", scheme: "untitled" },
  { pattern: "**/soma.toml", scheme: "file" },
];

class Server {
  #client: LanguageClient | undefined;
  /** Restarts wait for each other, or two servers could run at once. */
  #restarted: Promise<void> = Promise.resolve();

  readonly restart = (): Promise<void> => {
    this.#restarted = this.#restarted.then(() => this.dispose()).then(() => this.#start());
    return this.#restarted;
  };

  /** One that will not stop when asked is ended by the client. */
  async dispose(): Promise<void> {
    await this.#client?.dispose().catch(() => undefined);
    this.#client = undefined;
  }

  async #start(): Promise<void> {
    // The workspace may supply the program.
    if (!workspace.isTrusted) return;
    const setting = workspace.getConfiguration("soma").get("path", "").trim();
    const { command, args } = serverCommand(setting, workspace.workspaceFolders?.[0]?.uri.fsPath);
    this.#client = new LanguageClient("soma", "Soma", { command, args }, { documentSelector: DOCUMENTS });
    try {
      await this.#client.start();
    } catch {
      const tried = [command, ...args].join(" ");
      void window.showErrorMessage(`Cannot start "${tried}". Install Soma, or set soma.path to its program.`);
    }
  }
}

export function activate({ subscriptions }: ExtensionContext): Promise<void> {
  const server = new Server();
  subscriptions.push(
    server,
    commands.registerCommand("soma.restart", server.restart),
    workspace.onDidGrantWorkspaceTrust(server.restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("soma.path") && server.restart()),
  );
  return server.restart();
}
