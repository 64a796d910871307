/** Results go to standard output, everything else to standard error. */
import type { Location } from "@soma/lang";
import picocolors from "picocolors";
import { Exit, type ExitCode } from "./exit";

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

export type Palette = ReturnType<typeof picocolors.createColors>;

/** Colour only on a terminal that wants it; the two streams may be redirected apart. */
export function coloursFor(stream: NodeJS.WriteStream): Palette {
  return picocolors.createColors(stream.isTTY === true && stream.hasColors());
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, undefined, 2));
}

export function printAside(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** A line of progress that rewrites itself, on a terminal only, and only once the work has taken a while. */
export function statusLine(): { show(text: string): void; clear(): void } {
  const { stderr } = process;
  const startsAt = Date.now() + QUIET_MS;
  let isShown = false;
  const rewrite = (text: string): void => {
    stderr.cursorTo(0);
    stderr.clearLine(0);
    stderr.write(text.slice(0, (stderr.columns || 80) - 1));
  };
  return {
    show(text) {
      isShown = stderr.isTTY === true && Date.now() >= startsAt;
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
