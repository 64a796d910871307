/** Grouping, and dropping what several programs say alike. */

export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key) ?? [];
  group.push(item);
  groups.set(key, group);
}

export function distinct<Item>(items: readonly Item[], identity: (item: Item) => unknown = JSON.stringify): Item[] {
  return [...new Map(items.map((item) => [identity(item), item])).values()];
}
