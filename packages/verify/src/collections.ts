/** What the Maps of Node 20 lack. */

export function append<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  remembered(groups, key, () => []).push(value);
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
