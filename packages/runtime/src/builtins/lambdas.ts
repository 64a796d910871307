/** Builtins that call a lambda on each element of a List, and their versions for a lambda that may suspend. */
import { condition } from "../values/compare";
import { layoutOf, SomaMap } from "../values/map";
import { isList, Lambda, type List, type Suspending, type Value } from "../values/value";
import { type Argument, asLambda, asList, asPairs } from "./arguments";
import type { BuiltinContext, Implementation, Implementations, SuspendingImplementations } from "./implementation";
import { sortRows } from "./rows";
import { isDescending, sortedByKeys } from "./sorting";

type Call = (argument: Value) => Value;

const STEP = layoutOf(["acc", "val"]);

export function lambdaBuiltins(context: Pick<BuiltinContext, "callable">): Implementations {
  const callOf = (builtin: string, lambda: Argument): Call => context.callable(asLambda(builtin, lambda));
  return {
    map(...args: Value[]): Value {
      const isMapping = args.length === 2 && isList(args[0]) && args[1] instanceof Lambda;
      return isMapping ? results(args[0] as List, callOf("map", args[1])) : SomaMap.from(asPairs("map", args));
    },
    filter: (list, test) => filter(asList("filter", list), callOf("filter", test)),
    find: (list, test) => asList("find", list)[firstWhere(list as List, callOf("find", test), true)] ?? null,
    any: (list, test) => firstWhere(asList("any", list), callOf("any", test), true) >= 0,
    all: (list, test) => firstWhere(asList("all", list), callOf("all", test), false) < 0,
    count: (list, test) => filter(asList("count", list), callOf("count", test)).length,
    reduce: (list, start: Value, step) => reduce(asList("reduce", list), start, callOf("reduce", step)),
    sort_by(list: Value, key: Value, order?: Value): Value {
      const items = asList("sort_by", list);
      const descending = isDescending("sort_by", order);
      if (!(key instanceof Lambda)) return sortRows(items, key, descending);
      return sortedByKeys(items, results(items, callOf("sort_by", key)), descending);
    },
  };
}

function results(list: List, call: Call): List {
  const mapped = list.slice();
  for (let i = 0; i < list.length; i++) mapped[i] = call(list[i] as Value);
  return mapped;
}

function filter(list: List, test: Call): List {
  const kept: Value[] = [];
  for (let i = 0; i < list.length; i++) {
    const item = list[i] as Value;
    if (condition(test(item))) kept.push(item);
  }
  return kept;
}

function firstWhere(list: List, test: Call, answer: boolean): number {
  for (let i = 0; i < list.length; i++) if (condition(test(list[i] as Value)) === answer) return i;
  return -1;
}

function reduce(list: List, start: Value, step: Call): Value {
  let carried = start;
  for (const item of list) carried = step(new SomaMap(STEP, [carried, item]));
  return carried;
}

/** After which of its lambda's results a builtin calls it no more. */
const STOPS: Readonly<Record<string, (result: Value) => boolean>> = {
  map: () => false,
  sort_by: () => false,
  filter: onlyIfNoCondition,
  count: onlyIfNoCondition,
  find: condition,
  any: condition,
  all: (result) => !condition(result),
};

function onlyIfNoCondition(result: Value): boolean {
  return typeof result !== "boolean" && result !== null;
}

export function suspendingLambdaBuiltins(context: BuiltinContext): SuspendingImplementations {
  return {
    ...Object.fromEntries(Object.entries(STOPS).map(([name, stops]) => [name, replaying(name, stops, context)])),
    *reduce(list: Value, start: Value, lambda: Value): Suspending {
      const items = asList("reduce", list);
      const step = context.suspendable(asLambda("reduce", lambda));
      let carried = start;
      for (const item of items) carried = yield* step(new SomaMap(STEP, [carried, item]));
      return carried;
    },
  };
}

/** Gathers the lambda's results, waiting as needed, then runs the plain builtin with a lambda that recites them. */
function replaying(
  name: string,
  stops: (result: Value) => boolean,
  context: BuiltinContext,
): Implementation<Suspending> {
  return function* (...args: Value[]): Suspending {
    const [list, lambda] = args;
    const gathered: Value[] = [];
    let recited = 0;
    const plain = lambdaBuiltins({ callable: () => () => gathered[recited++] as Value })[name] as Implementation;
    // With more arguments, `map` builds a Map, in which a lambda is only a value.
    if (isList(list) && lambda instanceof Lambda && (name !== "map" || args.length === 2)) {
      // This refuses a wrong argument before the lambda is first called.
      plain([], ...args.slice(1));
      const call = context.suspendable(lambda);
      for (const item of list) {
        const result = yield* call(item);
        gathered.push(result);
        if (stops(result)) break;
      }
    }
    return plain(...args);
  };
}
