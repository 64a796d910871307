/** `soma init`: writes the starter project. */
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { concernFromTemplate } from "@soma/concerns";
import { findEntry } from "@soma/lang";
import agents from "../../starter/AGENTS.md";
import app from "../../starter/app.cell";
import manifest from "../../starter/soma.toml";
import { Exit, type ExitCode } from "../exit";
import { disk } from "../load";
import { print, printJson, Refusal } from "../output";

const CONCERNS = ["guarantee-weakened", "lifecycle-changed", "stored-data-at-risk"];

const STARTER = {
  "app.cell": app,
  "soma.toml": manifest,
  ".gitignore": ".soma_data/\n",
  "AGENTS.md": agents,
  ...Object.fromEntries(
    CONCERNS.map((name) => [`docs/concerns/${name}.md`, concernFromTemplate(name, "docs/concerns")]),
  ),
};

export function init(folder: string, { json }: { json?: boolean }): ExitCode {
  // The starter's soma.toml names the starter's entry and states, so it would not fit another program.
  const entry = findEntry(folder, disk);
  if (entry !== undefined && existsSync(entry)) {
    throw new Refusal(`\`${entry}\` is already there, so nothing was written. Name a new folder: \`soma init DIR\`.`);
  }
  const files = Object.entries(STARTER).map(([name, text]) => ({ path: join(folder, name), text }));
  const kept = files.map(({ path }) => path).filter(existsSync);
  const created = files.filter(({ path }) => !kept.includes(path));
  try {
    for (const { path } of created) mkdirSync(dirname(path), { recursive: true });
    for (const { path, text } of created) writeFileSync(path, text, { flag: "wx" });
  } catch (error) {
    throw new Refusal(`cannot start a project in \`${folder}\`: ${(error as Error).message}`);
  }
  if (json) {
    printJson({ ok: true, created: created.map(({ path }) => path), kept });
  } else {
    print([...created.map(({ path }) => `created ${path}`), ...kept.map((path) => `kept    ${path}`)].join("\n"));
    print(
      `\nNext${folder === "." ? "" : `, in ${folder}`}:\n  soma verify\n  soma test\n  soma run open "Printer on fire"`,
    );
  }
  return Exit.passed;
}
