/** Runs the cases that every provider must pass, in scratch cells that it empties afterwards. */
import { randomBytes } from "node:crypto";
import { SomaError } from "../errors";
import { CASES, type Case } from "./contract-cases";
import type { Provider, ProviderSlot } from "./provider";

export interface CaseResult {
  readonly name: string;
  readonly passed: boolean;
  /** Why it failed. */
  readonly message: string | undefined;
}

/** `open` is called for each use of a slot: every provider that it gives must reach the same store. */
export async function* runContract(open: () => Provider): AsyncGenerator<CaseResult> {
  const cell = `Contract${randomBytes(6).toString("hex")}`;
  let usable = true;
  for (const [index, { name, run }] of CASES.entries()) {
    const message: string | undefined = usable
      ? await attempt(run, open, cell, `case${index + 1}`)
      : "not run, since the first case failed";
    // The first case only reads. A store that cannot do that would make every other wait for its timeout.
    if (index === 0) usable = message === undefined;
    yield { name, passed: message === undefined, message };
  }
}

async function attempt(
  run: Case["run"],
  open: () => Provider,
  cell: string,
  field: string,
): Promise<string | undefined> {
  const used: ProviderSlot[] = [];
  function slotOf(cellSuffix = "", fieldSuffix = ""): ProviderSlot {
    const slot = open().slot(cell + cellSuffix, field + fieldSuffix);
    used.push(slot);
    return slot;
  }
  const slot = slotOf();
  const failure = await failureOf(run(slot, slotOf));
  const untidy = await failureOf(empty(used));
  return failure ?? (untidy && `could not empty the scratch cell ${cell}: ${untidy}`);
}

async function empty(slots: readonly ProviderSlot[]): Promise<void> {
  for (const slot of slots) {
    for (const key of await slot.keys()) await slot.delete(key);
    await slot.replaceList([]);
  }
}

async function failureOf(work: Promise<void>): Promise<string | undefined> {
  try {
    await work;
    return undefined;
  } catch (error) {
    if (error instanceof SomaError) return error.message;
    throw error;
  }
}
