/**
 * An immutable set of numbered things, as a binary trie on their numbers. A union shares all that it can with its
 * operands, so each body along a chain of calls can have a set of its own at the cost of what it adds.
 */

/** The empty set is `undefined`. */
export type SharedSet<Item> = Node<Item> | undefined;

interface Node<Item> {
  readonly size: number;
  /** The item whose number has no bits left here. */
  readonly item: Item | undefined;
  readonly even: SharedSet<Item>;
  readonly odd: SharedSet<Item>;
}

export function singleton<Item>(item: Item, number: number): SharedSet<Item> {
  if (number === 0) return { size: 1, item, even: undefined, odd: undefined };
  const rest = singleton(item, number >> 1);
  return { size: 1, item: undefined, even: number & 1 ? undefined : rest, odd: number & 1 ? rest : undefined };
}

export function union<Item>(a: SharedSet<Item>, b: SharedSet<Item>): SharedSet<Item> {
  if (!a || !b || a === b) return a ?? b;
  const [item, even, odd] = [a.item ?? b.item, union(a.even, b.even), union(a.odd, b.odd)];
  const size = Number(item !== undefined) + (even?.size ?? 0) + (odd?.size ?? 0);
  return size === a.size ? a : size === b.size ? b : { size, item, even, odd };
}

export function hasNumber(set: SharedSet<unknown>, number: number): boolean {
  if (!set) return false;
  return number === 0 ? set.item !== undefined : hasNumber(number & 1 ? set.odd : set.even, number >> 1);
}

export function itemsOf<Item>(set: SharedSet<Item>, items: Item[] = []): Item[] {
  if (!set) return items;
  if (set.item !== undefined) items.push(set.item);
  return itemsOf(set.odd, itemsOf(set.even, items));
}
