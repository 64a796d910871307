/** A server's log on standard error: plain lines, or pino's JSON. */
import type { Log } from "@soma/server";
import { pino } from "pino";

export interface BufferedLog extends Log {
  flush(): void;
}

/** The entries of one turn of the event loop are written together, since a write costs more than a small request. */
export function stderrLog(json: boolean): BufferedLog {
  let pending = "";
  const flush = (): void => {
    if (pending !== "") process.stderr.write(pending);
    pending = "";
  };
  const write = (text: string): void => {
    if (pending === "") setImmediate(flush);
    pending += text;
  };
  process.on("exit", flush);
  // A service outlives the reader of its log.
  process.stderr.on("error", () => undefined);
  if (json) return Object.assign(jsonLog(write), { flush });
  return {
    info: (_, message) => write(`${message}\n`),
    warn: (_, message) => write(`warning: ${message}\n`),
    error: (_, message) => write(`${message}\n`),
    flush,
  };
}

function jsonLog(write: (text: string) => void): Log {
  const formatters = { level: (level: string) => ({ level }) };
  return pino({ base: { pid: process.pid }, timestamp: pino.stdTimeFunctions.isoTime, formatters }, { write });
}
