import { BUILTINS } from "@soma/lang";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SomaError } from "../../src/errors";
import { display } from "../../src/values/display";
import { SomaMap } from "../../src/values/map";
import { Float, isList, Lambda, typeOf } from "../../src/values/value";
import { asInt, builtinsWith, SEEDED } from "./library";

const { plain, suspending } = builtinsWith();

/** These need the program's state, a model or a server, so the library does not hold them. */
const ELSEWHERE = new Set(["Program state", "Models", "Hordes"]);
const LIBRARY = [...BUILTINS.values()].filter(({ name, group }) => !ELSEWHERE.has(group) && name !== "publish");

test("the library implements exactly the builtins of the table", () => {
  const namesOf = (wanted) => LIBRARY.filter(({ effects }) => wanted(effects)).map(({ name }) => name);
  const waiting = namesOf((effects) => effects.includes("waits") || effects.includes("calls-lambda"));
  expect(Object.keys(plain).sort()).toEqual(namesOf((effects) => !effects.includes("waits")).sort());
  expect(Object.keys(suspending).sort()).toEqual(waiting.sort());
});

const floats = (...values: number[]) => values.map((value) => new Float(value));
const row = (a) => SomaMap.from([["a", a]]);
const lambda = (code) => new Lambda("x", (_, argument) => code(argument), false);

const SAMPLES = [
  ...[0, 1, -1, 2, 12, -(2 ** 53) + 1, 2n ** 53n, -(2n ** 70n), null, true],
  ...floats(0.5, -0, -0.25, 1e300, Number.NaN, -Infinity),
  ...["", "a", "-0", "1 2; 3 4", "2024-02-29", "desc", "a:sum", "%d%s", "😀é", "a\n1\n"],
  ...[[], [2, 0, -1], floats(1, Number.NaN), ["b", "a"], [[1, 2], floats(3, 4)], [row(1), row("2"), row(null)]],
  ...[row(1), lambda((x) => x), lambda((x) => x === 0), lambda(() => true)],
];

/** Every call of up to two arguments, and a seeded sample of longer ones. */
function callsOf({ minArguments, maxArguments }) {
  const value = fc.constantFrom(...SAMPLES);
  const short = [[], ...SAMPLES.flatMap((first) => [[first], ...SAMPLES.map((second) => [first, second])])];
  const long = fc.sample(fc.array(value, { minLength: 3, maxLength: 4 }), { ...SEEDED, numRuns: 2000 });
  return [...short, ...long].filter(({ length }) => length >= minArguments && length <= maxArguments);
}

function outcome(call) {
  try {
    return call();
  } catch (error) {
    if (error instanceof SomaError) return error;
    throw error;
  }
}

function isWellFormed(value) {
  if (typeof value === "number") return Number.isSafeInteger(value) && !Object.is(value, -0);
  if (typeof value === "bigint") return asInt(value) === value;
  if (typeof value === "string") return value.isWellFormed();
  if (value instanceof SomaMap) return value.values().every(isWellFormed);
  return isList(value) ? Array.from(value).every(isWellFormed) : value !== undefined;
}

test.each(LIBRARY.filter(({ effects, aliasOf }) => !aliasOf && !effects.includes("outside")))(
  "$name raises a Soma error or gives a well-formed value of its stated type, and changes no argument",
  (builtin) => {
    const before = display(SAMPLES);
    const wrong = callsOf(builtin).filter((args) => {
      const result = outcome(() => plain[builtin.name](...args));
      if (result instanceof SomaError) return false;
      return !isWellFormed(result) || typeOf(result) !== (builtin.returns ?? typeOf(result));
    });
    expect(wrong.map(display)).toEqual([]);
    expect(display(SAMPLES)).toBe(before);
  },
);

function finish(steps) {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

test.each(LIBRARY.filter(({ effects }) => effects.includes("calls-lambda")))(
  "$name makes the same calls and gives the same result when its lambda suspends",
  (builtin) => {
    function observed(run, args) {
      const calls = [];
      const watch = (original) => lambda((x) => calls.push(x) && original.code(1, x));
      const result = outcome(() => run(args.map((value) => (value instanceof Lambda ? watch(value) : value))));
      return result instanceof SomaError ? result.message : display([result, calls]);
    }
    for (const args of callsOf(builtin)) {
      const direct = observed((watched) => plain[builtin.name](...watched), args);
      expect(observed((watched) => finish(suspending[builtin.name](...watched)), args)).toBe(direct);
    }
  },
);
