/**
 * Follows the files that a program's check reads, missing ones too. It polls them, which also works
 * with editors that save by renaming, and on mounted folders that report no changes.
 */
import { statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { type Checked, check, type Program } from "@soma/lang";
import { disk, errorsIn, printDiagnostics } from "../../load";
import { counted } from "../../output";
import type { BufferedLog } from "./log";

const POLL_MS = 100;

export class WatchedSource {
  /** Each file's stamp from just before it was last read. */
  readonly #stamps = new Map<string, string>();

  constructor(private readonly entry: string) {
    this.#check();
  }

  /** Each new version that passes the check, until the signal. */
  async *versions(signal: AbortSignal, log: BufferedLog): AsyncGenerator<Program> {
    while (await this.#changes(signal)) {
      const { program, diagnostics } = this.#check();
      if (program.valid) {
        log.info({}, "the source changed: restarting");
        yield program;
      } else {
        printDiagnostics(errorsIn(diagnostics));
        log.warn({}, `not restarting: \`${this.entry}\` has ${counted(errorsIn(diagnostics).length, "error")}`);
      }
    }
  }

  /** Waits for a change and then for quiet, since a file that is half saved may well pass the check. */
  async #changes(signal: AbortSignal): Promise<boolean> {
    const checked = [...this.#stamps.values()].join();
    for (let previous = checked; !signal.aborted; await setTimeout(POLL_MS)) {
      const current = [...this.#stamps.keys()].map(stampOf).join();
      if (current !== checked && current === previous) return true;
      previous = current;
    }
    return false;
  }

  #check(): Checked {
    this.#stamps.clear();
    const read = (path: string): string | undefined => {
      this.#stamps.set(path, stampOf(path));
      return disk.read(path);
    };
    return check(this.entry, { ...disk, read });
  }
}

function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(path);
    return `${ino}:${size}:${mtimeMs}`;
  } catch {
    return "missing";
  }
}
