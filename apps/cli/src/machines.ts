/** Which of a program's machines a command means. */
import type { Machine, Program } from "@soma/lang";
import { nearest } from "@soma/lang/internal";
import { Exit } from "./exit";
import { Refusal } from "./output";

export function machinesOf({ machines }: Program, name: string | undefined): readonly Machine[] {
  if (machines.length === 0) throw new Refusal("this program has no state machine.");
  if (name === undefined) return machines;
  const chosen = machines.filter(({ cell }) => cell.name === name);
  if (chosen.length > 0) return chosen;
  const cells = machines.map(({ cell }) => cell.name);
  throw new Refusal(`no cell \`${name}\` has a state machine. ${choicesFor(name, cells)}`, Exit.refused);
}

export function onlyOne(machines: readonly Machine[]): Machine {
  const [machine, ...others] = machines;
  if (machine && others.length === 0) return machine;
  const cells = machines.map(({ cell }) => `\`${cell.name}\``).join(", ");
  throw new Refusal(`there are ${machines.length} machines. Choose one with \`--cell\`: ${cells}.`, Exit.refused);
}

export function choicesFor(word: string, choices: readonly string[]): string {
  const near = nearest(word, choices);
  return near ? `Did you mean \`${near}\`?` : `Choose from ${choices.map((choice) => `\`${choice}\``).join(", ")}.`;
}
