/** What tells one version of a program from another. */
import { createHash } from "node:crypto";
import type { Program } from "@soma/lang";

export function versionOf({ modules }: Program): string {
  return createHash("sha256")
    .update(JSON.stringify(modules.map(({ file }) => file.text)))
    .digest("hex");
}
