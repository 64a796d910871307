import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { add, divide, multiply, remainder, subtract } from "../src/values/arithmetic";
import { compare } from "../src/values/compare";
import { display } from "../src/values/display";
import { CodePoints, compareText } from "../src/values/text";
import { Float } from "../src/values/value";
import { anyBigInt, asInt, SEEDED, text } from "./builtins/library";
import { table, typedTable } from "./table";

describe("Int arithmetic", () => {
  table`
    9007199254740991 + 2 ⟶ 9007199254740993
    -9007199254740991 - 2 ⟶ -9007199254740993
    4294967296 * 4294967297 ⟶ 18446744078004518912
    9007199254740993 - 9007199254740992 == 1 ⟶ true
    [9 / 3, 9 / 2, 0 / -5, 0 * -5, -4 % 2] ⟶ [3, 4.5, 0, 0, 0]
    [-7 % 2, 7 % -2] ⟶ [-1, 1]
    ipow(10, 400) / ipow(10, 399) ⟶ 10
    (ipow(10, 400) + 1) / (3 * ipow(10, 399)) ⟶ 3.3333333333333335
    (ipow(10, 400) + 1) / 3 ⟶ inf
    to_json([1 / ipow(2, 1074), 1 / ipow(2, 1075), 3 / ipow(2, 1076), -1 / ipow(10, 400)]) ⟶ [5e-324,0.0,5e-324,-0.0]
    1 / 0 ⟶ raises division_by_zero: division by zero
    1 % 0 ⟶ raises division_by_zero: modulo by zero
    let top = shl(1, 16777215)  bit_len(top + (top - 1)) ⟶ 16777216
    let top = shl(1, 16777215)  top + top ⟶ raises range
    let top = shl(1, 16777215)  0 - top - top ⟶ raises range
    let top = shl(1, 16777215)  top * top ⟶ raises range
  `;

  test("agrees with BigInt, and gives each Int in its one form", () => {
    const property = fc.property(anyBigInt, anyBigInt, (a, b) => {
      expect(add(asInt(a), asInt(b))).toBe(asInt(a + b));
      expect(subtract(asInt(a), asInt(b))).toBe(asInt(a - b));
      expect(multiply(asInt(a), asInt(b))).toBe(asInt(a * b));
      expect(compare("<", asInt(a), asInt(b))).toBe(a < b);
      if (b === 0n) return;
      expect(remainder(asInt(a), asInt(b))).toBe(asInt(a % b));
      expect(divide(asInt(a * b), asInt(b))).toBe(asInt(a));
    });
    fc.assert(property, SEEDED);
  });

  test("an inexact quotient is the double nearest to its long decimal expansion", () => {
    const property = fc.property(anyBigInt, anyBigInt, fc.bigInt(0n, 1100n), (a, factor, shift) => {
      const b = factor << shift;
      fc.pre(b !== 0n && a % b !== 0n);
      expect(divide(asInt(a), asInt(b))).toEqual(new Float(Number(`${(a * 10n ** 1500n) / b}e-1500`)));
    });
    fc.assert(property, SEEDED);
  });
});

describe("other arithmetic", () => {
  table`
    [1 + 2.0, 2.5 - 1, 2 * 1.5, 6.0 / 3, -7.5 % 2] ⟶ [3.0, 1.5, 3.0, 2.0, -1.5]
    [1.0 / 0, -1 / 0.0, 0.0 / 0, 1.0 % 0] ⟶ [inf, -inf, NaN, NaN]
    "a" + "b" ⟶ ab
    "n" + 1 ⟶ raises type: cannot add String and Int: …
    "a" * 2 ⟶ raises type
    () + 1 ⟶ raises type: cannot add Unit and Int: one side is (); give it a default with ??
    true - 1 ⟶ raises type
    let s = pad_left("", 50000001)  s + s ⟶ raises range
    [[1, 2] + 1, 1 - [1, 2.0], [1, 2] * 2, [3, 4] / 2] ⟶ [[2, 3], [0, -1.0], [2, 4], [1.5, 2]]
    [[1, 2] + [3, 4], [1, 2] * [3, 4], -[1, 2]] ⟶ [[4, 6], [3, 8], [-1, -2]]
    [1, 2] + [3] ⟶ raises type
    [1, 2] / 0 ⟶ raises division_by_zero
    [1, 2] % 2 ⟶ raises type
    [[[1, 2]] * 2, 1 / [[0, 2]]] ⟶ [[[2.0, 4.0]], [[inf, 0.5]]]
    [[1, 2], [3, 4]] * [[1], [1]] ⟶ [[3.0], [7.0]]
    [[[1, 2]] + [[3, 4]], [[1, 2]] - [[3, 4]]] ⟶ [[[4.0, 6.0]], [[-2.0, -2.0]]]
    [[1, 2]] * [[1, 2]] ⟶ raises type
    [[1, 2]] + [[1], [2]] ⟶ raises type
    [[1]] / [[1]] ⟶ raises type
    [["a"] + [1], [] + [1, 2], [1] + [], [[1]] + [2]] ⟶ [["a", 1], [1, 2], [1], [[1], 2]]
    [] * 2 ⟶ raises type
    ["a"] - ["a"] ⟶ raises type
    let xs = split(pad_left("", 5000001), "")  xs + xs ⟶ raises range
  `;
});

describe("comparison", () => {
  typedTable`
    [[1, 5] > 2, 2 == [2, 3], [[1, 5]] <= 1] ⟶ [[0.0, 1.0], [1.0, 0.0], [[1.0, 0.0]]]
    [() == (), 1 == (), () != [], (x => x) == ()] ⟶ [true, false, true, false]
    () < 1 ⟶ raises type
    [2 == 2.0, 9007199254740993 == 9007199254740992.0, 9007199254740993 > 9007199254740992.0] ⟶ [true, false, true]
    let nan = 0.0 / 0  list(nan == nan, nan != nan, nan < 1, nan >= 1) ⟶ [false, true, false, false]
    ["a" < "b", "a" < "ab", "b" >= "b", "\u{ffff}" < "😀", "a" != "a"] ⟶ [true, true, true, true, false]
    [[1, "a"] == [1.0, "a"], [1] == ["1"], [1] == [1, 2], [()] == [false]] ⟶ [true, false, false, false]
    [map("a", 1, "b", 2) == map("b", 2, "a", 1), map("a", ()) == map("b", ())] ⟶ [true, false]
    [Busy { job: "a", n: 1 } == Busy { n: 1, job: "a" }, Idle == Idle, Idle == Fault(1, "a")] ⟶ [true, true, false]
    let xs = [x => x]  xs == xs ⟶ false
    let xs = [0.0 / 0]  xs == xs ⟶ false
    1 == "1" ⟶ raises type: cannot compare Int and String
    Idle == "Idle" ⟶ raises type
    true < false ⟶ raises type
    [1] < [2] ⟶ raises type
    let f = x => x  f == f ⟶ raises type
    [!(), () || true] ⟶ [true, true]
    if 1 { 2 } ⟶ raises type: a condition must be a Bool, got Int 1…
  `;
});

describe("fields and indexes", () => {
  typedTable`
    let m = map("a", 1)  list(m.a, m.b, m.len, m.length, m.size, m.keys, m.values) ⟶ [1, null, 1, 1, 1, ["a"], [1]]
    [map("len", ()).len, Pin { x: 1 }.len, map("a", 1)["len"], map("1", "one")[1]] ⟶ [null, null, null, "one"]
    [map().constructor, map("__proto__", 1)["__proto__"]] ⟶ [null, 1]
    let xs = [4, 5]  list(xs.len, xs.first, xs.last, [].first, xs.shape, xs[0], xs[-1]) ⟶ [2, 4, 5, null, [2], 4, 5]
    [[[1, 2]].T, [[1, 2]].shape] ⟶ [[[1.0], [2.0]], [1, 2]]
    [1, 2].T ⟶ raises type
    [1, 2].name ⟶ raises type
    [1, 2][5] ⟶ raises index: list index 5 out of bounds (length 2)
    [1, 2][-3] ⟶ raises index
    [1, 2][ipow(2, 70)] ⟶ raises index
    [1, 2][1.0] ⟶ raises type
    let s = "a😀é"  list(s.len, s[1], s[2], s[-2]) ⟶ [3, "😀", "é", "😀"]
    "a😀"[2] ⟶ raises index: string index 2 out of bounds (length 2)
    "a".first ⟶ raises type
    let b = Busy { job: "scan", n: 2 }  list(b.job, b["n"]) ⟶ ["scan", 2]
    Busy { job: "scan", n: 2 }.len ⟶ raises type: variant Busy has no field 'len'; its fields are [job, n]
    Fault(1, "a")[0] ⟶ raises type
    ().a ⟶ raises type
    5[0] ⟶ raises type
  `;
});

describe("the text of a value", () => {
  typedTable`
    [3.0, 0.00000025, -0.0, 1e21, -1.5e-7] ⟶ [3.0, 0.00000025, -0.0, 1000000000000000000000.0, -0.00000015]
    [1, "a\"\n\u{1}é", (), [], map()] ⟶ [1, "a\"\n\u0001é", null, [], {}]
    Pin { x: 4, s: "a" } ⟶ {"_type": "Pin", "x": 4, "s": "a"}
    [Idle, Fault(7, "hot"), Busy { n: 2, job: "scan" }] ⟶ [Idle, Fault(7, hot), Busy { n: 2, job: scan }]
    to_string(item => 1) ⟶ <lambda(item)>
    let xs = []  for i in range(0, 100000) { xs = [xs] }  to_string(xs) ⟶ raises stack_overflow
    let xs = [pad_left("", 1000000)]  for i in range(0, 60) { xs = [xs, xs] }  to_string(xs) ⟶ raises range
    let xs = [1]  for i in range(0, 200) { xs = [xs, xs] }  xs.name ⟶ raises type
  `;

  test("a Float's text has no exponent and reads back as the same Float", () => {
    const property = fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (value) => {
      expect(display(new Float(value))).toMatch(/^-?\d+\.\d+$/);
      expect(Number(display(new Float(value)))).toBe(value);
    });
    fc.assert(property, SEEDED);
  });
});

test("Strings are counted, cut and ordered by code point, whatever their length", () => {
  const codePoints = new CodePoints();
  const position = fc.integer({ min: -2, max: 400 });
  const property = fc.property(text, text, fc.nat(40), position, position, (piece, other, times, from, to) => {
    const whole = piece.repeat(times);
    const characters = Array.from(whole);
    expect(codePoints.length(whole)).toBe(characters.length);
    expect(codePoints.at(whole, from)).toBe(characters[from]);
    expect(codePoints.slice(whole, from, to)).toBe(characters.slice(Math.max(from, 0), Math.max(to, 0)).join(""));
    expect(Math.sign(compareText(piece, other))).toBe(Buffer.compare(Buffer.from(piece), Buffer.from(other)));
  });
  fc.assert(property, SEEDED);
});
