/** Which cells call certain builtins, so that the runtime prepares only what a program needs. */
import type { Cell, Program } from "@soma/lang";
import { staticTargetOf } from "@soma/lang/internal";

export const THINKING_BUILTINS = ["think", "think_json"];
export const HORDE_BUILTINS = ["horde", "horde_status", "horde_results", "horde_cancel"];

export function cellsCalling({ calls }: Program, builtins: readonly string[]): Set<Cell> {
  const cells = new Set<Cell>();
  for (const site of calls.values()) {
    const target = staticTargetOf(site.target);
    if (target?.kind === "builtin" && builtins.includes(target.builtin.name)) cells.add(site.body.cell);
  }
  return cells;
}

export function usesHordes(program: Program): boolean {
  return cellsCalling(program, HORDE_BUILTINS).size > 0;
}

export function usesModels(program: Program): boolean {
  return cellsCalling(program, THINKING_BUILTINS).size > 0;
}
