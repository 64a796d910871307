/** Opens a repository with either adapter. Callers hold a handle; the package's own modules look inside it. */
import { realpath } from "node:fs/promises";
import { dirname, relative, resolve, sep } from "node:path";
import { ifMissing, Refusal } from "../refusal";
import { resolveUnambiguous } from "./names";
import { type Commit, type Objects, parseObjects } from "./objects";
import type { GitAdapter } from "./port";
import { type Environment, GitNotFound } from "./program";
import { openSystem } from "./system";

export type OpenOptions =
  /** isomorphic-git, the default. It needs no `git` program, and reads commits only. */
  | { readonly git?: "embedded" }
  /** The `git` program, started with `env` (usually `process.env`). `auto` falls back when it is not on PATH. */
  | { readonly git: "system" | "auto"; readonly env: Environment };

export interface Repository {
  /** The top folder of the working tree. */
  readonly root: string;
  /** Ends the `git` process that the system adapter keeps for reading. */
  close(): Promise<void>;
}

export class Git implements Repository {
  readonly root: string;
  readonly adapter: GitAdapter;
  /** Where the caller stands, relative to the root and with `/`; empty at the root. */
  readonly folder: string;
  /** Whether the caller got there through a symbolic link inside the repository. */
  readonly enteredByLink: boolean;
  readonly objects: Objects;

  constructor(adapter: GitAdapter, folder: string, enteredByLink: boolean) {
    this.root = adapter.root;
    this.adapter = adapter;
    this.folder = folder;
    this.enteredByLink = enteredByLink;
    this.objects = parseObjects(adapter.read);
  }

  async findCommit(revision: string): Promise<Commit | undefined> {
    const id = await resolveUnambiguous(this.adapter, revision);
    return id === undefined ? undefined : this.objects.commit(id);
  }

  async commit(revision: string): Promise<Commit> {
    const commit = await this.findCommit(revision);
    if (commit) return commit;
    if (revision === "HEAD") throw new Refusal("The repository has no commit yet. Commit something first.");
    throw new Refusal(`'${revision}' is not a commit in this repository. Check the name, or fetch it.`);
  }

  /** A walk learns of one parent at a time. Reading its commits together first saves a round trip for each. */
  async readAhead(head: Commit, count: number): Promise<void> {
    await Promise.all((await this.adapter.likelyAncestors(head.id, count)).map(this.objects.commit));
  }

  close(): Promise<void> {
    return this.adapter.close();
  }
}

/** Opens the repository that holds `folder`. The folder also decides the project: the nearest `soma.toml`. */
export async function openRepository(folder: string, options: OpenOptions = {}): Promise<Repository> {
  const real = await realpath(folder).catch(ifMissing);
  if (real === undefined) throw new Refusal(`The folder ${folder} does not exist.`);
  const adapter = await openAdapter(real, options);
  const inside = relative(adapter.root, real);
  return new Git(adapter, inside.split(sep).join("/"), await passesLink(resolve(folder), adapter.root, inside));
}

export function gitOf(repository: Repository): Git {
  if (repository instanceof Git) return repository;
  throw new TypeError("Expected a repository from openRepository().");
}

async function openAdapter(folder: string, options: OpenOptions): Promise<GitAdapter> {
  try {
    if (options.git === "system" || options.git === "auto") return await openSystem(folder, options.env);
  } catch (error) {
    if (options.git === "system" || !(error instanceof GitNotFound)) throw error;
  }
  return (await import("./embedded")).openEmbedded(folder);
}

/** Whether the path as given and the real path part ways below the repository's root. */
async function passesLink(given: string, root: string, inside: string): Promise<boolean> {
  for (let outer = dirname(given); outer !== dirname(outer); outer = dirname(outer)) {
    if ((await realpath(outer)) === root && relative(outer, given).toLowerCase() !== inside.toLowerCase()) return true;
  }
  return false;
}
