/** Reading `value.field` and `value[index]`, and rebuilding a value with one part changed. */
import type { Span } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { and, equals, ite, less, minus, not, plus, within } from "../smt/logic";
import type { Term } from "../smt/term";
import { entryOf, lengthOf, withEntry } from "../values/containers";
import { ABSENT, int, is, make, orUnit, part, variant } from "../values/value";
import { fitField } from "./expressions";
import type { Run } from "./run";
import { readTextLength, textOf } from "./strings";

type Case = readonly [Term, () => Term];

const LENGTHS: ReadonlySet<string> = new Set(["len", "length", "size"]);

/** `absent` if a Map has none. */
export function readEntry(ref: Term, key: Term, run: Run): Term {
  const value = entryOf(ref, key);
  run.sight({ kind: "entry", of: ref, key, value });
  return value;
}

export function readLength(ref: Term, run: Run): Term {
  const value = lengthOf(ref);
  run.sight({ kind: "length", of: ref, value });
  run.prefer(less(value, 4n));
  run.prefer(less(value, 2n), 2);
  return value;
}

/** `()` outside the List. */
export function readItem(list: Term, position: Term, run: Run): Term {
  return run.branch(within(position, 0n, readLength(list, run)), () => readEntry(list, position, run));
}

export function readField(value: Term, name: string, span: Span, run: Run): Term {
  const key = run.texts.keyOf(name);
  const other = (): Term => run.unmodelled(`\`.${name}\` of this value`, span, "field", [value, key]);
  const ofMap = (): Term => {
    const entry = readEntry(part("map", value), key, run);
    const isPseudoField = LENGTHS.has(name) || name === "keys" || name === "values";
    return run.branch(isPseudoField && is(ABSENT, entry), other, () => orUnit(entry));
  };
  const ofList = (): Term => {
    const list = part("list", value);
    if (LENGTHS.has(name)) return int(readLength(list, run));
    if (name === "first" || name === "last")
      return readItem(list, name === "first" ? 0n : minus(lengthOf(list), 1n), run);
    return run.cases([[["shape", "T", "transpose"].includes(name), other]]);
  };
  return run.cases([
    [is("map", value), ofMap],
    ...fieldCases(value, key, run, (fieldKey, type) => readPayload(value, fieldKey, type, run)),
    [is("list", value), ofList],
    [LENGTHS.has(name) && is("text", value), () => int(readTextLength(part("text", value), run))],
  ]);
}

export function readPayload(value: Term, key: bigint, type: syntax.TypeExpression, run: Run): Term {
  const field = run.types.field(value, key, type);
  run.sight({ kind: "entry", of: part("variant", value), key, value: field });
  return field;
}

/** One case for each named field, of any variant, that the key may name. */
function fieldCases(value: Term, key: Term, run: Run, use: (key: bigint, type: syntax.TypeExpression) => Term): Case[] {
  if (is("variant", value) === false) return [];
  return run.types.definitions
    .filter((definition) => definition.payload.shape === "named" && run.types.isVariant(definition, value) !== false)
    .flatMap((definition) =>
      [...run.types.fieldsOf(definition)].map(
        ([name, type]): Case => [and(run.types.isVariant(definition, value), equals(key, name)), () => use(name, type)],
      ),
    );
}

export function readIndex(value: Term, index: Term, span: Span, run: Run): Term {
  const list = part("list", value);
  const named = fieldCases(value, part("text", index), run, (key, type) => readPayload(value, key, type, run));
  return run.cases([
    [is("list", value), () => readEntry(list, positionIn(readLength(list, run), index, run), run)],
    [is("map", value), () => orUnit(readEntry(part("map", value), textOf(index, span, run), run))],
    [is("text", value), () => run.unmodelled("a character of a String", span, "character", [value, index])],
    [is("text", index), () => run.cases(named)],
  ]);
}

/** Raises unless the index is an Int within the length. */
export function positionIn(length: Term, index: Term, run: Run): Term {
  run.raise(not(is("int", index)));
  const position = fromEnd(length, part("int", index));
  run.raise(not(within(position, 0n, length)), "index");
  return position;
}

/** A negative index counts from the end. */
export function fromEnd(length: Term, index: Term): Term {
  return ite(less(index, 0n), plus(length, index), index);
}

/** `root[a][b] = value` */
export function withPath(root: Term, [key, ...rest]: readonly Term[], value: Term, span: Span, run: Run): Term {
  if (key === undefined) return value;
  const child = rest.length === 0 ? value : withPath(readIndex(root, key, span, run), rest, value, span, run);
  const list = part("list", root);
  const ofList = (): Term => make("list", withEntry(list, positionIn(lengthOf(list), key, run), child, lengthOf(list)));
  return run.branch(is("list", root), ofList, () => withField(root, key, child, span, run));
}

/** Of a Map or a variant. */
export function withField(root: Term, key: Term, value: Term, span: Span, run: Run): Term {
  const name = textOf(key, span, run);
  const ofVariant = (field: bigint, type: syntax.TypeExpression): Term =>
    variant(part("definition", root), withEntry(part("variant", root), field, fitField(value, type, run)));
  return run.cases([
    [is("map", root), () => make("map", withEntry(part("map", root), name, value))],
    ...fieldCases(root, name, run, ofVariant),
  ]);
}
