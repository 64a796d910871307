/** Compares a program with the data that it is about to trust. An audit repairs nothing. */
import { existsSync } from "node:fs";
import type { Program } from "@soma/lang";
import { Engine } from "../engine/engine";
import { nodeHost } from "../host";
import { assertValid } from "../runtime";
import { isPersistent, storesDurably } from "../state/state";
import { databaseFile } from "../storage/sqlite/files";
import { maintain, markAudited } from "../storage/sqlite/maintenance";
import type { SqliteReader } from "../storage/sqlite/reader";
import { reading } from "./access";
import { auditLayout } from "./audit-layout";
import { removedEdges, unknownStates } from "./audit-machines";
import { auditSlot, auditStatuses } from "./audit-slots";
import type { DataFinding } from "./findings";
import { auditRules } from "./rules";
import { versionOf } from "./version";

/**
 * Audits one moment's data under a project's folder, changing nothing, so it is safe beside a server.
 * It rejects with kind `storage` if the file is damaged, is not Soma's or has a newer format.
 */
export async function auditData(program: Program, directory: string): Promise<DataFinding[]> {
  assertValid(program);
  return reading(directory, (reader) => findingsOf(program, reader));
}

/**
 * The audit with which a command starts, before it opens the storage. A clean one is remembered, and `run`
 * skips it while the program stays the same. Only `serve` hears of dropped data, which may be another program's.
 */
export async function auditAtStart(
  program: Program,
  directory: string,
  command: "run" | "serve",
): Promise<DataFinding[]> {
  const [stores, hasData] = [storesDurably(program), existsSync(databaseFile(directory))];
  if (command === "run" ? !(stores && hasData) : !(stores || hasData)) return [];
  const [cells, version] = [[...program.cells.keys()], versionOf(program)];
  return reading(directory, async (reader) => {
    const audited = reader.cleanAudits();
    if (command === "run" && cells.every((cell) => audited.get(cell) === version)) return [];
    const findings = await findingsOf(program, reader);
    const faults = findings.filter(({ kind }) => kind !== "dropped");
    // This program is about to write, which outdates what any other one found about these cells.
    const mark = faults.length === 0 ? version : undefined;
    if (stores && cells.some((cell) => audited.get(cell) !== mark)) {
      await maintain(directory, (connection) => {
        for (const cell of cells) markAudited(connection, cell, mark);
      });
    }
    return command === "run" ? faults : findings;
  });
}

async function findingsOf(program: Program, reader: SqliteReader): Promise<DataFinding[]> {
  const storage = reader.freeze();
  reader.assertIntact();
  const engine = await Engine.open(program, { storage, host: nodeHost() });
  const slots = [...program.cells.values()].flatMap((cell) => [...cell.slots.values()]).filter(isPersistent);
  return [
    ...auditLayout(program, reader.collections()),
    ...program.machines.flatMap((machine) => [
      ...unknownStates(machine, reader),
      ...removedEdges(machine, reader, engine),
      ...auditStatuses(machine, reader, engine),
    ]),
    ...slots.flatMap((slot) => auditSlot(slot, reader, engine)),
    ...auditRules(engine),
  ];
}
