/** Reading a ledger file: forwards through the whole chain, or backwards for its last line only. */
import { type FileHandle, open } from "node:fs/promises";
import { BrokenChainError, hasCode } from "./errors";
import { type Lock, untilFree } from "./lock";
import { type Chained, GENESIS, MAX_ROW_BYTES, slipIn, unseal } from "./row";

const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/** Every row in order, holding one in memory at a time. Throws at the first break. */
export async function* readChain(path: string, lock: Lock): AsyncGenerator<Chained<object>> {
  const file = await open(path).catch((error: unknown) => {
    if (!hasCode(error, "ENOENT")) throw error;
  });
  if (!file) return;
  try {
    let prev = GENESIS;
    for await (const { line, number } of readLines(file, lock)) {
      const row = unseal(line, number);
      if (row.prev !== prev) {
        const cause = "prev does not name the row before it; rows were removed, inserted, reordered or rewritten";
        throw new BrokenChainError(number, "prev", cause);
      }
      prev = row.row_sha256;
      yield row;
    }
  } finally {
    await file.close();
  }
}

async function* readLines(file: FileHandle, lock: Lock): AsyncGenerator<{ line: Buffer; number: number }> {
  let number = 1;
  let partial: Buffer[] = [];
  for (let position = 0; ; ) {
    let chunk = await readAt(file, position, CHUNK_BYTES);
    if (chunk.length === 0 && partial.length === 0) return;
    if (chunk.length === 0) {
      // Half a line may be an append that is still under way.
      await untilFree(lock);
      chunk = await readAt(file, position, CHUNK_BYTES);
      if (chunk.length === 0) throw new BrokenChainError(number, null, whyUnended(Buffer.concat(partial)));
    }
    position += chunk.length;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE)) {
      yield { line: Buffer.concat([...partial, chunk.subarray(0, end)]), number: number++ };
      partial = [];
      chunk = chunk.subarray(end + 1);
    }
    if (chunk.length > 0) partial.push(chunk);
    if (partial.length > MAX_ROW_BYTES / CHUNK_BYTES + 1) {
      throw new BrokenChainError(number, null, "the line is over 64 MiB, which no append writes");
    }
  }
}

function whyUnended(line: Buffer): string {
  if (hashIfWhole(line)) return "the row is whole but has no line ending; add one";
  return slipIn(line.toString()) ?? "the line is torn: it has no line ending; remove what is left of it";
}

/** The hash that the next row must name, or undefined when the last line is damaged. */
export async function readTip(file: FileHandle, size: number): Promise<string | undefined> {
  if (size === 0) return GENESIS;
  for (let length = Math.min(size, 4096); length <= 4 * MAX_ROW_BYTES; length = Math.min(size, length * 2)) {
    const tail = await readAt(file, size - length, length);
    if (tail.at(-1) !== NEWLINE) return undefined;
    const lines = tail.subarray(0, -1);
    const start = lines.lastIndexOf(NEWLINE) + 1;
    if (start > 0 || length === size) return hashIfWhole(lines.subarray(start));
  }
  return undefined;
}

function hashIfWhole(line: Buffer): string | undefined {
  try {
    return unseal(line, 0).row_sha256;
  } catch (error) {
    if (error instanceof BrokenChainError) return undefined;
    throw error;
  }
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}
