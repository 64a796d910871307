/** Declares `soma concerns …`. The code behind a command loads only when that command runs. */
import { type Command, InvalidArgumentError, Option } from "commander";

const actions = (): Promise<typeof import("./actions")> => import("./actions");

const EXIT_CODES = "\nExit codes: 0 passed, 1 found something, 2 refused, 3 not evaluated.";

export function declareConcerns(concerns: Command): void {
  concerns
    .description("guard any git repository with rules that a change cannot switch off")
    .addHelpText("after", `${EXIT_CODES}\n\nExample:\n  soma concerns init test-deleted --template test-deleted`);
  addAuthoring(concerns);
  addGate(concerns);
  addEvidence(concerns);
  addLedger(concerns);
}

function addAuthoring(concerns: Command): void {
  declare(concerns, "init <id>", "write a new concern, in shadow", "init no-skips --template test-skipped")
    .option("--template <name>", "start from one of `soma concerns templates`")
    .action(async (id, flags) => (await actions()).init(id, flags));
  declare(concerns, "templates", "list the starter concerns", "templates").action(async (flags) =>
    (await actions()).templates(flags),
  );
  declare(concerns, "list", "list the concerns with their state and severity", "list --json").action(async (flags) =>
    (await actions()).list(flags),
  );
  declare(concerns, "validate", "report every problem in the concerns and both sets", "validate").action(
    async (flags) => (await actions()).validate(flags),
  );
  declare(concerns, "try <id>", "show where a concern would have fired in history", "try no-skips --last 500")
    .option("--last <n>", "how many commits to try (default: 100)", wholeNumber)
    .action(async (id, flags) => (await actions()).trial(id, flags));
}

function addGate(concerns: Command): void {
  const formats = ["markdown", "json", "sarif", "github"];
  withChangeFlags(
    declare(concerns, "check", "evaluate the concerns on a changeset", "check --base origin/main --check"),
  )
    .option("--check", "exit 1 when a gating concern is red")
    .option("--rubric", "ask a model the questions of the gating concerns that fired, and log its answers")
    .option("--project <folder>", "the project to check, from the repository root (default: the nearest soma.toml)")
    .option("--delta <file>", "a structural delta from another tool, for `structure` triggers")
    .addOption(
      new Option("--format <name>", "the report's format (default: markdown)").choices(formats).conflicts("json"),
    )
    .action(async (flags) => (await actions()).check(flags));
  withChangeFlags(
    declare(concerns, "diff [commit]", "print the exact bytes that delta_sha hashes", "diff HEAD"),
  ).action(async (commit, flags) => (await actions()).diff(commit, flags));
}

function addEvidence(concerns: Command): void {
  declare(concerns, "recall", "check that concerns fire on the commits in recall.yaml", "recall --only no-skips")
    .option("--only <id>", "evaluate one concern")
    .action(async (flags) => (await actions()).evaluateSet("recall", flags));
  declare(concerns, "tolerance", "check that concerns stay quiet on the commits in tolerance.yaml", "tolerance")
    .option("--only <id>", "evaluate one concern")
    .action(async (flags) => (await actions()).evaluateSet("tolerance", flags));
  declare(
    concerns,
    "promote <id>",
    "make a shadow concern active, if it is within its tolerance",
    "promote no-skips",
  ).action(async (id, flags) => (await actions()).promote(id, flags));
}

function addLedger(concerns: Command): void {
  const verifying = (flags: string, help: string): Option => new Option(flags, help).implies({ verify: true });
  const reading = (flags: string, help: string): Option =>
    new Option(flags, help).conflicts(["verify", "strict", "expect"]);
  declare(concerns, "census", "record in the ledger where each concern fired", "census --last 200 --ref origin/main")
    .requiredOption("--last <n>", "how many commits to evaluate", wholeNumber)
    .option("--ref <rev>", "where to count back from (default: HEAD)")
    .action(async (flags) => (await actions()).census(flags));
  declare(concerns, "ledger", "show each concern's trend, or verify the ledger", "ledger --verify")
    .option("--verify", "check the chain and re-derive the rows")
    .addOption(verifying("--strict", "also use earlier versions of concerns, and fail on a chain-only row"))
    .addOption(verifying("--expect <checkpoint>", "also fail on a rewrite, removed rows or a deleted ledger"))
    .addOption(reading("--checkpoint", "print <rows>:<row_sha256>, to keep elsewhere"))
    .addOption(reading("--html <file>", "write a self-contained page with a chart for each concern"))
    .action(async (flags) => (await actions()).ledger(flags));
}

function declare(concerns: Command, usage: string, description: string, example: string): Command {
  const git = new Option("--git <adapter>", "how to read git (default: system, when git is on PATH)");
  return concerns
    .command(usage)
    .description(description)
    .option("--json", "print the result as JSON")
    .addOption(git.choices(["system", "embedded"]))
    .addHelpText("after", `${EXIT_CODES}\n\nExample:\n  soma concerns ${example}`);
}

function withChangeFlags(command: Command): Command {
  return command
    .option("--base <rev>", "the target branch (default: the pull request's, else origin/HEAD, main or master)")
    .option("--head <rev>", "a commit (default: the working tree)")
    .addOption(new Option("--staged", "take the index as the head").conflicts("head"));
}

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
}
