/** Which one of the processes that serve a program does its background work. */
import { createHash } from "node:crypto";
import { relative } from "node:path";
import type { Program } from "@soma/lang";
import { storageError } from "../data/access";
import { loadDriver } from "../storage/sqlite/connection";
import { ticksLockFile } from "../storage/sqlite/files";
import { isLocked, type Lock, tryLock } from "../storage/sqlite/locks";

/** One machine's processes settle it with `electByLock`; a cluster has a notion of its own, which may also be lost. */
export interface Leadership {
  readonly leads: boolean;
  /** Calls the listener at each later change. What it gives stops that. */
  watch(listener: (leads: boolean) => void): () => void;
}

export interface Election extends Leadership {
  /** Gives up the lead, or stops waiting for it. */
  resign(): void;
}

const RETRY_MS = 250;

/** Leads at once if no live process does for this entry file and folder, and otherwise soon after that one ends. */
export async function electByLock(program: Program, directory: string): Promise<Election> {
  const [driver, path] = [await loadDriver(), ticksLockFile(directory, idOf(program))];
  try {
    return new LockElection(() => tryLock(driver, path));
  } catch (cause) {
    throw storageError(cause, `cannot lock ${path}: `);
  }
}

/** Gives a way to ask whether some process leads, without standing for election. */
export async function leaderProbe(program: Program, directory: string): Promise<() => boolean> {
  const driver = await loadDriver();
  return () => isLocked(driver, ticksLockFile(directory, idOf(program)));
}

/** By the entry's place in the project, not its text: during an upgrade, two versions are one program. */
function idOf({ directory, modules: [entry] }: Program): string {
  const place = relative(directory, entry?.file.path ?? "");
  return createHash("sha256").update(place).digest("hex").slice(0, 16);
}

class LockElection implements Election {
  readonly #listeners = new Set<(leads: boolean) => void>();
  readonly #retries: NodeJS.Timeout | undefined;
  #lock: Lock | undefined;

  constructor(private readonly stand: () => Lock | undefined) {
    this.#lock = stand();
    this.#retries = this.#lock ? undefined : setInterval(() => this.#retry(), RETRY_MS).unref();
  }

  get leads(): boolean {
    return this.#lock !== undefined;
  }

  watch(listener: (leads: boolean) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  resign(): void {
    clearInterval(this.#retries);
    const lock = this.#lock;
    if (!lock) return;
    this.#lock = undefined;
    this.#announce();
    lock.release();
  }

  #retry(): void {
    try {
      this.#lock = this.stand();
    } catch {
      // The file opened at first, so this is a passing shortage, as of file descriptors. It must not end a server.
    }
    if (!this.#lock) return;
    clearInterval(this.#retries);
    this.#announce();
  }

  #announce(): void {
    for (const listener of [...this.#listeners]) listener(this.leads);
  }
}
