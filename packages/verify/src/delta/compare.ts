/** Every change from one program to what has become of it: usually one program, but none if it is gone or several if it was split. */
import { programCells } from "../code/entry-points";
import type { Change } from "./change";
import { exposureChanges, networkChanges } from "./exposure";
import { guardChanges } from "./guards";
import { machineChanges } from "./machines";
import { memoryChanges } from "./memory";
import type { Pair, Side } from "./pair";
import { propertyChanges } from "./properties";
import { requirementChanges } from "./requirements";
import { ruleChanges } from "./rules";
import { surfaceChanges } from "./surface";
import type { Version } from "./version";

export function* programChanges(before: Version, after: readonly Version[]): Iterable<Change> {
  for (const cell of programCells(before.program)) {
    const sides = after.flatMap((version) => sideIn(version, cell.name));
    for (const side of sides.length > 0 ? sides : [undefined])
      yield* cellChanges({ before: { version: before, cell }, after: side });
  }
  for (const version of after) yield* networkChanges(before.program, version.program);
  yield* ruleChanges(before, after);
}

/** Of a cell that no earlier version had, only the lifecycle is news. */
export function* newCellChanges(version: Version, earlier: readonly Version[]): Iterable<Change> {
  for (const cell of programCells(version.program)) {
    if (!earlier.some(({ program }) => program.cells.has(cell.name))) yield* machineChanges(undefined, cell.machine);
  }
}

function sideIn(version: Version, name: string): Side[] {
  const cell = version.program.cells.get(name);
  return cell && cell.kind !== "test" ? [{ version, cell }] : [];
}

function* cellChanges(pair: Pair): Iterable<Change> {
  yield* machineChanges(pair.before.cell.machine, pair.after?.cell.machine);
  yield* guardChanges(pair);
  yield* memoryChanges(pair);
  yield* surfaceChanges(pair);
  yield* exposureChanges(pair);
  yield* requirementChanges(pair);
  yield* propertyChanges(pair);
}
