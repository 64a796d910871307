/** The outside world as a program sees it. Whatever a caller leaves out comes from Node. */
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

export type Approval = "approved" | "auto_approved" | "refused" | "unanswered";

export interface Host {
  /** Milliseconds since 1970. */
  now(): number;
  /** At least 0 and below 1. Secrets do not come from here. */
  random(): number;
  sleep(milliseconds: number, signal: AbortSignal): Promise<void>;
  /** Receives what the program prints. */
  write(text: string): void;
  /** Receives what the runtime has to say that no caller is waiting to hear, such as a horde's failures. */
  log(message: string): void;
  /** Asks a person. By default there is nobody to ask. */
  approve(action: string, signal: AbortSignal): Promise<Approval>;
  /** All remaining standard input. */
  readInput(): Uint8Array;
  fetch: typeof fetch;
  /** Where the program's relative paths start. */
  readonly workingDirectory: string;
}

export function nodeHost(): Host {
  return {
    now: Date.now,
    random: Math.random,
    sleep: (milliseconds, signal) => setTimeout(milliseconds, undefined, { signal }),
    write: (text) => process.stdout.write(text),
    log: () => {},
    approve: async () => "unanswered",
    readInput: () => readFileSync(0),
    fetch: (input, init) => fetch(input, init),
    workingDirectory: process.cwd(),
  };
}
