import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { table, tableWith } from "../table";
import { anyBigInt, asInt, builtins, SEEDED } from "./library";

describe("rounding", () => {
  table`
    [abs(-2), abs(-2.0), abs(-9007199254740993)] ⟶ [2, 2.0, 9007199254740993]
    [floor(-2.5), ceil(-0.5), round(-2.5), round(2.5), round(0.49999999999999994), floor(1e20)] ⟶ [-3, 0, -3, 3, 0, 100000000000000000000]
    floor(1.0 / 0) ⟶ raises range
    round(0.0 / 0) ⟶ raises range
    ceil("1") ⟶ raises type
    [round(2.675, 2), round(-1.005, 2), round(5, 1), round(0.5, 0), round(1.0 / 3, 99), round(-0.001, 2)] ⟶ [2.68, -1.01, 5.0, 1.0, 0.333333333333333, 0.0]
    round(1.5, -1) ⟶ raises type
    [to_fixed(9.995, 2), to_fixed(-0.001, 2), to_fixed(0.005, 2), to_fixed(1e-9, 1), to_fixed(-2.5, 0), to_fixed(0, 0)] ⟶ ["10.00", "0.00", "0.01", "0.0", "-3", "0"]
    to_fixed(9007199254740993, 1) ⟶ 9007199254740993.0
    to_fixed(1, 101) ⟶ raises type
  `;
});

describe("Ints", () => {
  table`
    [idiv(-7, 2), floor_div(-7, 2), mod(-7, 2), mod(7, -2), divmod(-7, 2)] ⟶ [-3, -4, 1, -1, [-4, 1]]
    [div_round(5, 2), div_round(-5, 2), div_round(7, 3), div_round(1, -2)] ⟶ [3, -3, 2, -1]
    idiv(7.0, 2) ⟶ raises type
    floor_div(1, 0) ⟶ raises division_by_zero
    mod(1, 0) ⟶ raises division_by_zero
    div_round(1, 0) ⟶ raises division_by_zero
    [ipow(0, 0), ipow(-3, 41), ipow(-1, ipow(10, 30) + 1), bit_len(ipow(2, 16777215))] ⟶ [1, -36472996377170786403, -1, 16777216]
    ipow(2, -1) ⟶ raises range
    ipow(2, 16777216) ⟶ raises range
    ipow(3, 99999999999) ⟶ raises range
    [gcd(-12, 18), gcd(0, 0), gcd(0, -5), sqrt_int(24), sqrt_int(ipow(10, 40) - 1)] ⟶ [6, 0, 5, 4, 99999999999999999999]
    gcd(shl(1, 131072), shl(3, 131072)) ⟶ raises range
    sqrt_int(-1) ⟶ raises type
    [pow_mod(-2, 3, 5), pow_mod(2, 10, -1000), pow_mod(5, 0, 1), pow_mod(3, ipow(2, 127) - 2, ipow(2, 127) - 1)] ⟶ [2, 24, 0, 1]
    pow_mod(2, 2, 0) ⟶ raises type
    pow_mod(2, -1, 5) ⟶ raises type
    pow_mod(2, shl(1, 40000), shl(1, 40000)) ⟶ raises range
  `;

  test("divisions and roots meet their definitions", () => {
    const size = (n: bigint) => (n < 0n ? -n : n);
    const property = fc.property(anyBigInt, anyBigInt, (a, b) => {
      const root = BigInt(builtins.sqrt_int(asInt(size(a))));
      expect(root * root <= size(a) && size(a) < (root + 1n) ** 2n).toBe(true);
      if (b === 0n) return;
      const modulo = ((a % b) + b) % b;
      expect(builtins.idiv(asInt(a), asInt(b))).toBe(asInt(a / b));
      expect(builtins.divmod(asInt(a), asInt(b))).toEqual([asInt((a - modulo) / b), asInt(modulo)]);
      const nearest = (2n * size(a) + size(b)) / (2n * size(b));
      expect(builtins.div_round(asInt(a), asInt(b))).toBe(asInt(a < 0n === b < 0n ? nearest : -nearest));
    });
    fc.assert(property, SEEDED);
  });
});

describe("bits", () => {
  table`
    [band(12, 10), bor(12, 10), bxor(12, 10), bnot(0), shl(-3, 64), shr(-5, 1)] ⟶ [8, 14, 6, -1, -55340232221128654848, -3]
    [bit_next(40, 4), bit_next(40, 6), bit_next(-8, 100), bit_len(0), bit_len(-256)] ⟶ [5, -1, 100, 0, 9]
    let far = ipow(2, 60)  list(shl(0, far), shr(-far, far), bit_test(-1, far), bit_clr(5, far)) ⟶ [0, -1, 1, 5]
    shl(1, -1) ⟶ raises type
    bit_test(1, -1) ⟶ raises type
    band(1.0, 1) ⟶ raises type
    shl(1, 16777216) ⟶ raises range
    bit_set(0, 99999999999) ⟶ raises range
    shr(1, ipow(2, 64)) ⟶ raises range
  `;

  test("agree with BigInt", () => {
    const property = fc.property(anyBigInt, anyBigInt, fc.bigInt(0n, 80n), (a, b, n) => {
      const bit = 1n << n;
      const byInt = { band: a & b, bor: a | b, bxor: a ^ b };
      const byCount = { shl: a << n, shr: a >> n, bit_test: (a >> n) & 1n, bit_set: a | bit, bit_clr: a & ~bit };
      for (const [name, value] of Object.entries(byInt)) expect(builtins[name](asInt(a), asInt(b))).toBe(asInt(value));
      for (const [name, value] of Object.entries(byCount))
        expect(builtins[name](asInt(a), Number(n))).toBe(asInt(value));
      expect(builtins.bnot(asInt(a))).toBe(asInt(~a));
      expect(builtins.bit_len(asInt(a))).toBe(a.toString(2).replace(/^-|^0$/, "").length);
    });
    fc.assert(property, SEEDED);
  });
});

describe("Floats", () => {
  table`
    [min(1, 2), max(1, 2.0), min(1, 2.0), max(1, 9007199254740993), max(1, 0.0 / 0)] ⟶ [1, 2.0, 1.0, 9007199254740993, NaN]
    [clamp(5, 1, 3), clamp(0, 1, 3), clamp(2, 1, 3.0)] ⟶ [3, 1, 2.0]
    clamp(1, 3, 2) ⟶ raises type
    [pow(2, 10), pow(1, 0.0 / 0), sqrt(4), sqrt(-4), exp(0), log(0), ln(exp(1)), log10(1000)] ⟶ [1024.0, 1.0, 2.0, NaN, 1.0, -inf, 1.0, 3.0]
    [sin(pi() / 2), cos(pi()), round(tan(pi() / 4), 9), atan(1) * 4, atan2(0, -1)] ⟶ [1.0, -1.0, 1.0, 3.141592653589793, 3.141592653589793]
    [asin(1) * 2, acos(1)] ⟶ [3.141592653589793, 0.0]
    asin(1.5) ⟶ raises range
    acos(-2) ⟶ raises range
  `;
});

describe("random numbers", () => {
  tableWith({ host: { random: () => 0.75 } })`
    [random(), random(8), random(-8, 0), random(5, 5), random(-1)] ⟶ [0.75, 6, -2, 5, 0]
    random(1.5) ⟶ raises type
  `;
  table`
    let top = ipow(10, 30)  let draws = map(range(0, 200), i => random(top))  max(draws) < top && max(draws) > top / 2 ⟶ true
  `;
});

describe("statistics", () => {
  table`
    [sum([9007199254740991, 2]), sum(1, 2.5), sum([]), product([]), product(range(1, 22)), product(2, 0.5)] ⟶ [9007199254740993, 3.5, 0, 1, 51090942171709440000, 1.0]
    product(range(1, 1000000)) ⟶ raises range
    sum([1, "2"]) ⟶ raises type
    [avg([2, 4]), avg(1, 2), avg([]), min([3, 1]), max([3, 1.0]), min([]), max(1, 5, 2)] ⟶ [3, 1.5, null, 1, 3.0, null, 5]
    [median([3, 1, 2]), median(1, 2, 4, 9), median([1, 2]), median([1, 2, 3.0])] ⟶ [2, 3, 1.5, 2.0]
    median([]) ⟶ raises empty
    let xs = [2, 4, 4, 4, 5, 5, 7, 9]  list(pvariance(xs), pstdev(xs), stddev(xs), variance(1, 3, 5), stdev(1, 3, 5)) ⟶ [4.0, 2.0, 2.0, 4.0, 2.0]
    pvariance([]) ⟶ raises empty
    stdev([1]) ⟶ raises empty
    [quantile([30, 10, 20], 0.25), quantile([1, 2], -1), quantile([1, 2], 7)] ⟶ [15.0, 1.0, 2.0]
    quantile([], 0.5) ⟶ raises type
  `;
});

describe("matrices", () => {
  table`
    matrix("1 2; 3,4;") ⟶ [[1.0, 2.0], [3.0, 4.0]]
    matrix("1 2; 3") ⟶ raises type
    matrix("1 x") ⟶ raises type
    matrix("") ⟶ raises type
    [mat(2, 1, [1, 2]), reshape([[1], [2]], 1, 2), reshape([1, 2], 2, 1)] ⟶ [[[1.0], [2.0]], [[1.0, 2.0]], [[1.0], [2.0]]]
    mat(2, 2, [1]) ⟶ raises type
    [rows([1, 2]), cols([1, 2]), zeros(1, 2), ones(2, 1)] ⟶ [[[1.0, 2.0]], [[1.0], [2.0]], [[0.0, 0.0]], [[1.0], [1.0]]]
    rows([1], [1, 2]) ⟶ raises type
    zeros(0, 2) ⟶ raises type
    [eye(2), identity(1), diag([2, 3])] ⟶ [[[1.0, 0.0], [0.0, 1.0]], [[1.0]], [[2.0, 0.0], [0.0, 3.0]]]
    [shape([[1, 2]]), shape([1, 2, 3]), transpose([[1, 2]]), flatten_mat([[1], [2]])] ⟶ [[1, 2], [3], [[1.0], [2.0]], [1.0, 2.0]]
    shape([[1], []]) ⟶ raises type
    [matmul([[1, 2]], [[3], [4]]), scale([[1, 2]], 2)] ⟶ [[[11.0]], [[2.0, 4.0]]]
    [det([[0, 1], [1, 0]]), det([[1, 2], [2, 4]]), det([[0, 2, 0], [0, 0, 3], [4, 0, 0]]), diag_sum([[1, 2], [3, 4]])] ⟶ [-1.0, 0.0, 24.0, 5.0]
    det([[1, 2]]) ⟶ raises type
    zeros(10000, 1001) ⟶ raises range
    eye(99999999) ⟶ raises range
    let row = range(0, 1001)  let m = map(row, i => row)  matmul(m, m) ⟶ raises range
    let row = range(0, 1500)  det(map(row, i => row)) ⟶ raises range
    let row = range(0, 100000)  transpose(map(row, i => row)) ⟶ raises range
  `;
});
