/** Results go to standard output, everything else to standard error. */
import { styleText } from "node:util";
import type { Colours, Location } from "@soma/lang";
import { Exit, type ExitCode } from "./exit";
import { outputTerminal, writeOutput } from "./standard-output";

/** A user's mistake: it is printed as one message, with no stack trace. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly exitCode: ExitCode = Exit.failed,
  ) {
    super(message);
  }
}

const QUIET_MS = 300;

/** Colour only on a terminal that wants it; the two streams may be redirected apart. */
export function coloursFor(stream: NodeJS.WriteStream | undefined): Colours {
  const isWanted = stream?.isTTY === true && stream.hasColors();
  const paint = (style: keyof Colours) => (text: string) =>
    isWanted ? styleText(style, text, { validateStream: false }) : text;
  return {
    bold: paint("bold"),
    dim: paint("dim"),
    red: paint("red"),
    green: paint("green"),
    yellow: paint("yellow"),
    cyan: paint("cyan"),
  };
}

export function outputColours(): Colours {
  return coloursFor(outputTerminal());
}

export function print(text: string): void {
  writeOutput(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, undefined, 2));
}

export function printAside(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** A line of progress that rewrites itself, on a terminal only, and only once the work has taken a while. */
export function statusLine(): { show(text: string): void; clear(): void } {
  const startsAt = Date.now() + QUIET_MS;
  let isShown = false;
  const rewrite = (text: string): void => {
    const { stderr } = process;
    stderr.cursorTo(0);
    stderr.clearLine(0);
    stderr.write(text.slice(0, (stderr.columns || 80) - 1));
  };
  return {
    show(text) {
      isShown = Date.now() >= startsAt && process.stderr.isTTY === true;
      if (isShown) rewrite(text);
    },
    clear: () => (isShown ? rewrite("") : undefined),
  };
}

export function printError(message: string): void {
  const { bold, red } = coloursFor(process.stderr);
  printAside(`${bold(red("error"))}: ${message}`);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function placeOf({ file, line, column }: Location): string {
  return `${file}:${line}:${column}`;
}
