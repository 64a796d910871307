/** `soma lsp`: the language server on standard input and output. It ends when the editor says so, or goes away. */

import { serveEditor } from "@soma/lsp";
import { createConnection } from "vscode-languageserver/node";
import { version } from "../../package.json";
import { disk } from "../load";
import { lazyZ3, replay } from "../proving";
import { outputStream } from "../standard-output";

export function lsp(options: { solver: boolean }): void {
  const solver = options.solver && lazyZ3();
  serveEditor(createConnection(process.stdin, outputStream()), { files: disk, version, solver, replay });
}
