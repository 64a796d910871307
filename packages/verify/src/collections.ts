/** What the Maps of Node 20 lack. */

export function append<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  remembered(groups, key, () => []).push(value);
}

export function groupBy<Key, Value>(values: Iterable<Value>, keyOf: (value: Value) => Key): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

/** The value under a key, which is computed and kept the first time. */
export function remembered<Key, Value>(values: Map<Key, Value>, key: Key, compute: (key: Key) => Value): Value {
  let value = values.get(key);
  if (value === undefined) {
    value = compute(key);
    values.set(key, value);
  }
  return value;
}
