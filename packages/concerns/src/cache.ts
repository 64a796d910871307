/** Ways to do a piece of work only once. */

export function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

export function memoize<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const results = new Map<Key, Value>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Value;
  };
}

/** Remembers recent results only: up to twice `capacity`, as measured by `weigh`. */
export function memoizeRecent<Value>(
  load: (key: string) => Promise<Value>,
  capacity: number,
  weigh: (value: Value) => number,
): (key: string) => Promise<Value> {
  let young = new Map<string, Promise<Value>>();
  let old = new Map<string, Promise<Value>>();
  let weight = 0;
  const account = (value: Value): Value => {
    weight += weigh(value);
    if (weight > capacity) [old, young, weight] = [young, new Map(), 0];
    return value;
  };
  return (key) => {
    const known = young.get(key);
    if (known) return known;
    const result = (old.get(key) ?? load(key)).then(account);
    young.set(key, result);
    return result;
  };
}
