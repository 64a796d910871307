/** The builtins that are modelled exactly, each for the arguments named here. `otherwise` stands for the rest. */
import type { Span } from "@soma/lang";
import { and, divides, equals, floorQuotient, ite, less, minus, not, or, plus, quotient, times } from "../smt/logic";
import { isNode, type Term, unknown, variable, view } from "../smt/term";
import { containerOf, lengthOf, withEntry } from "../values/containers";
import { bool, int, is, isAny, type Kind, make, part, text, UNIT } from "../values/value";
import { readLength, withField } from "./access";
import { list } from "./expressions";
import type { Run } from "./run";
import { afterPrefix, isBuilt, readTextLength, textOf } from "./strings";

type Case = readonly [Term, () => Term];

const TYPE_NAMES: readonly (readonly [Kind | typeof UNIT, string])[] = [
  ["int", "Int"],
  ["text", "String"],
  ["bool", "Bool"],
  ["float", "Float"],
  ["list", "List"],
  ["map", "Map"],
  ["variant", "Variant"],
  [UNIT, "Unit"],
];

export function pureBuiltin(name: string, args: readonly Term[], span: Span, otherwise: () => Term, run: Run): Term {
  const exact = onInts(
    name,
    args.map((value) => part("int", value)),
    run,
  );
  const areInts = and(...args.map((value) => is("int", value)));
  return run.cases([...(exact ? [[areInts, exact] as const] : []), ...casesOf(name, args, span, run)], otherwise);
}

function onInts(name: string, all: readonly Term[], run: Run): (() => Term) | undefined {
  const [a = 0n, b = 0n, c = 0n] = all;
  const divided = (result: () => Term) => (): Term => {
    run.raise(equals(b, 0n), "division_by_zero");
    return int(result());
  };
  switch (name) {
    case "abs":
      return () => int(ite(less(a, 0n), minus(0n, a), a));
    case "min":
      return () => int(all.reduce((best, n) => ite(less(n, best), n, best)));
    case "max":
      return () => int(all.reduce((best, n) => ite(less(best, n), n, best)));
    case "sum":
      return () => int(plus(...all));
    case "clamp":
      return () => {
        run.raise(less(c, b));
        return int(ite(less(a, b), b, ite(less(c, a), c, a)));
      };
    case "idiv":
      return divided(() => quotient(a, b));
    case "floor_div":
      return divided(() => floorQuotient(a, b));
    case "mod":
      return divided(() => minus(a, times(b, floorQuotient(a, b))));
    case "to_int":
    case "floor":
    case "ceil":
      return () => int(a);
    case "range":
      return all.length === 2 ? () => range(a, b, run) : undefined;
    default:
      return undefined;
  }
}

function range(from: Term, to: Term, run: Run): Term {
  // As a List, it has a limit to its length.
  run.mayRaise(true);
  const length = ite(less(from, to), minus(to, from), 0n);
  return make("list", view(variable("Ref"), { entry: (at) => int(plus(from, at)), length }));
}

function casesOf(name: string, args: readonly Term[], span: Span, run: Run): Case[] {
  const [first = UNIT, second = UNIT, third = UNIT] = args;
  const [items, key] = [part("list", first), part("text", first)];
  switch (name) {
    case "old":
      return [[true, () => first]];
    case "len":
      return [
        [is("list", first), () => int(readLength(items, run))],
        [is("map", first), () => int(lengthOf(part("map", first)))],
        [is("text", first), () => int(readTextLength(key, run))],
        [true, () => run.cases([])],
      ];
    case "sum": {
      const total = args.length === 1 && isNode(items) ? items.shape?.sum : undefined;
      return total === undefined ? [] : [[is("list", first), () => int(total)]];
    }
    case "to_string":
      return [[true, () => text(textOf(first, span, run))]];
    case "to_int":
    case "parse_int":
      return [[and(args.length === 1, is("text", first), divides(2n, key)), () => int(quotient(key, 2n))]];
    case "type_of":
      return TYPE_NAMES.map(([kind, typeName]) => [is(kind, first), () => run.text(typeName)]);
    case "starts_with":
      return [
        [and(is("text", first), is("text", second)), () => bool(afterPrefix(key, part("text", second), run).matches)],
      ];
    case "from_json":
      return [
        [isAny(["map", "list", UNIT], first), () => first],
        [run.script !== undefined && is("text", first), () => parsed(key, run)],
      ];
    case "fail":
      return [[true, () => failWith(first, run)]];
    case "list":
      return [[args.length === 0, () => list([])]];
    case "map":
      return mapCases(args, span, run);
    case "push":
      return [[args.length === 2 && is("list", first), () => pushed(items, second)]];
    case "with":
      return [
        [args.length === 3 && isAny(["map", "variant"], first), () => withField(first, second, third, span, run)],
      ];
    default:
      return [];
  }
}

/** With a List first, `map` applies a lambda instead. */
function mapCases(args: readonly Term[], span: Span, run: Run): Case[] {
  const keys = args.filter((_, at) => at % 2 === 0);
  const hasKeys = and(args.length % 2 === 0, ...keys.map((key) => or(is("text", key), is("int", key))));
  const entries = (): [Term, Term][] => keys.map((key, at) => [textOf(key, span, run), args[2 * at + 1] as Term]);
  return [[hasKeys, () => make("map", containerOf(entries(), keys.length < 2 ? { length: BigInt(keys.length) } : {}))]];
}

function pushed(items: Term, item: Term): Term {
  return make("list", withEntry(items, lengthOf(items), item, plus(lengthOf(items), 1n)));
}

function failWith(cause: Term, run: Run): Term {
  run.raise(true, ite(not(is("text", cause)), text(variable("Int")), cause));
  return UNIT;
}

/** A search chooses the value, and writes the text to match. */
function parsed(key: Term, run: Run): Term {
  const value = unknown("parsed", "Val", key);
  run.prefer(and(isBuilt(key), isAny(["map", "list"], value)));
  run.sight({ kind: "json", of: key, value });
  return value;
}
