#!/usr/bin/env node
/** The `soma` program. It only declares commands: each one imports its code when it runs. */
import { Command, CommanderError, Option } from "commander";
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

soma
  .command("verify")
  .description("prove the properties of a program's state machines")
  .argument("[path]", "a .cell file or a folder (default: this project)")
  .option("--strict", "fail on what is unproven, too")
  .option("--json", "print the findings as JSON")
  .option("--verbose", "list every proven finding, and whole counterexamples")
  .option("--no-solver", "accept `prove` rules as unproven")
  .addHelpText("after", examples("soma verify", "soma verify app.cell --strict", "soma verify services --json"))
  .action(async (path, options) => {
    process.exitCode = await (await import("./commands/verify")).verify(path, options);
  });

soma
  .command("graph")
  .description("draw a state machine")
  .argument("[path]", "a .cell file (default: this project)")
  .option("--cell <name>", "the cell whose machine to draw, if there are several")
  .addOption(
    new Option("--format <format>", "default: by the output's extension, else mermaid").choices([
      "mermaid",
      "dot",
      "svg",
    ]),
  )
  .option("-o, --output <file>", "write to a file, not to standard output")
  .option("--counterexample [property]", "highlight the path that breaks a property (default: the first that fails)")
  .addHelpText("after", examples("soma graph", "soma graph app.cell --cell Orders --counterexample -o orders.svg"))
  .action(async (path, options) => {
    process.exitCode = await (await import("./commands/graph")).graph(path, options);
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
