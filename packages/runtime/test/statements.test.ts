import { describe, expect, test } from "vitest";
import { evaluate, open } from "./support";
import { table, tableWith, typedTable } from "./table";

describe("string holes", () => {
  table`
    let w = 8  "td { width: {w}px; }" ⟶ td { width: 8px; }
    "p { margin: 0 } x{2,4} {} {7}" ⟶ p { margin: 0 } x{2,4} {} {7}
    let w = 8  "{\"box\": {\"w\": {w}}}" ⟶ {"box": {"w": 8}}
    let w = 8  "{{w}} is { w * 2 }" ⟶ {w} is 16
    let w = 8  "{if w > 5 { \"wide\" } else { \"slim\" }}" ⟶ wide
    "a }} b" ⟶ a }} b
    "{{ }} {" ⟶ { } {
    let n = 1  "{n = 1}" ⟶ {n = 1}
    let s = "{{n}}"  let n = 1  "{s}" ⟶ {n}
    let m = map("k", 2)  """{m["k"]} {"in {m.k}"}""" ⟶ 2 in 2
    "{1.0} {()} {[1, \"a\"]}" ⟶ 1.0 null [1, "a"]
    "\d \u{1F600}\t|" ⟶ \d 😀	|
    "{1 / 0}" ⟶ raises division_by_zero
  `;

  test("a long string loses the indentation that its lines share", async () => {
    expect(await evaluate('"""\n      a\n        b \\n\n\n      c\n   """')).toBe("a\n  b \\n\n\nc");
  });
});

describe("literals", () => {
  table`
    [0xff, 0b101, 1_000, 007, 1e3, 2.5E-1] ⟶ [255, 5, 1000, 7, 1000.0, 0.25]
    [1.5s, 4.35s, 2min, 1h, 1d, 1year, 5ms] ⟶ [1500, 4350, 120000, 3600000, 86400000, 31557600000, 5]
    [12%, 10%3, 2.abs(), -2.abs(), -0.0, 0 - 0.0] ⟶ [12.0, 1, 2, -2, -0.0, 0.0]
    123456789012345678901234567890 ⟶ 123456789012345678901234567890
    /* a /* nested */ comment */ 1 ⟶ 1
  `;
});

describe("precedence", () => {
  table`
    [!true == false, 1 + 2 * 3, -2 * -3, 7 - 2 - 1] ⟶ [true, 7, 6, 4]
    let x = ()  return [x ?? 0 > 3, x ?? 0 + 1, 5 ?? 1 / 0] ⟶ [false, 1, 5]
    [1, 2, 3] |> len() > 2 ⟶ true
    1 + 2 |> to_string ⟶ 3
    [false && 1 / 0 == 1, true || 1 / 0 == 1, () || (), !()] ⟶ [false, true, false, true]
    [1] |> 3 ⟶ raises type
    1 && true ⟶ raises type
  `;
});

describe("variables", () => {
  table`
    let x = 1  if true { let x = x + 1  x = x + 1 }  x ⟶ 1
    let x = 1  if true { x = 2 }  x ⟶ 2
    if true { fresh = 5 }  fresh ⟶ 5
    if false { fresh = 5 }  fresh ⟶ raises undefined_variable: undefined variable: fresh
    try { nobody }.kind ⟶ undefined_variable
    let x = 1  x = x + 0.5  x = "now {x}"  x ⟶ now 1.5
    let x = 1  return [x, if true { x = 2  x } else { 0 }, x] ⟶ [1, 2, 2]
    let x = 1  x += if true { x = 10  1 } else { 0 }  x ⟶ 2
    let x = 9007199254740990  for i in range(0, 3) { x += 1 }  x ⟶ 9007199254740993
    let state = 1  let emit = 2  let ensure = 3  ensure += 1  state + emit + ensure ⟶ 7
    let len = 3  len([1]) + len ⟶ 4
    let len = x => 9  len([1]) ⟶ 9
    let f = 1  f(2) ⟶ raises undefined_function: undefined function: f
  `;
});

describe("assignment into a value", () => {
  typedTable`
    let m = map("a", [map("b", 1)])  m.a[0].b += 1  m.c = 3  m ⟶ {"a": [{"b": 2}], "c": 3}
    let xs = [1, 2]  xs[-1] = 5  xs ⟶ [1, 5]
    let m = map()  m[1] = "a"  m["1"] = "b"  m ⟶ {"1": "b"}
    let m = map()  m["__proto__"] = 1  m.constructor = 2  return [m, m.toString] ⟶ [{"__proto__": 1, "constructor": 2}, null]
    let xs = [1]  xs[1] = 5 ⟶ raises index: list index 1 out of bounds (length 1)
    let m = map()  m.n += 1 ⟶ raises type
    let m = map()  m.a.b = 1 ⟶ raises type
    let s = "abc"  s[0] = "x" ⟶ raises type
    let n = 1.5  n[0] = 1 ⟶ raises type
    let p = Point { x: 1, y: 2 }  p.x = 5  p ⟶ Point { x: 5.0, y: 2.0 }
    let p = Point { x: 1, y: 2 }  p.z = 5 ⟶ raises type
    let p = Point { x: 1, y: 2 }  try { p.x = "no" }  p.x ⟶ 1.0
    let xs = [1]  xs = list(xs, 2)  xs = append(xs, 3, 4)  return [xs, list(xs, 5)] ⟶ [[1, 2, 3, 4], [[1, 2, 3, 4], 5]]
    let n = 1  n = list(n, 2)  n ⟶ [1, 2]
    let xs = [1]  let ys = xs.push(2)  return [xs, ys] ⟶ [[1], [1, 2]]
    let m = map("a", 1, "b", 2)  m = without(m, "a")  m = without(m, "z")  m.a = 3  return [m, m.a] ⟶ [{"b": 2, "a": 3}, 3]
    let xs = [1]  xs[0] = 2  xs = with(xs, -1, 3) ⟶ raises index
  `;
});

describe("loops", () => {
  table`
    let out = []  for e in map("a", 1) { out = push(out, e) }  out ⟶ [{"key": "a", "value": 1}]
    let out = []  for line in "a\n\nb\n" { out = push(out, line) }  out ⟶ ["a", "b"]
    for x in () { fail("never") } ⟶ null
    for x in 3 { x } ⟶ raises type
    let xs = [1, 2]  for x in xs { xs = push(xs, x) }  xs ⟶ [1, 2, 1, 2]
    let out = []  for i in range(5, 0, -2) { out = push(out, i)  i = 100 }  out ⟶ [5, 3, 1]
    for i in range(0, 100000000000) { if i == 3 { return i } } ⟶ 3
    for i in range(9007199254740990, 9007199254740994) { i } ⟶ 9007199254740993
    let n = 2  let runs = 0  for i in range(0, n) { n += 1  runs += 1 }  runs ⟶ 2
    for i in range(0, 2.0) { i } ⟶ raises type
    for i in range(0, 2, 0) { i } ⟶ raises range
    for i in [1, 2, 3] { if i == 3 { break }  i * 10 } ⟶ 20
    let n = 0  for i in [1, 2, 3] { let _ = match i { 2 -> { continue } _ -> 0 }  n += i }  n ⟶ 4
    let n = 0  while true { try { n += 1  if n == 3 { break } } }  n ⟶ 3
    let n = 0  try { for [loop_bound(2)] i in [1, 2, 3] { n += 1 } }.kind + "{n}" ⟶ loop_bound0
    for [loop_bound(2)] i in range(0, 4, 2) { i } ⟶ 2
    for [loop_bound(2)] i in range(0, 5, 2) { i } ⟶ raises loop_bound
    let n = 0  while [loop_bound(2)] n < 2 { n += 1 }  n ⟶ 2
    let n = 0  try { while [loop_bound(2)] true { n += 1 } }.kind + "{n}" ⟶ loop_bound2
  `;
});

describe("lambdas", () => {
  table`
    let n = 1  let f = x => x + n  n = 10  f(1) ⟶ 2
    let n = 1.5  let f = x => { n += x  n }  return [f(1), f(1), n] ⟶ [2.5, 2.5, 1.5]
    let add = a => b => a + b  let inc = add(1)  inc(2) ⟶ 3
    let f = x => { let y = x * 2  return y }  f(2) ⟶ 4
    let f = x => { if x { return 1 }  2 }  f(true) ⟶ raises type
    let f = [x => x][0]  try { f(1, 2) }.error ⟶ f() expected 1 argument, got 2
    let f = x => x  return [f, f == 1] ⟶ raises type
    let item = item => 1  item ⟶ <lambda(item)>
    let again = f => f(f)  again(again) ⟶ raises stack_overflow
  `;
});

describe("match", () => {
  typedTable`
    map([1, 1.0, 2.5, "1", ()], x => match x { 1 -> "one"  2..3 -> "few"  () -> "none"  _ -> "other" }) ⟶ ["one", "one", "few", "other", "none"]
    match -1 { 0 -> 5 -1 -> 6 } ⟶ 6
    match 0 { 0 -> 5 - 1  _ -> 6 } ⟶ 4
    match "/users/7" { "/users/" + id if id != "" -> id  _ -> "no" } ⟶ 7
    match map("a", 1, "b", ()) { {a: 2} -> "no"  {a, c} -> "no"  {a, b} -> [a, b] } ⟶ [1, null]
    match 5 { 1 || 2 -> "low" } ⟶ null
    match Fault(7, "hot") { Idle -> 0  Fault(code, _) -> code  Busy { .. } -> 1 } ⟶ 7
    match Busy { n: 2, job: "a" } { Mode::Idle || Fault(_, _) -> 0  Busy { job, n: 1..3 } -> job  _ -> 1 } ⟶ a
    match "Idle" { Idle -> 0  Fault(_, _) -> 1  Busy { .. } -> 2 } ⟶ raises type
    match Idle { 1 -> 0 } ⟶ raises type
    let x = 1  match 2 { x -> x }  x ⟶ 1
    map([Fault(1, "a"), Idle], m => try { match m { Fault(n, _) || Idle -> n  _ -> 0 } }.kind) ⟶ [null, "undefined_variable"]
    match 1 { n if n -> 1 } ⟶ raises type
  `;
});

describe("errors", () => {
  table`
    try { 1 } ⟶ {"value": 1, "error": null}
    try { fail("late", "by a day") } ⟶ {"value": null, "error": "late: by a day", "kind": "late", "detail": "by a day"}
    require false else Closed ⟶ raises Closed: require failed: Closed: constraint violated
    require false else "Closed" ⟶ raises Closed: require failed: Closed: constraint violated
    require false else Closed "since {1 + 1}" ⟶ raises Closed: Closed: since 2
    require false else "not today" ⟶ raises require: require failed: not today
    require true else Closed "{1 / 0}" ⟶ null
    ensure 1 > 2 ⟶ raises ensure: ensure postcondition failed
    try { 2 }? + 1 ⟶ 3
    try { fail("late", "by a day") }? ⟶ raises late: by a day
    map("error", "bad")? ⟶ raises error: bad
    [map("a", 1)?, 3?] ⟶ [{"a": 1}, 3]
    fail(try { fail("late", "x") }) ⟶ raises late: late: x
    let n = 0  try { n = 1  fail("x") }  n ⟶ 1
    try { return 5 }  6 ⟶ 5
  `;
});

describe("calls", () => {
  tableWith({
    sections: `
      face { signal wrong() -> Int  signal whole() -> Int }
      on wrong() { return "x" }
      on whole() { return 2.0 }
      on half(x: Float) { return x / 2 }
      on sort(xs: List) { return "own" }
      on get(x: Any, y: Any) { return "handler" }
      on options(a: Int, extra: Map) { return extra }
      on down(n: Int) { if n == 0 { return 0 }  return 1 + down(n - 1) }
      on match(a: Int, b: Int) { return a + b }`,
    declarations: `cell Other { on sorted(xs: List) { return sort(xs) }  on _secret() { return 7 } }`,
  })`
    [half(3), 3.half(), 3 |> half] ⟶ [1.5, 1.5, 1.5]
    half("a") ⟶ raises type: half(): parameter 'x' expects Float, got String a
    [sort([2, 1]), sort([1, 2], "desc"), [2, 1].sort(), sorted([2, 1])] ⟶ ["own", [2, 1], [1, 2], [1, 2]]
    [[5].get(0), [5].get(-1), map("a", 1).get("a"), 1.get(2), map().has(1), "é😀".length()] ⟶ [5, null, 1, "handler", false, 2]
    [1].has(0) ⟶ raises type
    options(1) ⟶ {}
    [Other._secret(), delegate("Other", "_" + "secret"), match(1, 2)] ⟶ [7, 7, 3]
    delegate("Other", "no" + "such") ⟶ raises no_handler: no handler found for signal 'nosuch' in cell 'Other'
    delegate("App", "ha" + "lf") ⟶ raises type: half() expected 1 argument, got 0
    wrong() ⟶ raises type: wrong(): the face declares -> Int…
    whole() ⟶ 2.0
    down(509) ⟶ 509
    try { down(510) } ⟶ raises stack_overflow: stack overflow (recursion depth exceeded)
  `;
});

describe("[native] handlers", () => {
  tableWith({ native: true, sections: "on deep(n: Int) [native] { if n == 0 { return 0 }  return 1 + deep(n - 1) }" })`
    deep(3000) ⟶ 3000
    deep(1000000) ⟶ raises stack_overflow
    let n = 8  n = n / 2  n ⟶ 4
    let n = 7  n = n / 2  n ⟶ raises type
    let x = 7.0  x = x / 2  x ⟶ 3.5
    let x = 7 / 2  x ⟶ 3.5
  `;
});

test("an error says where it was raised", async () => {
  const app = await open(
    "cell App {\n  on outer() { return inner(0) }\n  on inner(n: Int) {\n    return 1 + 7 % n\n  }\n}",
  );
  await expect(app.call("outer")).rejects.toMatchObject({ location: { file: "app.cell", line: 4, column: 16 } });
});

test("no text of a program is read as JavaScript", async () => {
  const hostile = ['"); throw 1; ("', "`$" + "{{1}}`", "*/ \\\\", "\\u{2028}"].map(
    (text) => `"${text.replaceAll('"', '\\"')}"`,
  );
  const source = `let arguments = [${hostile}]  let eval = 1  let depth = 2  let scratch = 3  let k0 = 4  let v0 = Function { prototype: 5 }
    [map(arguments, text => len(text)), eval + depth + scratch + k0 + v0.prototype]`;
  expect(await evaluate(source)).toBe("[[15, 6, 4, 1], 15]");
});

test("code nested as deeply as the check allows still runs", async () => {
  const loops = Array.from({ length: 190 }, (_, depth) => `for i${depth} in [1] { if true {`).join(" ");
  expect(await evaluate(`${loops} return 1 ${"}}".repeat(190)}`)).toBe("1");
  expect(await evaluate(Array(390).fill("1").join(" + "))).toBe("390");
  const arms = Array.from({ length: 5000 }, (_, n) => `${n} -> "${n}!"`).join("\n");
  expect(await evaluate(`match 4999 { ${arms} }`)).toBe("4999!");
  expect(await evaluate(`let x = 1  sum(${Array(70_000).fill("x").join(", ")})`)).toBe("70000");
});
