/** Turns a revision into a commit id, unless a tag or branch that anyone may push could have changed what it means. */
import { Refusal } from "../refusal";
import type { GitAdapter } from "./port";

export async function resolveUnambiguous(adapter: GitAdapter, revision: string): Promise<string | undefined> {
  // No ref's name holds two dots, and before any `:` or `{` they can only mean a range.
  if (/^[^:{]+\.\.[^:{]+$/.test(revision)) {
    throw new Refusal(`'${revision}' is a range. Name one commit, as in --base main --head topic.`);
  }
  const id = await adapter.resolve(revision);
  const name = revision.replace(/[~^].*/, "");
  // Git reads HEAD before it looks at any ref.
  if (id !== undefined && name !== "HEAD") await refuseShadowed(adapter, name);
  return id;
}

/** Git tries a name as a tag, then as a branch, and only then as the beginning of an id. */
async function refuseShadowed(adapter: GitAdapter, name: string): Promise<void> {
  const refs = ["tags", "heads", "remotes"].map((kind) => `refs/${kind}/${name}`);
  const ids = await Promise.all(refs.map((ref) => adapter.resolve(ref)));
  const meanings = refs.filter((_, index) => ids[index]);
  if (meanings.length === 0) return;
  if (name.startsWith("refs/") || name === "MERGE_HEAD") {
    throw new Refusal(`The ref ${meanings[0]} can be mistaken for ${name}. Delete it.`);
  }
  const abbreviated = /^[0-9a-f]{7,39}$/.test(name) ? await adapter.expand(name) : [];
  if (new Set([...ids.filter(Boolean), ...abbreviated]).size > 1) {
    throw new Refusal(`'${name}' is ambiguous. Write it in full: ${[...meanings, ...abbreviated].join(" or ")}.`);
  }
}
