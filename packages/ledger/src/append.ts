/** Appending: under the lock, in one write, synced before it returns. */
import { type FileHandle, mkdir, open } from "node:fs/promises";
import { dirname } from "node:path";
import { type Lock, withLock } from "./lock";
import { readTip } from "./read";
import { type Chained, seal } from "./row";

/** The rows as stored, or undefined when the last line is damaged and nothing was written. */
export async function appendRows<Row extends object>(
  path: string,
  lock: Lock,
  rows: readonly Row[],
): Promise<Chained<Row>[] | undefined> {
  await mkdir(dirname(path), { recursive: true });
  return withLock(lock, async () => {
    const file = await open(path, "a+");
    try {
      const { size } = await file.stat();
      const tip = await readTip(file, size);
      if (tip === undefined) return undefined;
      const sealed = sealAll(rows, tip);
      await writeWhole(file, Buffer.from(sealed.map(({ line }) => `${line}\n`).join("")), size);
      if (size === 0) await syncFolder(dirname(path));
      return sealed.map(({ row }) => row);
    } finally {
      await file.close();
    }
  });
}

function sealAll<Row extends object>(rows: readonly Row[], tip: string): { row: Chained<Row>; line: string }[] {
  let prev = tip;
  return rows.map((row) => {
    const sealed = seal(row, prev);
    prev = sealed.row.row_sha256;
    return sealed;
  });
}

/** A full disk cuts a write short. The bytes of this call are then taken back, so that no torn line stays. */
async function writeWhole(file: FileHandle, bytes: Buffer, sizeBefore: number): Promise<void> {
  try {
    for (let written = 0; written < bytes.length; ) written += (await file.write(bytes, written)).bytesWritten;
    await file.sync();
  } catch (error) {
    await file.truncate(sizeBefore);
    throw error;
  }
}

/** A new file survives a crash only once its folder is synced too, which Windows neither needs nor allows. */
async function syncFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const folder = await open(path);
  await folder.sync().finally(() => folder.close());
}
