#!/usr/bin/env node
/** The `cns` program. It starts `soma` as a child process, and shares no state with it. */
import { fileURLToPath } from "node:url";
import { Command, CommanderError } from "commander";
import { version } from "../package.json";
import { runCurate } from "./commands/concerns/curate";
import { Exit } from "./exit";

const cns = new Command("cns").description("Keeps a Soma project's evidence in order.").version(version).exitOverride();

cns
  .command("curate")
  .description("run soma verify, soma concerns recall and soma concerns tolerance")
  .option("--json", "print the summary as JSON")
  .addHelpText("after", "\nSOMA_BIN chooses the soma program.\n\nExample:\n  cns curate")
  .action((flags: { json?: boolean }) => {
    process.exitCode = runCurate(fileURLToPath(new URL("soma.js", import.meta.url)), flags.json ?? false);
  });

try {
  cns.parse();
} catch (error) {
  if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error.exitCode === 0 ? Exit.passed : Exit.refused;
}
