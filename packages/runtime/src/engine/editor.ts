/**
 * Assignment into Lists and Maps, copying only what is shared.
 *
 * A variable *owns* its container once it has made a copy that it has shown to nobody; generated code
 * keeps that in a flag. An inner container is owned if its holder is, and `holders` records it under that
 * very holder. So copying a holder disowns all below it at once, and reading one out only has to forget it.
 */
import type { Implementation } from "../builtins/implementation";
import { raise } from "../errors";
import { keyText, listPosition, readIndex } from "../values/access";
import type { DeclaredTypes } from "../values/declared-types";
import { describe } from "../values/display";
import { checkListLength } from "../values/limits";
import { SomaMap } from "../values/map";
import type { CodePoints } from "../values/text";
import { isList, type List, type Value, Variant } from "../values/value";
import type { CheckedValues, Container } from "./checked-values";

export type Holders = WeakMap<Container, Container>;

/** What a variable holds, and how much of it may be changed in place. Afterwards it owns the result. */
export interface Root {
  readonly value: Value;
  readonly owned: boolean;
  readonly holders: Holders | undefined;
}

/** The builtins that `x = f(x, …)` can run in place. */
export type UpdateName = "push" | "list" | "with" | "without";

export class Editor {
  constructor(
    private readonly types: DeclaredTypes,
    private readonly checked: CheckedValues,
    private readonly codePoints: CodePoints,
  ) {}

  /** `x[a][b] = value`. If it raises, nothing has changed. `isOwn` says that `value` is a fresh copy. */
  assign(root: Root, keys: List, value: Value, isOwn = false): Value {
    const trail = ownedTrail(root, keys, keys.length - 1);
    const holder = trail.at(-1);
    const at = Math.max(trail.length - 1, 0);
    const rebuild = (current: Value, from: number): Value => {
      const key = keys[from] as Value;
      const isLast = from === keys.length - 1;
      const child = isLast ? value : rebuild(this.#childOf(current, key), from + 1);
      const changed = current === holder && from === at ? put(holder, key, child) : this.#copyWith(current, key, child);
      if ((isOwn || !isLast) && isContainer(child) && isContainer(changed)) root.holders?.set(child, changed);
      if (changed === holder) this.checked.changed(trail, child);
      return changed;
    };
    const changed = rebuild(holder ?? root.value, at);
    return holder ? root.value : changed;
  }

  /** `x[a] = f(x[a], …args)`, where `current` is the first argument as evaluated and `builtin` is `f`. */
  update(root: Root, keys: List, name: UpdateName, builtin: Implementation, current: Value, args: List): Value {
    const trail = ownedTrail(root, keys, keys.length);
    if (trail[keys.length] === current && changeInPlace(name, current as Container, args)) {
      const stored = name === "without" ? [] : name === "with" ? args.filter((_, index) => index % 2 === 1) : args;
      for (const value of stored) this.checked.changed(trail, value);
      return root.value;
    }
    // Each of these builtins gives a fresh container.
    const fresh = name === "list" && isList(current) ? appended(current, args) : builtin(current, ...args);
    return keys.length === 0 ? fresh : this.assign(root, keys, fresh, true);
  }

  #childOf(holder: Value, key: Value): Value {
    return typeof holder === "string" ? refuse(holder) : readIndex(holder ?? refuse(holder), key, this.codePoints);
  }

  #copyWith(holder: Value, key: Value, value: Value): Value {
    if (isContainer(holder)) return put(isList(holder) ? holder.slice() : holder.copy(), key, value);
    if (!(holder instanceof Variant && holder.payload instanceof SomaMap)) return refuse(holder);
    const fitted = this.types.field(holder, keyText(key), value);
    const fields = holder.payload.copy();
    fields.set(keyText(key), fitted);
    return new Variant(holder.definition, fields);
  }
}

/** The owned containers from the root down, following at most `steps` keys. */
function ownedTrail({ value, owned, holders }: Root, keys: List, steps: number): Container[] {
  if (!owned || !isContainer(value)) return [];
  const trail = [value];
  for (let holder = value; holders && trail.length <= steps; ) {
    const key = keys[trail.length - 1] as Value;
    const child = isList(holder) ? (typeof key === "number" ? holder.at(key) : undefined) : holder.get(keyText(key));
    if (!isContainer(child) || holders.get(child) !== holder) break;
    trail.push(child);
    holder = child;
  }
  return trail;
}

function put(container: Container, key: Value, value: Value): Container {
  if (isList(container)) (container as Value[])[listPosition(key, container.length)] = value;
  else container.set(keyText(key), value);
  return container;
}

/** Declines whatever the builtin would refuse, so that the builtin words the error. */
function changeInPlace(name: UpdateName, container: Container, args: List): boolean {
  if (isList(container)) return changeList(name, container as Value[], args);
  if (name === "without") for (const key of args) container.delete(keyText(key));
  if (name !== "with" || args.length % 2 === 1) return name === "without";
  for (let at = 0; at < args.length; at += 2) container.set(keyText(args[at] as Value), args[at + 1] as Value);
  return true;
}

function changeList(name: UpdateName, list: Value[], args: List): boolean {
  if (name === "push" || name === "list") {
    checkListLength(list.length + args.length);
    for (const item of args) list.push(item);
    return true;
  }
  const [position, value] = args;
  const replacesOne = name === "with" && args.length === 2 && typeof position === "number" && position in list;
  if (replacesOne) list[position] = value as Value;
  return replacesOne;
}

function appended(list: List, items: List): List {
  checkListLength(list.length + items.length);
  return list.concat(items);
}

function isContainer(value: Value | undefined): value is Container {
  return isList(value) || value instanceof SomaMap;
}

function refuse(value: Value): never {
  return raise("type", `cannot assign into ${describe(value)}`);
}
