/** Slots, invariants, machines and transactions. Each script is a series of invocations on one program. */
import { describe, expect, test } from "vitest";
import { STORAGES, steps } from "./storages";
import { SHAPES } from "./table";

describe.each(STORAGES)("on $name", ({ name, create }) => {
  /** Each line is a handler body, `⟶`, and its result. `raises KIND` accepts any message. */
  function script(title: string, sections: string, text: string, declarations = SHAPES) {
    test(title, async () => {
      const lines = text
        .trim()
        .split("\n")
        .map((line) => line.split("⟶").map((part) => part.trim()));
      const actual = await steps(
        create(),
        sections,
        lines.map(([body]) => body),
        declarations,
      );
      const shown = actual.map((result, n) => (String(result).startsWith(`${lines[n][1]}: `) ? lines[n][1] : result));
      expect(shown.map((result, n) => `${lines[n][0]} ⟶ ${result}`)).toEqual(lines.map((line) => line.join(" ⟶ ")));
    });
  }

  script(
    "a Map slot",
    "memory { m: Map<String, Int> [persistent]  scratch: Map [ephemeral] }",
    `[m, m.len, m.get("a"), m["a"], m.a, m.has("a"), m.delete("a")] ⟶ [{}, 0, null, null, null, false, false]
     m.set(9, 1)  m.put("10", 2)  m["b"] = 3  m.a = 4  m.a += 1  m.keys ⟶ ["10", "9", "a", "b"]
     [m.values, m.entries[0], len(m), m.size(), m.first, m.contains(9)] ⟶ [[2, 1, 5, 3], {"key": "10", "value": 2}, 4, 4, null, true]
     [m.remove(9), m.count, m.without("a", "b")] ⟶ [true, 3, {"10": 2}]
     m.set("😀", 1)  m.set("\\u{ffff}", 1)  m.set("", 1)  m.set("a\\u{0}b", 7)  return [map(m.keys, k => len(k)), m["a\\u{0}b"], m.keys[-1]] ⟶ [[0, 2, 1, 3, 1, 1, 1], 7, "😀"]
     m.set("a", "x") ⟶ raises type: slot 'm': expected Int, got String x
     m.set("a", ()) ⟶ raises type
     m.set((), 1) ⟶ raises type
     m.set("__proto__", 1) ⟶ raises type
     m.push(1) ⟶ raises type
     m.missing += 1 ⟶ raises type
     let m = map("own", 1)  m.keys ⟶ ["own"]
     scratch.set("k", ())  return [m.backend, scratch.backend, scratch.has("k")] ⟶ ["${name}", "memory", true]
     scratch.set("f", x => x) ⟶ raises type
     scratch.k = map("xs", [1])  scratch.k.xs[0] += 1  scratch ⟶ {"k": {"xs": [2]}}`,
  );

  script(
    "a List slot",
    "memory { xs: List<Float> [persistent] }",
    `[xs, xs.first, xs.last, xs.get(0), xs.keys, xs.delete(0)] ⟶ [[], null, null, null, [], false]
     for i in range(0, 7) { xs.push(i) }  return [xs.len, xs[-1], xs.at(1), xs.get("a"), xs.has(2), xs.other] ⟶ [7, 6.0, 1.0, null, true, null]
     xs.delete(0)  xs.delete(1)  xs.delete(3)  xs ⟶ [1.0, 3.0, 4.0, 6.0]
     xs[1] = 9  xs.set(-1, 8)  xs.append(7)  xs[0] *= 2  xs.values ⟶ [2.0, 9.0, 4.0, 8.0, 7.0]
     [xs.count(x => x > 7), xs.all(x => x > 1), xs.sum(), xs.first] ⟶ [2, true, 30.0, 2.0]
     while xs.len > 0 { xs.delete(0) }  xs.push(1)  xs.items ⟶ [1.0]
     xs[1] ⟶ raises index
     xs.set(1, 1) ⟶ raises index
     xs.set("a", 1) ⟶ raises type
     xs.name = 1 ⟶ raises type`,
  );

  script(
    "values read back exactly",
    `memory { m: Map [persistent] }
     on sample() { return [1, 1.0, -0.0, 1 / 0.0, sqrt(-1), ipow(2, 80), "[1]", (), true, map("b", 1, "2", 2, "__proto__", map("int", "1")), Pin { x: 1 }, Idle, Fault(1, "a"), Busy { n: 1, job: "j" }] }`,
    `m.set("all", sample()) ⟶ null
     ["{m.all[0]}" == "{sample()}", map(m["all"], v => type_of(v)) == map(sample(), v => type_of(v))] ⟶ [true, true]
     match m["all"][-1] { Busy { job, .. } -> job  _ -> "no" } ⟶ j`,
  );

  script(
    "invariants on one slot",
    `memory {
       stock: Map<String, Int> [persistent]
       invariant stock >= 0 && key != "banned"
       invariant stock.size <= 2
       clock: Map<String, Int> [persistent]
       invariant value > (clock.get(key) ?? 0)
       names: List<String> [persistent]
       invariant len(names) > key
       plans: Map [persistent]
       invariant plans.prices >= 0
     }`,
    `stock.a = 1  stock.b = 2  stock.b = 3  stock ⟶ {"a": 1, "b": 3}
     stock.a = -1 ⟶ raises invariant: memory invariant violated on 'stock': stock >= 0 && key != "banned" — rejected write of -1 (key "a"); the slot is unchanged
     stock.c = 1 ⟶ raises invariant
     stock.delete("a")  stock.banned = 1 ⟶ raises invariant
     clock.t = 5  clock.t = 6  try { clock.t = 6 }.kind ⟶ invariant
     names.push("a")  names.push("bb")  try { names.push("cc") }.kind ⟶ invariant
     plans.a = map("prices", [1, 0])  try { plans.a.prices[1] = -1 }.kind ⟶ invariant
     plans.b = 3 ⟶ raises invariant: memory invariant on 'plans' could not be evaluated: plans.prices >= 0 (cannot read field 'prices' of Int 3)
     [stock, clock, names] ⟶ [{"a": 1, "b": 3}, {"t": 6}, ["a", "bb"]]`,
  );

  script(
    "an invariant that names no slot guards its whole section",
    `memory { a: Map [persistent]  b: List [persistent]  invariant value != 0 && _slot_name != _key }  memory { c: Map [persistent] }`,
    `[try { a.x = 0 }.kind, try { b.push(0) }.kind, try { a.a = 1 }.kind, try { c.x = 0 }.kind] ⟶ ["invariant", "invariant", "invariant", null]`,
  );

  script(
    "deleting re-checks sizes, other slots and positions",
    `memory {
       stock: Map<String, Int> [persistent]
       reserved: Map<String, Int> [persistent]
       invariant (reserved ?? 0) <= (stock ?? 0)
       admins: Map<String, Bool> [persistent]
       invariant admins && size >= 1
       chain: List<Int> [persistent]
       invariant chain == key
     }`,
    `stock.a = 5  reserved.a = 5  return [try { reserved.a = 6 }.kind, try { stock.a = 4 }.kind, try { reserved.b = 1 }.kind] ⟶ ["invariant", "invariant", "invariant"]
     stock.delete("a") ⟶ raises invariant: memory invariant violated on 'stock': (reserved ?? 0) <= (stock ?? 0) — rejected delete of 5 (key "a"); the slot is unchanged
     reserved.delete("a")  stock.delete("a") ⟶ true
     admins.ana = true  admins.bo = true  return [admins.delete("bo"), try { admins.delete("ana") }.kind] ⟶ [true, "invariant"]
     for i in [0, 1, 2] { chain.push(i) }  return [try { chain.delete(0) }.kind, chain.delete(2), chain] ⟶ ["invariant", true, [0, 1]]`,
  );

  script(
    "an immutable slot only grows",
    "memory { log: List [persistent, immutable]  facts: Map [persistent, immutable] }",
    `log.push(1)  facts.a = 1  facts.delete("b") ⟶ false
     facts.a = 1 ⟶ raises invariant: memory invariant violated on 'facts': the slot is [immutable] — an entry cannot be replaced (key "a"); the slot is unchanged
     map([_ => facts.delete("a"), _ => log.set(0, 2), _ => log.delete(0), _ => log.delete(9)], f => try { f(0) }.kind) ⟶ ["invariant", "invariant", "invariant", "invariant"]`,
  );

  script(
    "a machine",
    `state order { initial: new  new -> paid -> sent  new -> paid  * -> void except [sent] }`,
    `[get_status(1), has_state(1), valid_transitions(1)] ⟶ ["new", false, ["paid", "paid", "void"]]
     [transition(1, paid), get_status("1"), has_state("1")] ⟶ [{"id": "1", "from": "new", "to": "paid"}, "paid", true]
     transition(1, "paid") ⟶ raises invalid_transition: invalid transition: paid → paid. Current state: 'paid'. Valid targets: [sent, void]
     transition(1, "new", "void") ⟶ raises invalid_transition
     transition(1, "paid", "sent")  return [valid_transitions(1), try { transition(1, "void") }.kind] ⟶ [[], "invalid_transition"]
     transition(2, "void")  transition(2, "void").from ⟶ void
     transition(3, "no" + "where") ⟶ raises invalid_transition
     get_status(()) ⟶ raises type
     Outsider.look(1) ⟶ sent`,
    "cell Outsider { on look(id: Int) { return get_status(id) } }",
  );

  script(
    "a typed machine",
    "state light: Light { Red -> Green -> Red }",
    `[transition("a", Green).to, get_status("a") == "Green", transition("a", Green, "Red").to] ⟶ ["Green", true, "Red"]`,
    "cell type Light { variants { Red Green } }",
  );

  script(
    "guards see the caller's variables",
    `memory { limits: Map<String, Int> [persistent] }
     state loan {
       asked -> paid { guard { amount <= (limits.get(_id) ?? 0) && _to == "paid" } }
       asked -> paid
       asked -> closed { guard { all([1], n => n <= closed) } }
     }`,
    `limits.a = 5  let amount = 6  transition("a", "paid") ⟶ raises guard_failed: guard failed for transition asked → paid: \`amount <= (limits.get(_id) ?? 0) && _to == "paid"\` is false
     let amount = "x"  transition("a", "paid") ⟶ raises type
     limits.a = 5  let amount = 5.0  let _id = "b"  map(["a"], id => transition(id, "paid").to) ⟶ ["paid"]
     let closed = 1  transition("b", "closed").to ⟶ closed`,
  );

  script(
    "an invariant on status holds for writes and for transitions",
    `memory { owed: Map<String, Int> [persistent]  invariant status != "closed" || (owed ?? 0) == 0 }
     state account { open -> closed }`,
    `owed.a = 5 ⟶ null
     transition("a", "closed") ⟶ raises invariant: memory invariant violated on 'owed': status != "closed" || (owed ?? 0) == 0 — rejected transition to 'closed' (key "a"); the instance is unchanged
     owed.a = 0  transition("a", "closed")  transition("b", "closed")  return [try { owed.a = 1 }.kind, get_status("a")] ⟶ ["invariant", "closed"]`,
  );

  script(
    "a failed handler leaves nothing, and a failed try only its ids",
    `memory { kept: Map [persistent]  volatile: List [ephemeral] }
     state s { a -> b }
     on touch(key: String) { kept.set(key, next_id())  volatile.push(key)  transition(key, "b")  remember(key, 1) }
     on view(key: String) { return [kept.get(key), volatile.has(key), get_status(key), recall(key)] }`,
    `touch("x")  fail("no") ⟶ raises no
     view("x") ⟶ [null, false, "a", null]
     try { touch("y")  fail("no") }  touch("z")  return [view("y"), view("z")] ⟶ [[null, false, "a", null], [2, true, "b", 1]]
     try { touch("p")  try { try { touch("q") }  fail("no") }  touch("r") }  kept.keys ⟶ ["p", "r", "z"]
     try { try { fail("no") }  touch("s")  fail("no") }  kept.has("s") ⟶ false
     for key in ["t", "u"] { try { touch(key)  continue } }  try { touch("v")  return map("error", "still commits") } ⟶ {"error": "still commits"}
     [volatile, next_id()] ⟶ [["z", "p", "r", "t", "u", "v"], 10]
     touch("w")  let again = f => try { f(f) }  again(again) ⟶ raises stack_overflow
     view("w") ⟶ [null, false, "a", null]`,
  );

  script(
    "emit runs listeners in order, inside the transaction",
    `memory { log: List [persistent] }
     on note(text: String) { log.push(text) }
     on paid(n: Int) { note("own {n}")  emit paid(n + 1) }`,
    `emit paid(1)  emit unheard()  log ⟶ ["own 1", "first 2", "second 2", "first 1", "second 1"]
     emit paid(9) ⟶ raises full
     log.len ⟶ 5`,
    `cell First { on paid(n: Int) { App.note("first {n}") } }
     cell Second { on paid(n: Int) { require n < 10 else full  App.note("second {n}") } }`,
  );
});
