/** The builtins as the engine gets them, and generators of values, for properties that try thousands of calls. */
import fc from "fast-check";
import type { BuiltinContext } from "../../src/builtins/implementation";
import { createBuiltins } from "../../src/builtins/library";
import { nodeHost } from "../../src/host";
import { DeclaredTypes } from "../../src/values/declared-types";
import { SomaMap } from "../../src/values/map";
import { CodePoints } from "../../src/values/text";
import { Float, type Value } from "../../src/values/value";

export const SEEDED = { seed: 28, numRuns: 1000 };

export function builtinsWith(overrides: Partial<BuiltinContext> = {}) {
  return createBuiltins({
    host: nodeHost(),
    types: new DeclaredTypes({ types: new Map(), variants: new Map() }),
    variants: new Map(),
    codePoints: new CodePoints(),
    confinement: [],
    signal: new AbortController().signal,
    meter: { refuel() {} },
    callable: (lambda) => (argument) => lambda.code(1, argument) as Value,
    suspendable: (lambda) =>
      function* (argument) {
        yield Promise.resolve();
        return lambda.code(1, argument) as Value;
      },
    ...overrides,
  });
}

export const builtins = builtinsWith().plain;

export function asInt(n: bigint) {
  return Number.isSafeInteger(Number(n)) ? Number(n) : n;
}

/** Of every size, and often at the edges where an Int changes its representation. */
export const anyBigInt = fc.oneof(
  fc.bigInt(-20n, 20n),
  fc.bigInt(-(2n ** 53n), 2n ** 53n),
  fc.bigInt(-(2n ** 200n), 2n ** 200n),
  fc
    .tuple(fc.constantFrom(31n, 32n, 52n, 53n, 63n, 64n), fc.constantFrom(1n, -1n), fc.bigInt(-2n, 2n))
    .map(([bits, sign, offset]) => sign * 2n ** bits + offset),
);

export const text = fc.string({ unit: fc.constantFrom(...'ab07 .,"\n\r\t\\-é\uffff\u0000😀') });

export const scalar = fc.oneof(
  fc.constantFrom(null, true, false),
  anyBigInt.map(asInt),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => new Float(value)),
  text,
);

export function nested(leaf: fc.Arbitrary<Value>, key = fc.constantFrom("b", "a", "2", "1", "__proto__", "")) {
  return fc.letrec<{ value: Value }>((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc.array(tie("value"), { maxLength: 3 }),
      fc.array(fc.tuple(key, tie("value")), { maxLength: 3 }).map((entries) => SomaMap.from(entries)),
    ),
  })).value;
}
