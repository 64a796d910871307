/**
 * Follows the files that a program's check reads, missing ones too. It polls them, which also works
 * with editors that save by renaming, and on mounted folders that report no changes.
 */
import { statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { type Checked, check, type Files } from "@soma/lang";

const POLL_MS = 100;

/** Gives the check of each version of the source after the present one, until the signal. `files` reads the disk. */
export function watchSource(entry: string, files: Files, signal: AbortSignal): AsyncIterable<Checked> {
  return new WatchedSource(entry, files).versions(signal);
}

class WatchedSource {
  /** Each file's stamp from just before it was last read. */
  readonly #stamps = new Map<string, string>();

  constructor(
    private readonly entry: string,
    private readonly files: Files,
  ) {
    this.#check();
  }

  async *versions(signal: AbortSignal): AsyncGenerator<Checked> {
    while (await this.#changes(signal)) yield this.#check();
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
      return this.files.read(path);
    };
    return check(this.entry, { ...this.files, read });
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
