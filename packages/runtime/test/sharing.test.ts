/** Every value behaves as a copy, although the engine changes Lists and Maps in place where nobody can tell. */
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { evaluate } from "./support";
import { tableWith } from "./table";

const HELPERS = `
  on same(v: Any) { return v }
  on size_of(v: Any) { return len(v) }
  on head(v: Any) { return v[0] }
  on changed(v: Any) { v[0] = "callee"  return v }
  on relayed(v: Any) { return head(v) }
  on closure(v: Any) { return _ => v }
  on ints(v: List<Int>) { return len(v) }
  on grid(v: List<List<Int>>) { return len(v) }
  on groups(v: Map<String, List<Int>>) { return len(v) }`;

describe("no alias is ever seen", () => {
  tableWith({ sections: HELPERS })`
    let a = [1]  a = push(a, 2)  let b = a  a = push(a, 3)  b[0] = 9  return [a, b] ⟶ [[1, 2, 3], [9, 2]]
    let a = [1]  a[0] = 2  a[0] = a  a[0][0] = 3  a ⟶ [[3]]
    let a = [1]  a[0] = 2  a = push(a, a)  a ⟶ [2, [2]]
    let g = [[0], [0]]  g[0][0] = 1  let row = g[0]  g[0][0] = 2  return [g, row] ⟶ [[[2], [0]], [1]]
    let g = [[[0]]]  g[0][0][0] = 1  let row = g[0]  g[0][0][0] = 2  g[0][0][0] = 3  row ⟶ [[1]]
    let g = [[0]]  g[0][0] = 1  let row = relayed(g)  g[0][0] = 2  row ⟶ [1]
    let g = [[0]]  g[0][0] = 1  let row = (g ?? [])[0]  g[0][0] = 2  row ⟶ [1]
    let g = [[[0]]]  g[0][0][0] = 1  let row = same((g[0] ?? []).get(0))  g[0][0][0] = 2  row ⟶ [1]
    let a = [1]  a[0] = 2  a += if true { a[0] = 50  1 } else { 0 }  a ⟶ [3]
    let g = [[[0]], [[0]]]  g[0][0][0] = 1  let i = 0  g[i + 1] = push(g[i + 0], 5)  g[0][0][0] = 2  g[1] ⟶ [[1], 5]
    let m = map("k", [0])  m.k[0] = 1  let all = m.values  m.k[0] = 2  all ⟶ [[1]]
    let a = [1]  a[0] = 2  let f = closure(a)  a[0] = 3  f(0) ⟶ [2]
    let a = [1]  a[0] = 2  return [a, if true { a[0] = 3  0 } else { 0 }, a] ⟶ [[2], 0, [3]]
    let a = [1]  a = concat(a, [2])  let b = a  a = concat(a, [3])  a = concat(a, a)  return [a, b] ⟶ [[1, 2, 3, 1, 2, 3], [1, 2]]
    let a = map("k", 1)  let b = a  a = merge(a, 0)  a = merge(a, map("j", 2))  a = merge(a, map("k", 3))  return [a, b] ⟶ [{"k": 3, "j": 2}, {"k": 1}]
    let a = range(0, 6)  for to in [9, -1, 4, -3, -9] { let b = slice(a, 0, to)  a = slice(a, 0, to)  ensure a == b }  a ⟶ []
    let out = []  for i in [1, 2] { let a = [0]  a[0] = a[0] + i  out = push(out, a) }  out ⟶ [[1], [2]]
  `;
});

describe("a type check that passed is not trusted after a change", () => {
  tableWith({ sections: HELPERS })`
    let a = range(0, 50)  a[0] = 1  ints(a)  a[0] = "x"  ints(a) ⟶ raises type
    let a = range(0, 50)  a[0] = 1  ints(a)  a = push(a, 1.5)  ints(a) ⟶ raises type
    let a = range(0, 50)  a[0] = 1  ints(a)  a = concat(a, [1, "x"])  ints(a) ⟶ raises type
    let m = map()  m.a = [1]  groups(m)  m = merge(m, map("b", 1))  groups(m) ⟶ raises type
    let g = [[1]]  g[0][0] = 2  grid(g)  g[0][0] = ()  grid(g) ⟶ raises type
    let g = [range(0, 50)]  g[0][0] = 2  ints(g[0])  g[0][0] = "x"  ints(g[0]) ⟶ raises type
    let m = map()  m.a = [1]  groups(m)  m.b = with(m.b ?? map(), "k", 1)  groups(m) ⟶ raises type
    let a = range(0, 50)  a[0] = 1  any([1], _ => ints(a) > 0)  a[0] = "x"  ints(a) ⟶ raises type
  `;
});

// If any of these copied on each step it would take hours, not a moment.
describe("loops that build a value are linear", () => {
  const N = 400_000;
  tableWith({ sections: HELPERS })`
    let xs = []  for i in range(0, ${N}) { xs = push(xs, i)  let last = xs[-1] + nth(xs, 0) + len(xs) }  len(xs) ⟶ ${N}
    let xs = []  for i in range(0, ${N}) { xs = xs |> push(size_of(xs) + ints(xs)) }  len(xs) ⟶ ${N}
    let xs = [0]  for i in range(1, ${N}) { xs = list(xs, relayed(xs)) }  len(xs) ⟶ ${N}
    let m = map()  for i in range(0, ${N}) { m[i] = size_of(m) }  len(m) ⟶ ${N}
    let m = map()  for i in range(0, ${N}) { m = m |> with("a", i) |> with(i, m.has(i)) }  len(m) - 1 ⟶ ${N}
    let m = map()  for i in range(0, ${N}) { m[i] = 1 }  for i in range(0, ${N}) { m = without(m, i) }  m ⟶ {}
    let m = map()  for i in range(0, ${N}) { if all([i], k => m[k] == ()) { m[i] = 1 } }  len(m) ⟶ ${N}
    let m = map()  for i in range(0, ${N}) { let k = i % 2  m[k] = push(m[k] ?? [], i)  groups(m) }  2 * len(m[0]) ⟶ ${N}
    let m = map()  for i in range(0, ${N}) { m["{abs(i % 2)}"] = push(m.get("{abs(i % 2)}") ?? [], i) }  2 * len(m[0]) ⟶ ${N}
    let g = [range(0, ${N})]  for i in range(1, ${N}) { g[0][i] = g[0][i - 1] + 1 }  g[0][-1] + 1 ⟶ ${N}
    let m = map()  for i in range(0, ${N}) { m = merge(m, map(i, [i]))  groups(m) }  len(m) ⟶ ${N}
    let xs = []  while ints(xs) < ${N} { xs = concat(xs, [1, 2]) }  len(xs) ⟶ ${N}
    let xs = range(0, ${N})  let n = 0  while len(xs) > 0 { n += 1  xs = slice(xs, 0, -1) }  n ⟶ ${N}
    let s = ""  while len(s) < ${N} { s += "😀" }  s.len ⟶ ${N}
    let s = ""  while s.length() < ${N} { s = concat("(", s) + ")" }  len(s) ⟶ ${N}
    let s = ""  while s.len < ${N} { s = "{s}{1}," }  len(s) ⟶ ${N}
    let s = pad_left("", ${N}, "é😀")  let n = 0  for i in range(0, len(s)) { if s[i] != "" { n += 1 } }  n ⟶ ${N}
  `;
});

test("the length kept for a growing String is the length that counting gives", async () => {
  const step = fc.constantFrom(
    ...[
      's += "😀"',
      's = "é" + s',
      "s = s + t",
      "t = t + s",
      's = "{t}{s}{[s]}"',
      "s = concat(s, 1.5)",
      "t = s",
      's = "ab"',
    ],
    ...["s = [s]", "s = list(s, 1)", 's += if true { s = "xyz"  len(s)  "!" } else { "" }', "s = substring(s, 1, 4)"],
  );
  const property = fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 10 }), async (steps) => {
    const checks = "wrong = wrong || len(s) != len(same(s)) || t.len != len(same(t))";
    const body = `let s = "a😀"  let t = "b"  let wrong = false  s += ""  t += ""
      ${steps.map((each) => `try { ${each} }  ${checks}`).join("\n")}
      wrong`;
    expect(await evaluate(body, { sections: HELPERS })).toBe("false");
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

/** `$a` marks a read of a variable. */
const generated = fc.letrec<{ value: string; statement: string }>((tie) => {
  const name = fc.constantFrom("a", "b", "c");
  const key = fc.constantFrom("0", "1", "-1", '"k"');
  const fill = (...templates: string[]) =>
    fc
      .tuple(fc.constantFrom(...templates), name, key, key, tie("value"), tie("value"))
      .map(([template, x, i, j, v, w]) =>
        template.replace(/\b[XIJVW]\b/g, (hole) => ({ X: x, I: i, J: j, V: v, W: w })[hole] as string),
      );
  const leaf = fc.constantFrom(
    "1",
    "2.5",
    "$a",
    "$b",
    "$c",
    "$a[0]",
    "$b[0]",
    "$c.k",
    "$a[0][0]",
    "[[0, [1]], [2]]",
    "$n",
    "($a ?? 0)[0]",
    "($b[0] ?? 0)[0]",
  );
  return {
    value: fc.oneof(
      { maxDepth: 2, withCrossShrink: true },
      leaf,
      fill(
        ...[
          "[V, W]",
          'map("k", V, 0, W)',
          "same(V)",
          "head(V)",
          "relayed(V)",
          "changed(V)",
          "size_of(V)",
          "grid(V)",
          "V[I]",
        ],
        ...[
          "nth(V, 0)",
          "V.get(I)",
          "slice(V, 0, 2)",
          "values(V)",
          "V.values",
          "V.first",
          "reverse(V)",
          "(V ?? W)",
          "(V + W)",
        ],
        ...[
          "map([0], _ => V)",
          "filter(V, _ => true)",
          "find(V, _ => true)",
          "reduce([0], V, p => p.acc)",
          "merge(V, 1)",
        ],
        ...[
          "if true { X[I] = V\n W } else { 0 }",
          "match V { z -> z }",
          "try { V }.value",
          "push(V, W)",
          "($n * 2)",
          "($n / 2)",
        ],
      ),
    ),
    statement: fill(
      ...[
        "X = V",
        "X[I] = V",
        "X[I][J] = V",
        "X[0][0][I] = V",
        "X[I] += V",
        "X += V",
        "X = push($X, V)",
        "X = with($X, I, V)",
      ],
      ...["X = without($X, I)", "X[I] = push($X[I] ?? [], V)", "X.k = with($X.k, I, V)", "X[0][1] = push($X[0][1], V)"],
      ...["X = push(push($X, V), W)", 'X = with(with($X, "k", V), I, W)', "X[I] = push(push($X[I], V), W)"],
      ...["X = concat($X, V)", "X = merge($X, V)", "X = slice($X, 0, I)"],
      ...["for z in V { X[I] = z }", "for z in $X { X[0][I] = V  seen = push($seen, z) }", "seen = push($seen, V)"],
      ...[
        "f = _ => V",
        "seen = push($seen, f(0))",
        "f = closure(V)",
        "n = $n + 1",
        "n = $n * 1.5",
        "n = size_of(V) / 2",
      ],
    ),
  };
});

test("random programs give what they give when every read is an opaque copy", async () => {
  let statementsThatRan = 0;
  const property = fc.asyncProperty(
    fc.array(generated.statement, { minLength: 8, maxLength: 25 }),
    async (statements) => {
      const body = `let a = [[[0], [1]], [2]]  let b = [[[3], [4]], [5]]  let c = map("k", map("k", [6], 0, [7]), 0, [[8], [9]])
      let n = 3  let seen = []  let f = _ => 0  let kinds = []
      ${statements.map((statement) => `kinds = push($kinds, try { ${statement} }.kind)`).join("\n")}
      [a, b, c, n, seen, f(0), kinds]`;
      const optimised = await evaluate(body.replaceAll("$", ""), { sections: HELPERS });
      const copying = await evaluate(body.replace(/\$(\w+)/g, "same($1)"), { sections: HELPERS });
      expect(optimised).toBe(copying);
      statementsThatRan += optimised.slice(optimised.lastIndexOf("[")).split("null").length - 1;
    },
  );
  const numRuns = Number(process.env.SOMA_FUZZ_RUNS ?? 150);
  await fc.assert(property, { seed: Number(process.env.SOMA_FUZZ_SEED ?? 1), numRuns });
  expect(statementsThatRan).toBeGreaterThan(4 * numRuns);
}, 3_600_000);
