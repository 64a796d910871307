#!/usr/bin/env node
/** The `soma` program. It only declares commands: each one imports its code when it runs. */
import { Command, CommanderError } from "commander";
import { version } from "../package.json";
import { Exit } from "./exit";

const soma = new Command("soma")
  .description("Lifecycles and invariants: proven, enforced and guarded.")
  .version(version)
  .enablePositionalOptions()
  .exitOverride();

try {
  await soma.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error.exitCode === 0 ? Exit.passed : Exit.refused;
}
