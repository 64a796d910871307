/** Declares `soma data …`. The code behind a command loads only when that command runs. */
import type { Command } from "commander";
import type { Action, DataRequest } from "./actions";

export function declareData(data: Command): void {
  data
    .description("audit, migrate, delete and back up stored data, also beside a live server")
    .addHelpText("after", "\nExample:\n  soma data audit next.cell");
  declare(data, "audit", [], "check stored data against a program; exit 1 unless it is clean", "next.cell");
  withCell(declare(data, "history", ["id"], "list the steps that an instance has taken", "order-17"));
  withCell(
    declare(data, "move", ["id", "state"], "put an instance in a state, with no need of an edge", "order-17 paid"),
  );
  withCell(declare(data, "reset", ["id"], "put an instance back in the initial state", "app.cell order-17"));
  declare(data, "drop", ["name"], "delete the data of a slot, machine or cell that the program lacks", "Shop.coupons");
  declare(data, "backup", ["path"], "write a consistent copy of the database to a new file", "backups/monday.db");
}

/** The file comes first and may be left out, which Commander cannot express: the number of words decides. */
function declare(data: Command, name: Action, needs: string[], description: string, example: string): Command {
  const usage = ["[options] [file]", ...needs.map((operand) => `<${operand}>`)].join(" ");
  const command = data
    .command(name)
    .description(description)
    .usage(usage)
    .argument("[words...]", ["a .cell file (default: this project)", ...needs.map((each) => `the ${each}`)].join(", "))
    .option("--json", "print the result as JSON")
    .addHelpText("after", `\nExample:\n  soma data ${name} ${example}`);
  return command.action(async (words: string[], flags) => {
    const hasFile = words.length > needs.length || words[0]?.endsWith(".cell") === true;
    const operands = words.slice(hasFile ? 1 : 0);
    if (operands.length !== needs.length) command.error(`error: usage: soma data ${name} ${usage}`);
    const request: DataRequest = { ...flags, path: hasFile ? words[0] : undefined };
    process.exitCode = await (await import("./actions")).perform(name, request, operands);
  });
}

function withCell(command: Command): void {
  command.option("--cell <name>", "the cell whose machine is meant, if there are several");
}
