/** One slot's JSON file, and a copy of it in memory that changes only once the file has. */
import { randomUUID } from "node:crypto";
import type { BigIntStats } from "node:fs";
import { mkdir, open, readFile, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { fromJson, toJson } from "../values/json";
import { compareText } from "../values/text";
import type { Value } from "../values/value";
import { unwrap, wrap } from "./file-values";
import { storageError } from "./provider";
import { asArray, asObject, checkStorable, unexpected } from "./shapes";

/** Values are held as their JSON, so that no caller shares one with the store. */
export interface Contents {
  readonly map: ReadonlyMap<string, string>;
  readonly log: readonly string[];
}

const EMPTY: Contents = { map: new Map(), log: [] };

export function textOf(value: Value): string {
  checkStorable(value);
  return toJson(wrap(value), { spaced: true });
}

export function valueIn(text: string): Value {
  return unwrap(fromJson(text, undefined));
}

export function sortedEntries({ map }: Contents): [string, string][] {
  return [...map].sort(([a], [b]) => compareText(a, b));
}

export class SlotFile {
  #known: { readonly version: string; readonly contents: Contents } | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(private readonly path: string) {}

  read(): Promise<Contents> {
    return this.change((contents) => contents);
  }

  /** Runs after the calls made before it, and resolves to the contents as they were. */
  change(edit: (contents: Contents) => Contents): Promise<Contents> {
    const turn = this.#last.then(async () => {
      const before = await this.#load().catch((error) => this.#fail("read", error));
      const after = edit(before);
      if (after !== before) await this.#save(after).catch((error) => this.#fail("write", error));
      return before;
    });
    this.#last = turn.catch(() => {});
    return turn;
  }

  /** The file is read again if anyone else has replaced it, so that their change, or damage, is not written over. */
  async #load(): Promise<Contents> {
    const stats = await stat(this.path, { bigint: true }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "ENOENT") throw error;
    });
    if (!stats) return EMPTY;
    const version = versionOf(stats);
    if (this.#known?.version !== version) this.#known = { version, contents: parse(await readFile(this.path)) };
    return this.#known.contents;
  }

  async #save(contents: Contents): Promise<void> {
    const temporary = `${this.path}.${randomUUID()}.tmp`;
    await mkdir(dirname(this.path), { recursive: true });
    try {
      const version = versionOf(await writeSynced(temporary, format(contents)));
      await rename(temporary, this.path);
      await syncFolder(dirname(this.path));
      this.#known = { version, contents };
    } finally {
      await rm(temporary, { force: true });
    }
  }

  #fail(action: string, cause: unknown): never {
    throw storageError(`cannot ${action} ${this.path}`, cause);
  }
}

function parse(bytes: Uint8Array): Contents {
  const file = asObject(fromJson(new TextDecoder("utf-8", { fatal: true }).decode(bytes), undefined));
  // Any other member would be lost at the next write.
  if (file.keys().sort().join() !== "log,map") unexpected('{"map": {…}, "log": […]}', file);
  const checked = (json: Value): string => textOf(unwrap(json));
  const entries = asObject(file.get("map")).entries();
  return {
    map: new Map(entries.map(([key, json]) => [key, checked(json)])),
    log: asArray(file.get("log")).map(checked),
  };
}

/** One entry a line, which keeps diffs small. */
function format(contents: Contents): string {
  const block = (lines: readonly string[]): string => (lines.length === 0 ? "" : `\n    ${lines.join(",\n    ")}\n  `);
  const entries = sortedEntries(contents).map(([key, text]) => `${JSON.stringify(key)}: ${text}`);
  return `{\n  "map": {${block(entries)}},\n  "log": [${block(contents.log)}]\n}\n`;
}

function versionOf({ ino, size, mtimeNs }: BigIntStats): string {
  return `${ino} ${size} ${mtimeNs}`;
}

async function writeSynced(path: string, text: string): Promise<BigIntStats> {
  const file = await open(path, "wx");
  try {
    await file.writeFile(text);
    await file.sync();
    return await file.stat({ bigint: true });
  } finally {
    await file.close();
  }
}

/** A rename survives a power cut only once its folder is synced. Windows cannot sync one. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path, "r");
  await folder.sync().finally(() => folder.close());
}
