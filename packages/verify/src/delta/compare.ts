/** Every change from one program to what has become of it: usually one program, but none if it is gone or several if it was split. */
import type { Cell, Program } from "@soma/lang";
import { assertionChanges } from "./assertions";
import type { Change } from "./change";
import { Forms } from "./form";
import { machineChanges } from "./machines";
import { memoryChanges } from "./memory";
import type { Pair, Side } from "./pair";
import { propertyChanges } from "./properties";
import { requirementChanges } from "./requirements";
import { ruleChanges } from "./rules";
import { surfaceChanges } from "./surface";
import { Version } from "./version";

/** `testers` are the programs whose tests run against the successors, these included. */
export function* programChanges(
  program: Program,
  successors: readonly Program[],
  testers: readonly Program[],
): Iterable<Change> {
  const forms = new Forms();
  const before = new Version(program, forms);
  const after = successors.map((each) => new Version(each, forms));
  for (const cell of cellsOf(program)) {
    const sides = after.flatMap((version) => sideIn(version, cell.name));
    for (const side of sides.length > 0 ? sides : [undefined])
      yield* cellChanges({ before: { version: before, cell }, after: side });
  }
  for (const version of after) yield* exposureToPeers(program, version.program);
  yield* ruleChanges(before, after);
  yield* assertionChanges(
    before,
    testers.map((each) => new Version(each, forms)),
  );
}

/** Of a cell that no earlier version had, only the lifecycle is news. */
export function newCellChanges(program: Program, isKnown: (cell: string) => boolean): Change[] {
  const version = new Version(program, new Forms());
  return cellsOf(program).flatMap((cell) =>
    isKnown(cell.name) ? [] : [...machineChanges(undefined, { version, cell })],
  );
}

export function cellsOf({ cells }: Program): Cell[] {
  return [...cells.values()].filter(({ kind }) => kind !== "test");
}

function sideIn(version: Version, name: string): Side[] {
  const cell = version.program.cells.get(name);
  return cell && cell.kind !== "test" ? [{ version, cell }] : [];
}

function* cellChanges(pair: Pair): Iterable<Change> {
  yield* machineChanges(pair.before, pair.after);
  yield* memoryChanges(pair);
  yield* surfaceChanges(pair);
  yield* requirementChanges(pair);
  yield* propertyChanges(pair);
}

function* exposureToPeers(before: Program, after: Program): Iterable<Change> {
  for (const event of after.manifest.bus.accept.filter((name) => !before.manifest.bus.accept.includes(name))) {
    for (const { cell, syntax } of after.handlersByName.get(event) ?? []) {
      yield {
        kind: "handler_exposed",
        subject: `${cell.name}.${event}`,
        detail: "other programs may now send it events",
        after: syntax.name.span,
      };
    }
  }
}
