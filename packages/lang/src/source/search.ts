/** The position of the last offset that is at most `target` in an ascending list, or -1. */
export function lastAtOrBefore(offsets: readonly number[], target: number): number {
  let low = -1;
  let high = offsets.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((offsets[middle] as number) <= target) low = middle;
    else high = middle;
  }
  return low;
}
