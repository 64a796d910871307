/** The arguments, flags and help of each command. Its code is imported only when it runs. */
import { type Command, Option } from "commander";
import { declareConcerns } from "./concerns";
import { declareData } from "./data";

export const COMMANDS: Readonly<Record<string, (command: Command) => void>> = {
  init: (command) =>
    command
      .description("write a small working project; nothing is overwritten")
      .argument("[folder]", "where to write it", ".")
      .option("--json", "print the files as JSON")
      .addHelpText("after", examples("soma init", "soma init helpdesk"))
      .action(async (folder, options) => {
        process.exitCode = (await import("./init")).init(folder, options);
      }),

  check: (command) =>
    command
      .description("report every error and warning in a program")
      .argument("[paths...]", ".cell files or folders (default: this project)")
      .option("--json", "print the diagnostics as JSON")
      .addHelpText("after", examples("soma check", "soma check app.cell --json"))
      .action(async (paths, options) => {
        process.exitCode = (await import("./check")).check(paths, options);
      }),

  verify: (command) =>
    command
      .description("prove a program's lifecycles, invariants and rules")
      .argument("[paths...]", ".cell files or folders (default: this project)")
      .option("--strict", "fail on what is unproven, too")
      .option("--json", "print the findings as JSON")
      .option("--verbose", "list every proven finding, and whole counterexamples")
      .option("--no-solver", "never load the solver, and accept `prove` rules as unproven")
      .addHelpText("after", examples("soma verify", "soma verify app.cell --strict", "soma verify services --json"))
      .action(async (paths, options) => {
        process.exitCode = await (await import("./verify")).verify(paths, options);
      }),

  test: (command) =>
    command
      .description("run test cells, on empty in-memory storage")
      .argument("[paths...]", ".cell files or folders (default: this folder)")
      .option("--json", "print one record for each rule")
      .option("--verbose", "list the rules that pass, too")
      .option("--live", "let HTTP and model calls that no mock scripts leave the process")
      .addHelpText("after", examples("soma test", "soma test app.cell --json"))
      .action(async (paths, options) => {
        process.exitCode = await (await import("./test")).test(paths, options);
      }),

  run: (command) =>
    command
      .description("call one handler, as one transaction on the project's stored data")
      .usage("[options] [file] [handler] [argument...]")
      .argument("[words...]", "a .cell file (default: this project), a handler (default: main or run), its arguments")
      .option("--signal <name>", "name the handler, so that every word is an argument")
      .option("--fresh", "erase this program's stored data first")
      .option("--json", "print the result or the error as JSON")
      .passThroughOptions()
      .addHelpText("after", examples("soma run deposit ana 100", "soma run --fresh bank.cell Bank.transfer ana bo 30"))
      .action(async (words) => {
        process.exitCode = await (await import("./run")).run(words, command);
      }),

  serve: (command) =>
    command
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
        process.exitCode = await (await import("./serve")).serve(path, options);
      }),

  graph: (command) =>
    command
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
      .option(
        "--counterexample [property]",
        "highlight the path that breaks a property (default: the first that fails)",
      )
      .addHelpText("after", examples("soma graph", "soma graph app.cell --cell Orders --counterexample -o orders.svg"))
      .action(async (path, options) => {
        process.exitCode = await (await import("./graph")).graph(path, options);
      }),

  diff: (command) =>
    command
      .description("say what a change does to lifecycles, invariants, rules and tests")
      .argument("[rev]", "what to compare with, from its merge base (default: origin/HEAD, main or master)")
      .option("--head <rev>", "a commit (default: the working tree)")
      .addOption(new Option("--staged", "take the index as the head").conflicts("head"))
      .addOption(new Option("--format <name>", "default: text").choices(["text", "markdown", "json"]).conflicts("json"))
      .option("--json", "print the structural delta as JSON")
      .addHelpText("after", examples("soma diff", "soma diff HEAD~3", "soma diff origin/main --format markdown"))
      .action(async (base, options) => (await import("./diff")).diff(base, options)),

  explain: (command) =>
    command
      .description("say what a diagnostic means and how to fix it")
      .argument("[code]", "the code in its brackets (default: list them all)")
      .option("--json", "print the explanation as JSON")
      .addHelpText("after", examples("soma explain undefined-variable"))
      .action(async (code, options) => {
        process.exitCode = (await import("./explain")).explain(code, options);
      }),

  fmt: (command) =>
    command
      .description("format .cell files in place")
      .argument("[paths...]", ".cell files or folders (default: this folder)")
      .option("--check", "change nothing, and fail if a file is not formatted")
      .option("--json", "print the files as JSON")
      .addHelpText("after", examples("soma fmt", "soma fmt app.cell lib", "soma fmt --check"))
      .action(async (paths, options) => {
        process.exitCode = (await import("./fmt")).fmt(paths, options);
      }),

  lsp: (command) =>
    command
      .description("run the language server, for an editor")
      .option("--no-solver", "leave `prove` rules unproven")
      .option("--stdio", "talk over standard input and output, as it does anyway")
      .addOption(new Option("--clientProcessId <id>").hideHelp())
      .addHelpText("after", examples("soma lsp"))
      .action(async (options) => (await import("./lsp")).lsp(options)),

  data: declareData,

  "test-provider": (command) =>
    command
      .description("run the storage provider contract, in a scratch cell")
      .argument("<provider>", "`file`, or the base URL of an HTTP provider")
      .option("--json", "print one record for each case")
      .addHelpText("after", examples("soma test-provider file", "soma test-provider http://127.0.0.1:9100/storage"))
      .action(async (provider, options) => {
        process.exitCode = await (await import("./test-provider")).testProvider(provider, options);
      }),

  concerns: declareConcerns,
};

function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  ${command}`).join("\n")}`;
}
