#!/usr/bin/env node
/** The `soma` program. It only declares commands: each one imports its code when it runs. */
import { Command, CommanderError } from "commander";
import { version } from "../package.json";
import { Exit } from "./exit";
import { printError, printJson, Refusal } from "./output";

const soma = new Command("soma")
  .description("Lifecycles and invariants: proven, enforced and guarded.")
  .version(version)
  .enablePositionalOptions()
  .exitOverride();

function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  ${command}`).join("\n")}`;
}

soma
  .command("check")
  .description("report every error and warning in a program")
  .argument("[path]", "a .cell file or a folder (default: this project)")
  .option("--json", "print the diagnostics as JSON")
  .addHelpText("after", examples("soma check", "soma check app.cell --json"))
  .action(async (path, options) => {
    process.exitCode = (await import("./commands/check")).check(path, options);
  });

let wantsJson = false;
soma.hook("preAction", (_, command) => {
  wantsJson = command.opts().json === true;
});

try {
  await soma.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? Exit.passed : Exit.refused;
  } else if (error instanceof Refusal) {
    if (wantsJson) printJson({ ok: false, error: { message: error.message } });
    else printError(error.message);
    process.exitCode = error.exitCode;
  } else {
    throw error;
  }
}
