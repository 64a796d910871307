/** What the tests of the examples and the docs share. */
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../workspace";

export { folder, isInstalled, soma } from "../../apps/cli/test/soma";

export function read(path: string) {
  return readFileSync(join(ROOT, path), "utf8");
}

export function foldersIn(path: string) {
  const entries = readdirSync(join(ROOT, path), { withFileTypes: true });
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
}

/** Runs TypeScript with none of the test run's settings, so that packages resolve to their build. */
export function tsx(cwd: string, args: string[]) {
  return spawnSync(process.execPath, [join(ROOT, "node_modules/tsx/dist/cli.mjs"), ...args], {
    cwd,
    encoding: "utf8",
    env: { PATH: process.env.PATH },
  });
}

export interface Block {
  readonly language: string;
  /** The other words after the opening fence: `name=value`, or a bare `name` with the value "". */
  readonly marks: ReadonlyMap<string, string>;
  readonly text: string;
  readonly line: number;
}

export function blocksOf(markdown: string): Block[] {
  return [...markdown.matchAll(/^( *)(`{3,})(.*)\n([\s\S]*?)^\1\2$/gm)].map((match) => {
    const [, indent = "", , info = "", text = ""] = match;
    const [language = "", ...words] = info.trim().split(/\s+/);
    return {
      language,
      marks: new Map(words.map((word) => word.split("=")).map(([name = "", value = ""]) => [name, value])),
      text: text.replace(new RegExp(`^${indent}`, "gm"), ""),
      line: markdown.slice(0, match.index).split("\n").length,
    };
  });
}
