/** The `soma` program. It finds the command, and turns a refusal into a message and an exit code. */

import { Command, CommanderError } from "commander";
import { version } from "../package.json";
import { COMMANDS } from "./commands";
import { Exit } from "./exit";
import { printError, printJson, Refusal } from "./output";
import { writeOutput } from "./standard-output";

const soma = new Command("soma")
  .description("Lifecycles and invariants: proven, enforced and guarded.")
  .version(version)
  .enablePositionalOptions()
  .configureOutput({ writeOut: writeOutput })
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .exitOverride();

// Declaring them all is a twentieth of a short command, and only the help and a misspelt command need that.
const named = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
for (const [name, declare] of named.length > 0 ? named : Object.entries(COMMANDS)) declare(soma.command(name));

let running = soma;
soma.hook("preAction", (_, command) => {
  running = command;
});

soma.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? Exit.passed : Exit.refused;
  } else if (error instanceof Refusal) {
    if (running.opts().json) printJson({ ok: false, error: { message: error.message } });
    else printError(error.message);
    process.exitCode = error.exitCode;
  } else {
    throw error;
  }
});
