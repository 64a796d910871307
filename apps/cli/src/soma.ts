/** The `soma` program. It only declares commands: each one imports its code when it runs. */

import { Command, CommanderError, Option } from "commander";
import { version } from "../package.json";
import { addConcernsCommands } from "./commands/concerns";
import { addDataCommands } from "./commands/data";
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

function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  ${command}`).join("\n")}`;
}

soma
  .command("init")
  .description("write a small working project; nothing is overwritten")
  .argument("[folder]", "where to write it", ".")
  .option("--json", "print the files as JSON")
  .addHelpText("after", examples("soma init", "soma init helpdesk"))
  .action(async (folder, options) => {
    process.exitCode = (await import("./commands/init")).init(folder, options);
  });

soma
  .command("check")
  .description("report every error and warning in a program")
  .argument("[paths...]", ".cell files or folders (default: this project)")
  .option("--json", "print the diagnostics as JSON")
  .addHelpText("after", examples("soma check", "soma check app.cell --json"))
  .action(async (paths, options) => {
    process.exitCode = (await import("./commands/check")).check(paths, options);
  });

soma
  .command("verify")
  .description("prove a program's lifecycles, invariants and rules")
  .argument("[paths...]", ".cell files or folders (default: this project)")
  .option("--strict", "fail on what is unproven, too")
  .option("--json", "print the findings as JSON")
  .option("--verbose", "list every proven finding, and whole counterexamples")
  .option("--no-solver", "never load the solver, and accept `prove` rules as unproven")
  .addHelpText("after", examples("soma verify", "soma verify app.cell --strict", "soma verify services --json"))
  .action(async (paths, options) => {
    process.exitCode = await (await import("./commands/verify")).verify(paths, options);
  });

soma
  .command("test")
  .description("run test cells, on empty in-memory storage")
  .argument("[paths...]", ".cell files or folders (default: this folder)")
  .option("--json", "print one record for each rule")
  .option("--verbose", "list the rules that pass, too")
  .option("--live", "let HTTP and model calls that no mock scripts leave the process")
  .addHelpText("after", examples("soma test", "soma test app.cell --json"))
  .action(async (paths, options) => {
    process.exitCode = await (await import("./commands/test")).test(paths, options);
  });

soma
  .command("run")
  .description("call one handler, as one transaction on the project's stored data")
  .usage("[options] [file] [handler] [argument...]")
  .argument("[words...]", "a .cell file (default: this project), a handler (default: main or run), its arguments")
  .option("--signal <name>", "name the handler, so that every word is an argument")
  .option("--fresh", "erase this program's stored data first")
  .option("--json", "print the result or the error as JSON")
  .passThroughOptions()
  .addHelpText("after", examples("soma run deposit ana 100", "soma run --fresh bank.cell Bank.transfer ana bo 30"))
  .action(async (words, _, command) => {
    process.exitCode = await (await import("./commands/run")).run(words, command);
  });

soma
  .command("serve")
  .description("serve a program over HTTP, until interrupted")
  .argument("[path]", "a .cell file (default: this project)")
  .option("-p, --port <number>", "0 picks a free one", "8080")
  .option("--host <address>", "the address to bind", "127.0.0.1")
  .option("-w, --watch", "restart when the source changes, once it passes the check")
  .option("--grace <seconds>", "how long to finish what is under way after SIGINT or SIGTERM", "10")
  .option("--verbose", "log arguments and answers too")
  .option("--no-schedule", "leave ticks and hordes to another server")
  .option("--join <addresses>", "replicate through NATS, such as nats://127.0.0.1:4222; commas part several")
  .option("--allow-dirty-data", "start even if the stored data breaks a `prove` rule")
  .option("--json", "print the banner and each log entry as a line of JSON")
  .addHelpText("after", examples("soma serve", "soma serve app.cell --port 3000 --watch"))
  .action(async (path, options) => {
    process.exitCode = await (await import("./commands/serve")).serve(path, options);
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

soma
  .command("diff")
  .description("say what a change does to lifecycles, invariants, rules and tests")
  .argument("[rev]", "what to compare with, from its merge base (default: origin/HEAD, main or master)")
  .option("--head <rev>", "a commit (default: the working tree)")
  .addOption(new Option("--staged", "take the index as the head").conflicts("head"))
  .addOption(new Option("--format <name>", "default: text").choices(["text", "markdown", "json"]).conflicts("json"))
  .option("--json", "print the structural delta as JSON")
  .addHelpText("after", examples("soma diff", "soma diff HEAD~3", "soma diff origin/main --format markdown"))
  .action(async (base, options) => (await import("./commands/diff")).diff(base, options));

soma
  .command("explain")
  .description("say what a diagnostic means and how to fix it")
  .argument("[code]", "the code in its brackets (default: list them all)")
  .option("--json", "print the explanation as JSON")
  .addHelpText("after", examples("soma explain undefined-variable"))
  .action(async (code, options) => {
    process.exitCode = (await import("./commands/explain")).explain(code, options);
  });

soma
  .command("fmt")
  .description("format .cell files in place")
  .argument("[paths...]", ".cell files or folders (default: this folder)")
  .option("--check", "change nothing, and fail if a file is not formatted")
  .option("--json", "print the files as JSON")
  .addHelpText("after", examples("soma fmt", "soma fmt app.cell lib", "soma fmt --check"))
  .action(async (paths, options) => {
    process.exitCode = (await import("./commands/fmt")).fmt(paths, options);
  });

soma
  .command("lsp")
  .description("run the language server, for an editor")
  .option("--no-solver", "leave `prove` rules unproven")
  .option("--stdio", "talk over standard input and output, as it does anyway")
  .addOption(new Option("--clientProcessId <id>").hideHelp())
  .addHelpText("after", examples("soma lsp"))
  .action(async (options) => (await import("./commands/lsp")).lsp(options));

addDataCommands(soma);
soma
  .command("test-provider")
  .description("run the storage provider contract, in a scratch cell")
  .argument("<provider>", "`file`, or the base URL of an HTTP provider")
  .option("--json", "print one record for each case")
  .addHelpText("after", examples("soma test-provider file", "soma test-provider http://127.0.0.1:9100/storage"))
  .action(async (provider, options) => {
    process.exitCode = await (await import("./commands/test-provider")).testProvider(provider, options);
  });

addConcernsCommands(soma);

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
