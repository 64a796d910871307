/** What the commands give a runtime from the environment: a model client, a log, and someone to approve. */

import type { Program } from "@soma/lang";
import { printable } from "@soma/lang/internal";
import type { Host, Models } from "@soma/runtime";
import { approver, usesModels } from "@soma/runtime/hosting";
import { Exit } from "./exit";
import { printAside, Refusal } from "./output";
import { writeOutput } from "./standard-output";

function note(message: string): void {
  printAside(`note: ${printable(message)}`);
}

/** With `json`, standard output holds the JSON alone. */
export function hostFor({ json, mayAsk }: { json: boolean | undefined; mayAsk: boolean }, log = note): Partial<Host> {
  const { stderr, env } = process;
  return {
    write: (text) => (json ? stderr.write(text) : writeOutput(text)),
    log,
    approve: (action, signal) => {
      const terminal =
        mayAsk && process.stdin.isTTY && stderr.isTTY ? { input: process.stdin, output: stderr } : undefined;
      return approver({ standing: env.SOMA_APPROVE, log, terminal })(action, signal);
    },
  };
}

export async function modelsFor(program: Program, log = note): Promise<Models | undefined> {
  if (!usesModels(program)) return undefined;
  const { openModels, UnknownMockError } = await import("@soma/llm");
  const models = openModels({ env: process.env, folders: [".", program.directory], warn: log });
  return {
    model(settings) {
      try {
        return models.model(settings);
      } catch (error) {
        throw error instanceof UnknownMockError ? new Refusal(error.message, Exit.refused) : error;
      }
    },
  };
}
