/** What each `soma data` command does and prints. */

import type { Machine, Program } from "@soma/lang";
import { printable } from "@soma/lang/internal";
import { SomaError } from "@soma/runtime";
import {
  auditData,
  backUpData,
  dropData,
  moveInstance,
  type RecordedTransition,
  resetInstance,
  viewData,
} from "@soma/runtime/data";
import { Exit, type ExitCode } from "../../exit";
import { checkEntry, loadValid, soleEntryAt } from "../../load";
import { machinesOf, onlyOne } from "../../machines";
import { counted, print, printJson } from "../../output";
import { printDataWarnings, printSomaError } from "../../runtime-output";
import { outputStream } from "../../standard-output";

export interface DataRequest {
  readonly path: string | undefined;
  readonly cell?: string;
  readonly json?: boolean;
}

export type Action = keyof typeof ACTIONS;

const ACTIONS = { audit, history, move, reset, drop, backup };

export async function perform(action: Action, request: DataRequest, operands: readonly string[]): Promise<ExitCode> {
  try {
    return await ACTIONS[action](request, ...(operands as [string, string]));
  } catch (error) {
    if (!(error instanceof SomaError)) throw error;
    printSomaError(error, request.json);
    return Exit.failed;
  }
}

async function audit({ path, json }: DataRequest): Promise<ExitCode> {
  const program = loadValid(soleEntryAt(path));
  const findings = await auditData(program, program.directory);
  const ok = findings.length === 0;
  if (json) {
    printJson({ ok, findings });
  } else {
    printDataWarnings(findings, outputStream());
    print(ok ? "AUDIT OK" : `AUDIT FAILED — ${counted(findings.length, "warning")}`);
  }
  return ok ? Exit.passed : Exit.failed;
}

async function history({ path, cell, json }: DataRequest, id: string): Promise<ExitCode> {
  const program = loadValid(soleEntryAt(path));
  const machine = onlyOne(machinesOf(program, cell));
  const view = await viewData(program.directory);
  try {
    const [steps, state] = [view.history(machine, id), view.status(machine, id)];
    if (json) printJson({ ok: true, cell: machine.cell.name, id, state, history: steps.map(stepJson) });
    else if (steps.length === 0) print(`${printable(id)} has not moved: it is in the initial state, ${state}`);
    else for (const step of steps) print(`${timeOf(step)}  ${stepText(step)}`);
    return Exit.passed;
  } finally {
    view.close();
  }
}

function move(request: DataRequest, id: string, state: string): Promise<ExitCode> {
  return migrate(request, (program, machine) => moveInstance(program, program.directory, machine, id, state));
}

function reset(request: DataRequest, id: string): Promise<ExitCode> {
  return migrate(request, (program, machine) => resetInstance(program, program.directory, machine, id));
}

async function migrate(
  { path, cell, json }: DataRequest,
  change: (program: Program, machine: Machine) => Promise<RecordedTransition>,
): Promise<ExitCode> {
  const program = loadValid(soleEntryAt(path));
  const machine = onlyOne(machinesOf(program, cell));
  const step = await change(program, machine);
  if (json) printJson({ ok: true, cell: machine.cell.name, id: step.id, ...stepJson(step) });
  else print(`${printable(step.id)}: ${stepText(step)}`);
  return Exit.passed;
}

async function drop({ path, json }: DataRequest, name: string): Promise<ExitCode> {
  const program = loadValid(soleEntryAt(path));
  const deleted = await dropData(program, program.directory, name);
  if (json) printJson({ ok: true, name, deleted });
  else print(`dropped ${name}, which held ${deleted} ${deleted === 1 ? "entry" : "entries"}`);
  return Exit.passed;
}

/** The program only says where the data is, so an error in it does not stand in the way of a backup. */
async function backup({ path, json }: DataRequest, destination: string): Promise<ExitCode> {
  const entry = soleEntryAt(path);
  const { program } = checkEntry(entry);
  const bytes = await backUpData((program.modules.length > 0 ? program : loadValid(entry)).directory, destination);
  if (json) printJson({ ok: true, path: destination, bytes });
  else print(`wrote ${destination}`);
  return Exit.passed;
}

function stepText({ from, to, cause }: RecordedTransition): string {
  return printable(`${from} → ${to}${cause === "transition" ? "" : ` (${cause})`}`);
}

function stepJson(step: RecordedTransition): object {
  return { from: step.from, to: step.to, at: timeOf(step), cause: step.cause };
}

function timeOf({ at }: RecordedTransition): string {
  return new Date(at).toISOString();
}
