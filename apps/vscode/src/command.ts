/** Which program to start as the language server. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

export interface Command {
  readonly command: string;
  readonly args: string[];
}

/** Where the tarball and the git repository put the program in a project. */
const INSTALLED = ["node_modules/@soma/cli/dist/soma.js", "node_modules/soma/apps/cli/dist/soma.js"];

/** `setting` is `soma.path`, and `folder` the workspace's first folder. */
export function serverCommand(setting: string, folder: string | undefined): Command {
  const installed = folder === undefined ? [] : INSTALLED.map((path) => join(folder, path));
  const configured = /[\\/]|\.js$/.test(setting) ? resolve(folder ?? "", setting) : setting;
  const program = configured || (installed.find(existsSync) ?? "soma");
  return program.endsWith(".js") ? { command: "node", args: [program, "lsp"] } : { command: program, args: ["lsp"] };
}
