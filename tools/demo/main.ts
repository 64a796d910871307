/** `pnpm demo [chapter…]`. To add a chapter, write a file in chapters/ and list it here. */
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import colours from "picocolors";
import { scratchFolder } from "../workspace";
import { conserve } from "./chapters/conserve";
import { counterexample } from "./chapters/counterexample";
import { guard } from "./chapters/guard";
import { prove } from "./chapters/prove";
import { run } from "./chapters/run";
import { serve } from "./chapters/serve";
import { weaken } from "./chapters/weaken";
import { type Chapter, Mishap, Stage } from "./stage";

const CHAPTERS: Readonly<Record<string, Chapter>> = { conserve, prove, run, serve, counterexample, guard, weaken };

async function play(names: readonly string[]): Promise<void> {
  const root = scratchFolder();
  for (const [index, chapter] of names.map(chapterNamed).entries()) {
    console.log(`\n${colours.bold(colours.underline(`${index + 1}. ${chapter.title}`))}`);
    await chapter.play(new Stage(mkdtempSync(join(root, "stage-"))));
  }
  console.log(`\n${colours.green("DEMO OK")} — the programs are in examples/, and docs/language.md is the guide.`);
}

function chapterNamed(name: string): Chapter {
  const chapter = Object.hasOwn(CHAPTERS, name) && CHAPTERS[name];
  if (chapter) return chapter;
  throw new Mishap(`there is no chapter \`${name}\`. Choose from: ${Object.keys(CHAPTERS).join(", ")}.`);
}

try {
  await play(process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CHAPTERS));
} catch (error) {
  if (!(error instanceof Mishap)) throw error;
  console.error(`\n${colours.red("DEMO FAILED")} — ${error.message}`);
  process.exitCode = 1;
}
