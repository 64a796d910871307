/** `soma run`: one call of a handler, on the project's stored data. */
import { findEntry } from "@soma/lang";
import { openRuntime, type Runtime, SomaError, sqlite } from "@soma/runtime";
import { auditAtStart, leaderProbe, usesHordes } from "@soma/runtime/hosting";
import type { Command } from "commander";
import { Exit, type ExitCode } from "../exit";
import { disk, loadValid, soleEntryAt } from "../load";
import { print } from "../output";
import { hostFor, modelsFor } from "../runtime-options";
import { printDataWarnings, printSomaError } from "../runtime-output";

interface RunFlags {
  signal?: string;
  fresh?: boolean;
  json?: boolean;
}

export async function run(operands: readonly string[], command: Command): Promise<ExitCode> {
  const [path, words] = splitOperands(operands, command);
  const { signal, fresh, json } = command.opts<RunFlags>();
  const program = loadValid(soleEntryAt(path));
  let app: Runtime | undefined;
  try {
    const findings = await auditAtStart(program, program.directory, "run");
    if (!fresh) printDataWarnings(findings, process.stderr);
    app = await openRuntime(program, {
      storage: sqlite(program.directory),
      host: hostFor({ json, mayAsk: true }),
      models: await modelsFor(program),
      isServed: usesHordes(program) ? await leaderProbe(program, program.directory) : undefined,
    });
    const result = await app.run(words, { handler: signal, fresh, json });
    if (result !== undefined) print(json ? `{"ok": true, "result": ${result}}` : result);
    return Exit.passed;
  } catch (error) {
    if (!(error instanceof SomaError)) throw error;
    printSomaError(error, json);
    return Exit.failed;
  } finally {
    await app?.close();
  }
}

/** The file is optional, and flags may also stand between it and the handler. */
function splitOperands(
  operands: readonly string[],
  command: Command,
): [path: string | undefined, words: readonly string[]] {
  const [first, ...rest] = operands;
  if (first === undefined || !namesProgram(first)) return [undefined, operands];
  const { operands: words, unknown } = command.parseOptions(rest);
  if (words.length === 0 && unknown[0] !== undefined) command.error(`error: unknown option '${unknown[0]}'`);
  return [first, [...words, ...unknown]];
}

function namesProgram(word: string): boolean {
  return word.endsWith(".cell") || word === "." || /[\\/]/.test(word) || findEntry(word, disk) !== undefined;
}
