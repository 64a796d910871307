/** A server's log on standard error: plain lines, or pino's JSON. */

import type { Log } from "@soma/server";
import { pino } from "pino";
import { outputStream } from "../../standard-output";
import { outletTo } from "./outlet";

export interface BufferedLog extends Log {
  flush(): void;
  /** Takes what the program prints. */
  readonly print: (text: string) => void;
}

/** The entries of one turn of the event loop are written together, since a write costs more than a small request. */
export function stderrLog(json: boolean): BufferedLog {
  const noteGap = (characters: number): void =>
    log.warn({ characters }, `dropped ${characters} characters of output, since nothing was reading it`);
  const [toStdout, toStderr] = [outletTo(outputStream(), noteGap), outletTo(process.stderr, noteGap)];
  let pending = "";
  const flush = (): void => {
    if (pending !== "") toStderr(pending);
    pending = "";
  };
  const write = (text: string): void => {
    if (pending === "") setImmediate(flush);
    pending += text;
  };
  process.on("exit", flush);
  const log = json ? jsonLog(write) : plainLog(write);
  // With --json, each line of either stream is JSON, so what the program prints becomes an entry of the log.
  const print = json ? (text: string): void => log.info({ printed: true }, text.trimEnd()) : toStdout;
  return Object.assign(log, { flush, print });
}

function plainLog(write: (text: string) => void): Log {
  return {
    info: (_, message) => write(`${message}\n`),
    warn: (_, message) => write(`warning: ${message}\n`),
    error: (_, message) => write(`${message}\n`),
  };
}

function jsonLog(write: (text: string) => void): Log {
  const formatters = { level: (level: string) => ({ level }) };
  return pino({ base: { pid: process.pid }, timestamp: pino.stdTimeFunctions.isoTime, formatters }, { write });
}
