/** How the commands that use stored data print what the runtime tells them. */
import { printable } from "@soma/lang/internal";
import type { SomaError } from "@soma/runtime";
import type { DataFinding } from "@soma/runtime/data";
import { coloursFor, placeOf, printAside, printJson } from "./output";

export function printSomaError({ kind, message, location }: SomaError, json: boolean | undefined): void {
  if (json) {
    printJson({ ok: false, error: { kind, message, location } });
    return;
  }
  const { bold, red } = coloursFor(process.stderr);
  printAside(`${bold(red(`error[${printable(kind)}]`))}: ${message.split("\n").map(printable).join("\n")}`);
  if (location) printAside(`  --> ${printable(placeOf(location))}`);
}

export function printDataWarnings(findings: readonly DataFinding[], stream: NodeJS.WriteStream): void {
  const { bold, yellow } = coloursFor(stream);
  for (const { message } of findings) stream.write(`${bold(yellow("warning"))}: stored data: ${message}\n`);
}
