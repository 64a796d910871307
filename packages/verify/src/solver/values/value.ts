/** A Soma value is a term of the sort `Val`. A part of it means something only where the value is of that kind. */
import { choiceIn, isConstructor, ite, or } from "../smt/logic";
import { derive, isNode, operator, type Sort, type Term } from "../smt/term";

export const UNIT = "unit";
export const ABSENT = "absent";

/** `other` is a function or a native buffer. */
export type Kind = "int" | "bool" | "text" | "float" | "list" | "map" | "variant" | "other";

const PART_SORTS: Readonly<Record<string, Sort>> = { int: "Int", text: "Int", definition: "Int", bool: "Bool" };
const NOTHING: Partial<Record<Sort, Term>> = { Int: 0n, Bool: false };

/** A text's part is its key, and that of a Float or a container is a `Ref`. */
export function make(kind: Exclude<Kind, "variant">, part: Term): Term {
  return operator(`a_${kind}`, "Val", part);
}

export function int(n: Term): Term {
  return make("int", n);
}

export function bool(truth: Term): Term {
  return make("bool", truth);
}

export function text(key: Term): Term {
  return make("text", key);
}

export function variant(definition: Term, payload: Term): Term {
  return operator("a_variant", "Val", definition, payload);
}

export function is(kind: Kind | typeof UNIT | typeof ABSENT, value: Term): Term {
  if (!isNode(value)) return value === kind;
  if (isConstructor(value)) return value.name === `a_${kind}`;
  const choice = choiceIn(value);
  if (choice) return derive(value, ["is", kind], () => ite(choice[0], is(kind, choice[1]), is(kind, choice[2])));
  return operator(`(_ is ${kind === UNIT || kind === ABSENT ? kind : `a_${kind}`})`, "Bool", value);
}

export function isAny(kinds: readonly Parameters<typeof is>[0][], value: Term): Term {
  return or(...kinds.map((kind) => is(kind, value)));
}

/** Of a variant, `definition` is its number and `variant` its payload. */
export function part(name: Kind | "definition", value: Term): Term {
  const kind = name === "definition" ? "variant" : name;
  const sort = PART_SORTS[name] ?? "Ref";
  if (!isNode(value) || is(kind, value) === false) return NOTHING[sort] ?? "no_ref";
  if (isConstructor(value)) return value.args[name === "variant" ? 1 : 0] as Term;
  const choice = choiceIn(value);
  if (!choice) return operator(`${name}_of`, sort, value);
  const [condition, a, b] = choice;
  return derive(value, ["part", name], () => {
    if (is(kind, a) === false) return part(name, b);
    return is(kind, b) === false ? part(name, a) : ite(condition, part(name, a), part(name, b));
  });
}

export function orUnit(entry: Term): Term {
  return ite(is(ABSENT, entry), UNIT, entry);
}
