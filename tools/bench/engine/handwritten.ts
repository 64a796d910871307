/** The workloads of workloads.cell, as one would write them in JavaScript. */

function recursion(n: number): number {
  return n < 2 ? n : recursion(n - 1) + recursion(n - 2);
}

function integerLoop(n: number): number {
  let total = 0;
  for (let i = 0; i < n; i++) total = (total + i * 7) % 1000003;
  return total;
}

function floatLoop(n: number): number {
  const step = 1 / n;
  let area = 0;
  for (let i = 0; i < n; i++) {
    const x = (i + 0.5) * step;
    area += 4 / (1 + x * x);
  }
  return area * step;
}

function listBuilding(n: number): number {
  const items: number[] = [];
  for (let i = 0; i < n; i++) items.push(i * 3);
  let total = 0;
  for (const item of items) total += item;
  return total + items.length;
}

function wordCounts(n: number): number {
  const counts = new Map<string, number>();
  for (let i = 0; i < n; i++) {
    const word = `word${(i * 7919) % 5003}`;
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return counts.size * (counts.get("word42") ?? 0);
}

function records(n: number): number {
  const orders = [];
  for (let i = 0; i < n; i++) orders.push({ id: i, quantity: (i * 31) % 17, price: (i * 7919) % 10007 });
  const ranked = orders
    .filter((order) => order.quantity > 3)
    .map((order) => ({ id: order.id, total: order.quantity * order.price }))
    .sort((a, b) => a.total - b.total);
  return ranked.length + (ranked[0]?.id ?? 0) + (ranked.at(-1)?.total ?? 0);
}

/** By the name of the Soma handler. */
export const WORKLOADS: Readonly<Record<string, { readonly size: number; readonly run: (size: number) => number }>> = {
  recursion: { size: 32, run: recursion },
  integer_loop: { size: 20_000_000, run: integerLoop },
  float_loop: { size: 20_000_000, run: floatLoop },
  list_building: { size: 2_000_000, run: listBuilding },
  word_counts: { size: 1_000_000, run: wordCounts },
  records: { size: 100_000, run: records },
};
