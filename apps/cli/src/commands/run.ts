import { findEntry, printable } from "@soma/lang";
import { openRuntime, type Runtime, SomaError, sqlite } from "@soma/runtime";
import type { Command } from "commander";
import { Exit, type ExitCode } from "../exit";
import { disk, loadValid, soleEntryAt } from "../load";
import { coloursFor, placeOf, print, printAside, printJson } from "../output";

interface RunFlags {
  signal?: string;
  fresh?: boolean;
  json?: boolean;
}

export async function run(operands: readonly string[], command: Command): Promise<ExitCode> {
  const [path, words] = splitOperands(operands, command);
  const { signal, fresh, json } = command.opts<RunFlags>();
  const program = loadValid(soleEntryAt(path));
  // With --json, standard output holds the JSON alone.
  const write = (text: string): unknown => (json ? process.stderr : process.stdout).write(text);
  let app: Runtime | undefined;
  try {
    app = await openRuntime(program, { storage: sqlite(program.directory), host: { write } });
    const result = await app.run(words, { handler: signal, fresh, json });
    if (result !== undefined) print(json ? `{"ok": true, "result": ${result}}` : result);
    return Exit.passed;
  } catch (error) {
    if (!(error instanceof SomaError)) throw error;
    report(error, json);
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

function report({ kind, message, location }: SomaError, json: boolean | undefined): void {
  if (json) {
    printJson({ ok: false, error: { kind, message, location } });
    return;
  }
  const { bold, red } = coloursFor(process.stderr);
  printAside(`${bold(red(`error[${printable(kind)}]`))}: ${message.split("\n").map(printable).join("\n")}`);
  if (location) printAside(`  --> ${printable(placeOf(location))}`);
}
