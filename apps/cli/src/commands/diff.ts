/** `soma diff`: what a change does to the meaning of the programs in a repository. */
import { type ChangeOptions, readChangeset } from "@soma/concerns";
import { deltaAsMarkdown, deltaAsText, structuralDelta } from "@soma/verify/delta";
import { outputColours } from "../output";
import { type CommonFlags, changeOf, inRepository } from "./concerns/session";

type DiffFlags = CommonFlags & ChangeOptions & { format?: "text" | "markdown" | "json" };

export function diff(base: string | undefined, flags: DiffFlags): Promise<void> {
  return inRepository({ ...flags, json: flags.json || flags.format === "json" }, async (repository) => {
    const delta = await readChangeset(repository, changeOf({ ...flags, base }), structuralDelta);
    const text = flags.format === "markdown" ? deltaAsMarkdown(delta) : deltaAsText(delta, outputColours());
    return { data: { schemaVersion: delta.schemaVersion, changes: delta.changes }, text };
  });
}
