import { describe, expect, test } from "vitest";
import { verdictsOn, verifyText } from "./support";

const MEMORY = `memory {
  counts: Map<String, Int> [persistent]
  scores: Map<String, Int> [persistent]
  rates: Map<String, Float> [persistent]
  rows: List<Int> [persistent]
  seats: Map<String, Int> [persistent]
  invariant counts >= 0
  invariant scores <= 100
  invariant rates >= 0.0
  invariant rows.size <= 3
  invariant seats.size <= 3
}`;

const app = (body: string, more = "", memory = MEMORY, marks = "") =>
  `cell App {\n${memory}\non run(k: String, j: String, n: Int, m: Int, f: Float, x: Any) ${marks} {\n${body}\n}\n${more}\n}`;
const verdicts = (...parts: Parameters<typeof app>) => verdictsOn("invariant", app(...parts), "run");
const under = (slot: string, invariant: string, body: string, more = "") =>
  verdicts(body, more, `memory { s: ${slot}\n t: Map<String, Int> [persistent]\n invariant ${invariant} }`);

describe("a write is proven by", () => {
  test.each([
    ["a literal", "counts.set(k, 3)"],
    ["a Float literal", "rates.set(k, 0.5)"],
    ["an Int that becomes a Float", "rates.set(k, abs(n))"],
    ["clamp", "scores.set(k, clamp(n, 0, 100))"],
    ["clamp with an unknown upper limit", "counts.set(k, n |> clamp(0, m))"],
    ["min, max, abs and len", "counts.set(k, max(n, 0) + abs(m) * len(j) + min(1, 2, 3))"],
    ["remainders and quotients", "counts.set(k, mod(n, 7) + idiv(abs(m), 2) + n * n)"],
    ["the slot's own invariant", "counts.set(k, (counts.get(k) ?? 0) + 1)"],
    ["the slot's own invariant, with +=", "counts[k] += 1"],
    ["another slot's invariant", "scores.set(k, 100 - (counts.get(j) ?? 0))"],
    ["a require", "require n >= 0 else negative\ncounts.set(k, n)"],
    ["an early return", "if n < 0 { return 0 }\ncounts.set(k, n)"],
    ["a fail", 'if n < 0 || m < 0 { fail("negative") }\ncounts.set(k, n + m)'],
    ["the branch that it is in", "if n > 100 { return 0 } else { scores.set(k, n) }"],
    ["a require in each branch", "if m > 0 { require n > 5 else a } else { require n == 0 else b }\ncounts.set(k, n)"],
    ["a correction in a branch", "if n < 0 { n = 0 }\ncounts.set(k, n)"],
    ["a condition with a name", "let fits = !(n > 100)\nrequire fits else big\nscores.set(k, n)"],
    ["a require on the same expression", "require n - m >= 0 else short\ncounts.set(k, n - m)"],
    ["a require after the sum was taken", "let next = n + 1\nrequire n < 100 else big\nscores.set(k, next)"],
    ["a require on an entry", "require (scores.get(k) ?? 0) < 100 else big\nscores.set(k, (scores.get(k) ?? 0) + 1)"],
    ["a require on a value that the slot's type makes an Int", "require x.n > -1 else low\ncounts.set(k, x.n)"],
    ["a require that rules out NaN", "require f >= 0.0 else low\nrates.set(k, f)"],
    ["a match", "match n { 0..100 -> scores.set(k, n) _ -> 0 }"],
    ["the range of a loop", "for i in range(0, 101) { scores.set(k, i) }"],
    ["what a loop keeps true", "let total = 0\nfor v in counts.values { total += v }\ncounts.set(k, total)"],
    [
      "a countdown that stops at the floor",
      "let left = counts.get(k) ?? 0\nfor i in range(0, n) { require left > 0 else out\nleft -= 1 }\ncounts.set(k, left)",
    ],
    ["a count that stops at the ceiling", "let at = clamp(n, 0, 100)\nwhile at < 100 { at += 1 }\nscores.set(k, at)"],
    ["what a lambda captured", "require n > 0 else low\nlet _ = [k, j] |> map(key => counts.set(key, n))"],
    ["a require in the same try", "let _ = try { require n > 0 else low\ncounts.set(k, n) }"],
    ["a size check on a List", "require len(rows) < 3 else full\nrows.push(n)"],
    ["a size check on a Map", "if seats.size >= 3 { return 0 }\nseats.set(k, n)"],
    ["a size check in the loop", "for i in range(0, n) { require rows.len + 1 <= 3 else full\nrows.push(i) }"],
    ["the key being there already", "require seats.has(k) else unknown\nseats.set(k, n)"],
    ["being a deletion under an upper bound", "seats.delete(k)"],
  ])("%s", async (_, body) => expect(await verdicts(body)).toBe("proven"));

  test("room for two, or an entry that was removed", async () => {
    expect(await verdicts("require len(rows) < 2 else full\nrows.push(1)\nrows.push(2)")).toBe("proven proven");
    expect(await verdicts("if len(rows) >= 3 { rows.delete(0) }\nrows.push(1)")).toBe("proven proven");
  });

  test("a size check before a helper that writes elsewhere", async () => {
    const helper = "on _note() { counts.set(1, 1) }";
    expect(await verdicts("require len(rows) < 3 else full\n_note()\nrows.push(n)", helper)).toBe("proven");
  });

  test.each([
    ["Map<String, String>", 'contains(["on", "off"], s)', 's.set(k, if n > 0 { "on" } else { "off" })'],
    ["Map<String, String>", "len(s) > 0", 's.set(k, "ticket {n}")'],
    ["Map<String, List<Float>>", "len(s) > 0", "s.set(k, [1])"],
    ["Map<String, Int>", "s != 0", "require n != 0 else zero\ns.set(k, n)"],
    ["Map<String, Int>", "s % 5 == 0", "s.set(k, 15)"],
    ["Map<String, Int>", "s > (s.get(key) ?? 0)", "require n > (s.get(k) ?? 0) else old\ns.set(k, n)"],
    ["List<Int> [immutable]", "s > 0", "s.push(1)"],
    ["Map<String, Int> [immutable]", "s > 0", "require !s.has(k) else taken\ns.set(k, 1)"],
  ])("what is known of %s under %s", async (...args) => expect(await under(...args)).toBe("proven"));
});

describe("a write is not proven by", () => {
  test.each([
    ["nothing", "counts.set(k, n)"],
    ["a require in one branch only", "if m > 0 { require n >= 0 else low }\ncounts.set(k, n)"],
    ["a require after it", "counts.set(k, n)\nrequire n >= 0 else low"],
    ["a require inside a try that swallows it", "let _ = try { require n >= 0 else low }\ncounts.set(k, n)"],
    ["a require in a loop that may not run", "for i in rows { require n >= 0 else low }\ncounts.set(k, n)"],
    ["a require in a lambda", "let g = y => { require n >= 0 else low }\ncounts.set(k, n)"],
    ["a require on a variable reassigned since", "require n >= 0 else low\nn = n - 1\ncounts.set(k, n)"],
    ["a require on a variable shadowed since", "require n >= 0 else low\nlet n = m\ncounts.set(k, n)"],
    [
      "a require on a variable that a try reassigns",
      "require n > 0 else low\nlet _ = try { n = m\nrequire n > 0 else low }\ncounts.set(k, n)",
    ],
    [
      "a require on a variable that a later round reassigns",
      "require n > 0 else low\nfor i in rows { counts.set(k, n)\nn -= 1 }",
    ],
    [
      "a value that takes many rounds to arrive",
      `${[..."abcdeghilopq"].map((v) => `let ${v} = 0`).join("\n")}\nwhile [loop_bound(99)] m > 0 { a = b b = c c = d d = e e = g g = h h = i i = l l = o o = p p = q q = -1 }\ncounts.set(k, a)`,
    ],
    ["one side of an ||", "require n >= 0 || m >= 0 else low\ncounts.set(k, n)"],
    [
      "a require on another key",
      "require (scores.get(j) ?? 0) < 100 else big\nscores.set(k, (scores.get(k) ?? 0) + 1)",
    ],
    ["a relation between two unknowns", "require m <= n else short\ncounts.set(k, n - m)"],
    ["clamp of a Float that may be NaN", "rates.set(k, clamp(f, 0.0, 1.0))"],
    ["abs of a Float that may be NaN", "rates.set(k, abs(f))"],
    ["max of a Float that may be NaN", "rates.set(k, max(f, 0.0))"],
    ["an early return that NaN slips past", "if f < 0.0 { return 0 }\nrates.set(k, f)"],
    ["a computed Float", "rates.set(k, (rates.get(k) ?? 0.0) + 1.0)"],
    ["/ of two Ints", "require n > 0 else low\ncounts.set(k, n / 2)"],
    ["/ of two Ints, clamped", "let half = n / 2\ncounts.set(k, clamp(half, 0, 9))"],
    ["a local that shadows clamp", "let clamp = v => -1\ncounts.set(k, clamp(n, 0, 9))"],
    ["a local that shadows abs", "let abs = v => -1\ncounts.set(k, abs(n))"],
    ["a local that shadows min", "let min = v => 101\nscores.set(k, min(n, 9))"],
    ["a local that shadows range", "let range = v => [-1]\nfor i in range(0, 9) { counts.set(k, i) }"],
    ["a size check before a loop that adds", "require len(rows) < 3 else full\nfor i in range(0, n) { rows.push(i) }"],
    [
      "a size check before a lambda that adds",
      "require len(rows) < 3 else full\nlet _ = [1, 2] |> map(i => rows.push(i))",
    ],
    ["a size check that is off by one", "require len(rows) <= 3 else full\nrows.push(n)"],
    ["being hidden in an interpolation", 'return "{counts.set(k, n)}"'],
    ["being hidden in a require's detail", 'require m >= 0 else low "{counts.set(k, n)}"'],
    ["being hidden in a match guard", "match m { v if counts.set(k, n) == () -> 1 _ -> 2 }"],
  ])("%s", async (_, body) => expect(await verdicts(body)).toBe("unproven"));

  test.each([
    ["clamp", "on clamp(v: Int, low: Int, high: Int) { return -1 }", "counts.set(k, clamp(n, 0, 9))"],
    ["min", "on min(v: Int, w: Int) { return 101 }", "scores.set(k, min(n, 9))"],
    ["range", "on range(v: Int, w: Int) { return [-1] }", "for i in range(0, 9) { counts.set(k, i) }"],
  ])("a handler that shadows %s", async (_, handler, body) => expect(await verdicts(body, handler)).toBe("unproven"));

  test.each([
    ["a helper", "_add()"],
    ["a listener", "emit _add()"],
    ["a delegate", 'delegate("App", j)'],
    ["a lambda of unknown origin", "x(1)"],
    ["a model's tool", "think(j)"],
    ["the value's own expression", "n = len([_add()])"],
  ])("a size check before %s that adds too", async (_, call) => {
    const helpers = "face { tool _add() }\non _add() { rows.push(0) }\non adder() { return y => _add() }";
    expect(await verdicts(`require len(rows) < 3 else full\n${call}\nrows.push(n)`, helpers)).toBe("unproven");
  });

  test("a check before another write, whose key may be the same", async () => {
    const body = (other: string) =>
      `require (scores.get("1") ?? 0) < 100 else big\nscores.set(${other}, 100)\nscores.set("1", (scores.get("1") ?? 0) + 1)`;
    expect(await verdicts(body("k"))).toBe("proven unproven");
    expect(await verdicts(body("1"))).toBe("proven unproven");
    expect(await verdicts(body('"2"'))).toBe("proven proven");
    expect(await verdicts("require len(rows) < 3 else full\nrows.push(1)\nrows.push(2)")).toBe("proven unproven");
  });

  test("a deletion that a failed try may have undone", async () => {
    const body =
      "require len(rows) > 0 else empty\nlet _ = try { rows.delete(0)\nrequire n > 0 else low }\nrows.push(1)";
    expect(await verdicts(body)).toBe("proven unproven");
  });

  test.each([
    ["Map", "s >= 1", "require x > 0 else low\ns.set(k, x)"],
    ["Map<String, BigInt>", "s >= 1", "s.set(k, (s.get(k) ?? 1) * 1)"],
    ["Map", "s >= 0", "s.set(k, x)"],
    ["Map<String, Int>", "s > (s.get(key) ?? 0)", "s.set(k, s.get(k) ?? 1)"],
    ["Map<String, Int>", "10 % s < 10", "s.set(k, abs(n))"],
    ["Map<String, Int>", "s < now()", "require n < now() else late\ns.set(k, n)"],
    ["Map<String, Map>", "s.price >= 0", 's.set(k, map("price", n))'],
    ["Map<String, Int>", "s.size >= 1", "s.delete(k)"],
    ["List<Int>", "s <= key", "s.delete(n)"],
    ["Map<String, Int> [immutable]", "s > 0", "s.set(k, 1)"],
    ["Map<String, Float>", "s <= 9007199254740995", "s.set(k, min(n, 9007199254740995))"],
    ["Map<String, Int>", "if s > 0 { return false } else { true }", "s.set(k, n)"],
  ])("what is known of %s under %s", async (...args) => expect(await under(...args)).toBe("unproven"));

  test("anything, if the slot is replicated", async () => {
    expect(await verdicts("counts.set(k, 1)", "scale { shard: counts }")).toBe("unproven");
  });
});

describe("at a [task] step boundary", () => {
  const READ = "let seen = scores.get(k) ?? 0\nrequire seen < 100 else big";

  test.each([
    ["a size", "require len(rows) < 3 else full\nthink(j)\nrows.push(n)"],
    ["a size held in a variable", "let size = len(rows)\nthink(j)\nrequire size < 3 else full\nrows.push(n)"],
    ["a value that was read", `${READ}\nthink(j)\nscores.set(k, seen + 1)`],
    ["an entry", `${READ}\nthink_json(j)\nscores.set(k, (scores.get(k) ?? 0) + 1)`],
    ["a size, by a vote", 'require len(rows) < 3 else full\nvote("_ask", j, 3)\nrows.push(n)'],
    ["a size, by a helper", "require len(rows) < 3 else full\n_ask(j)\nrows.push(n)"],
    ["a size, by an interpolation", 'require len(rows) < 3 else full\nrows.push(len("{think(j)}"))'],
    ["a size, by a pipe", "require len(rows) < 3 else full\nrows.push(j |> think |> len)"],
    ["a size, by a lambda", "require len(rows) < 3 else full\nrows.push([j] |> map(p => think(p)) |> len)"],
    ["a size, by a loop", "require len(rows) < 3 else full\nfor p in [j] { think(p) }\nrows.push(n)"],
    ["a size, by a try", "require len(rows) < 3 else full\nlet _ = try { think(j) }\nrows.push(n)"],
  ])("%s is forgotten, but not under a plain entry point", async (_, body) => {
    const helper = "on _ask(p: String) { return think(p) }";
    expect(await verdicts(body, helper, MEMORY, "[task]")).toBe("unproven");
    expect(await verdicts(body, helper)).toBe("proven");
    expect(await verdicts(body, `${helper}\nevery 1s [task] { run("", "", 0, 0, 0.0, 0) }`)).toBe("unproven");
  });

  test("arguments stay known, and so does what is read afterwards", async () => {
    const body = `require n > 0 else low\nthink(j)\ncounts.set(k, n)\n${READ}\nscores.set(k, seen + 1)`;
    expect(await verdicts(body, "", MEMORY, "[task]")).toBe("proven proven");
  });
});

test("each conjunct has a verdict of its own", async () => {
  expect(await under("Map<String, Int>", "s >= 0 && s <= 100", "s.set(k, abs(n))")).toBe("proven unproven");
});

test("a write that always violates has failed, or is a note if a try catches it", async () => {
  expect(await verdicts("counts.set(k, -1)")).toBe("failed");
  expect(await verdicts("require n > 100 else low\nscores.set(k, n)")).toBe("failed");
  expect(await verdicts("let _ = try { counts.set(k, -1) }")).toBe("note");
});

test("an unproven invariant between slots or over status is a note", async () => {
  const slot = "Map<String, Int> [persistent]";
  expect(await under(slot, "(s ?? 0) <= (t ?? 0)", "s.set(k, n)\nt.delete(k)")).toBe("note note");
  expect(await under(slot, "(s ?? 0) <= (t ?? 0)", "require n <= (t.get(k) ?? 0) else big\ns.set(k, n)")).toBe(
    "proven",
  );
  const overStatus = (body: string) =>
    under(slot, 'status != "paid" || (s ?? 0) > 0', body, "state o { open -> paid }");
  expect(await overStatus('s.set(k, n)\ntransition(j, "paid")')).toBe("note note");
  expect(await overStatus('s.set(k, 1)\ntransition(k, "paid")')).toBe("proven proven");
  expect(await overStatus('require get_status(k) == "open" else paid\ns.set(k, n)')).toBe("proven");
});

test("the writes of test cells are not judged", async () => {
  const source = `${app("return 0")}\ncell test T { rules { assert_fails counts.set("a", -1) } }`;
  expect(await verdictsOn("invariant", source)).toBe("");
});

test.each([
  ["require n >= 0 else low", "scores.set(k, n)", "`n` is only known to be at least 0; `require n <= 100`"],
  ["", "counts.set(k, n - m)", "`n - m` is only known to be an Int; `require n - m >= 0`"],
  ["", "counts[k] -= n + 1", "`require counts[k] - (n + 1) >= 0`"],
  ["", "rates.set(k, abs(f))", "a Float that is at least 0.0 or NaN; `require abs(f) >= 0.0`"],
  ["", "rows.push(n)", "`len(rows)` is only known to be at least 0 and at most 3; `require len(rows) < 3`"],
])("the advice for %s %s proves it when it is followed", async (before, write, advice) => {
  const { findings } = await verifyText(app(`${before}\n${write}`), "", { solver: false });
  const message = findings.find(({ verdict }) => verdict === "unproven")?.message ?? "";
  expect(message).toContain("runtime-checked");
  expect(message).toContain(`${advice} would prove it`);
  expect(await verdicts(`${before}\n${/`(require .*)`/.exec(message)?.[1]} else no\n${write}`)).toBe("proven");
});

describe("the work does not multiply with", () => {
  const lines = (count: number, line: (i: number) => string) =>
    Array.from({ length: count }, (_, i) => line(i)).join("\n");

  test.each([
    ["ifs in a row", lines(500, (i) => `if n > ${i} { t += 1 } else { t += 2 }`)],
    ["nested loops", lines(60, (i) => `for i${i} in rows { t += 1`) + "}".repeat(60)],
    ["squarings", lines(200, () => "t = t * t + 2")],
    [
      "conditions built on each other",
      `let b = n > 0\n${lines(100, () => "let b = (b && b) || b")}\nrequire b else no`,
    ],
  ])("%s", async (_, body) => expect(await verdicts(`let t = 0\n${body}\ncounts.set(k, t)`)).toBe("proven"));

  test("continues, each of which may carry another value round", async () => {
    const loop = (last: string) => {
      const rounds = lines(2000, (i) => `t = ${i}\nif x == ${i} { continue }`);
      return `let t = 0\nlet i = 0\nwhile i < n { i += 1\ncounts.set(k, t)\n${rounds}\n${last}\nt = 0 }`;
    };
    expect(await verdicts(loop(""))).toBe("proven");
    expect(await verdictsOn("termination", app(loop("")))).toBe("proven");
    expect(await verdicts(loop("t = -1\nif m > 0 { continue }"))).toBe("unproven");
  });

  test("a slot for each link of a chain of calls", async () => {
    const memory = `memory { ${lines(2000, (i) => `s${i}: List invariant s${i}.size <= 1`)} }`;
    const chain = `${lines(2000, (i) => `on _h${i}() { s${i}.push(1)  _h${i + 1}() }`)}\non _h2000() { }`;
    const checked = (i: number) => `require len(s${i}) == 0 else full\n_h1000()\ns${i}.push(1)`;
    expect(await verdicts([0, 999, 1000, 1999].map(checked).join("\n"), chain, memory)).toBe(
      "proven proven unproven unproven",
    );
  });

  test("a long chain of calls", async () => {
    const chain = `${lines(5000, (i) => `on _h${i}() { _h${i + 1}() }`)}\non _h5000() { rows.push(1) }`;
    expect(await verdicts("require len(rows) < 3 else full\n_h0()\nrows.push(n)", chain)).toBe("unproven");
  });
});
