/** The programs that share a `soma.toml`, among which the verifier looks for the names under `[verify]`. */
import { findProjectFiles, type Program } from "@soma/lang";
import { checkEntry, disk } from "./load";

/** Gives a program's siblings, checking those of each folder once however many programs ask. */
export function siblingLoader(): (program: Program) => Program[] {
  const byFolder = new Map<string, Program[]>();
  return ({ directory }) => {
    const programs =
      byFolder.get(directory) ?? findProjectFiles(directory, disk).map((path) => checkEntry(path).program);
    byFolder.set(directory, programs);
    return programs;
  };
}
