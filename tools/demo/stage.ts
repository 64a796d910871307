/** What a chapter of the demo plays on: a scratch folder, the built command, and a narrator. */
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import colours from "picocolors";
import { ROOT, SOMA } from "../workspace";

export interface Chapter {
  readonly title: string;
  /** Each chapter gets an empty stage of its own, so it can be played alone. */
  play(stage: Stage): void | Promise<void>;
}

/** The product did not do what the chapter says it does. */
export class Mishap extends Error {}

export class Stage {
  constructor(readonly folder: string) {}

  /** Copies a folder of examples/, without data that someone's runs left in it. */
  useExample(name: string): void {
    cpSync(join(ROOT, "examples", name), this.folder, {
      recursive: true,
      filter: (path) => basename(path) !== ".soma_data",
    });
  }

  say(text: string): void {
    console.log(`\n${colours.cyan(`# ${text}`)}`);
  }

  /** Prints the command and lets it write straight to the terminal. */
  soma(args: readonly string[], { exit = 0 }: { exit?: number } = {}): void {
    const command = ["soma", ...args.map(quoted)].join(" ");
    console.log(colours.bold(`$ ${command}`));
    const { status } = spawnSync(process.execPath, [SOMA, ...args], { cwd: this.folder, stdio: "inherit" });
    if (status !== exit) throw new Mishap(`\`${command}\` exited with ${status}, but the demo expects ${exit}.`);
  }

  /** Replaces the first line that reads `before`, keeping its indentation, and prints the change as a diff. */
  replaceLine(file: string, before: string, ...after: string[]): void {
    const path = join(this.folder, file);
    const lines = readFileSync(path, "utf8").split("\n");
    const index = lines.findIndex((line) => line.trim() === before);
    const indent = lines[index]?.match(/^\s*/)?.[0];
    if (indent === undefined) throw new Mishap(`${file} has no line \`${before}\` for the demo to change.`);
    lines.splice(index, 1, ...after.map((line) => indent + line));
    writeFileSync(path, lines.join("\n"));
    console.log(colours.bold(`${file}:${index + 1}`));
    if (!after.includes(before)) console.log(colours.red(`- ${before}`));
    for (const line of after) console.log(line === before ? `  ${line}` : colours.green(`+ ${line}`));
  }
}

/** As a shell needs it, so that a reader can paste the command. */
function quoted(word: string): string {
  return /^[\w./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
