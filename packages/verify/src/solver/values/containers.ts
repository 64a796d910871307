/** Lists, Maps and the payloads of variants: each is a `Ref` with entries, by position or by key. */
import { choiceIn, equals, filled, ite, less, select, store } from "../smt/logic";
import { derive, isNode, operator, type Shape, type Term, unknown, variable } from "../smt/term";
import { ABSENT } from "./value";

export function entryOf(ref: Term, key: Term): Term {
  if (!isNode(ref)) return ABSENT;
  const choice = choiceIn(ref);
  return derive(ref, ["entry", key], () => {
    if (choice) return ite(choice[0], entryOf(choice[1], key), entryOf(choice[2], key));
    return ref.shape ? ref.shape.entry(key) : select(entriesOf(ref), key);
  });
}

export function lengthOf(ref: Term): Term {
  if (!isNode(ref)) return 0n;
  const choice = choiceIn(ref);
  if (choice) return derive(ref, ["length"], () => ite(choice[0], lengthOf(choice[1]), lengthOf(choice[2])));
  const length = rawLengthOf(ref);
  return ref.shape?.length ?? ite(less(length, 0n), 0n, length);
}

/** A container with exactly these entries. Of two with one key, the later counts. */
export function containerOf(entries: readonly (readonly [key: Term, value: Term])[], shape: Partial<Shape> = {}): Term {
  const array = entries.reduce((rest, [key, value]) => store(rest, key, value), filled("Entries", ABSENT));
  const entry = (wanted: Term): Term =>
    entries.reduce<Term>((rest, [key, value]) => ite(equals(key, wanted), value, rest), ABSENT);
  return built(array, { ...shape, entry });
}

export function listOf(items: readonly Term[], sum?: Term): Term {
  return containerOf(
    items.map((item, at) => [BigInt(at), item]),
    { length: BigInt(items.length), sum },
  );
}

/** A copy with one entry set. The length is that of the copy, where it is known. */
export function withEntry(ref: Term, key: Term, value: Term, length?: Term): Term {
  const entry = (wanted: Term): Term => ite(equals(key, wanted), value, entryOf(ref, wanted));
  return built(store(entriesOf(ref), key, value), { entry, length });
}

/** The facts serve when the container has been through storage, which keeps the `Ref` but not its shape. */
function built(entries: Term, shape: Shape): Term {
  const ref = variable("Ref");
  ref.shape = shape;
  ref.facts = [
    operator("=", "Bool", entriesOf(ref), entries),
    ...(shape.length === undefined ? [] : [equals(rawLengthOf(ref), shape.length)]),
  ];
  return ref;
}

function entriesOf(ref: Term): Term {
  return unknown("entries", "Entries", ref);
}

function rawLengthOf(ref: Term): Term {
  return unknown("length", "Int", ref);
}
