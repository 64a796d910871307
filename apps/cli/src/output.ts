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
