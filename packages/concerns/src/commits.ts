/** What the commands that go through history share: their options, and a loop that keeps git busy. */
import type { DeltaSource } from "./files/delta";

export interface Progress {
  readonly done: number;
  readonly total: number;
}

export interface HistoryOptions {
  /** Computes structural deltas. Without one, a `structure` trigger has only the deltas supplied as files. */
  readonly deltaSource?: DeltaSource;
  /** Called after each commit. */
  readonly onProgress?: (progress: Progress) => void;
}

/** Enough commits at once for git to read ahead while this process diffs, and few enough to bound memory. */
const IN_FLIGHT = 32;

/** The results keep the order of `items`, and so does the choice of error when several fail. */
export async function mapCommits<Item, Result>(
  items: readonly Item[],
  { onProgress }: HistoryOptions,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Promise<Result>[] = [];
  const queue = items.values();
  let [done, failed] = [0, false];
  const worker = async (): Promise<void> => {
    for (const item of queue) {
      const result = work(item);
      results.push(result);
      await result.catch(() => {
        failed = true;
      });
      if (failed) return;
      onProgress?.({ done: ++done, total: items.length });
    }
  };
  await Promise.all(Array.from({ length: IN_FLIGHT }, worker));
  return Promise.all(results);
}
