/** These cases are part of the ledger's format: a census is re-derived through them, so their kinds must not change. */
import { describe, expect, test } from "vitest";
import { deltaAsMarkdown, deltaAsText } from "../src/delta";
import { deltaOf, sentences } from "./delta-support";

const TYPES = "cell type Entry { variants { Paid { cents: Int }  Void } }\n";
const BANK = `cell agent Bank {
  face { tool look(url: String) -> Any [capability: "https://rates.test/v1/*"] }
  cost { tokens: 100 }
  memory {
    balances: Map<String, Int> [persistent]
    journal: List<Entry> [persistent, immutable]
    invariant balances >= 0 && balances <= 1000
  }
  state deal { initial: open  final: [paid, void]  open -> held  held -> paid { guard { limit > 0 } }  held -> void }
  prove { kept: sum(balances.values) == old(sum(balances.values)) except [deposit] }
  on deposit(who: String, n: Int) { _allow(who)  balances.set(who, clamp(n, 0, 1000)) }
  on pay(id: String, n: Int) {
    let limit = balances.get(id) ?? 0
    require n > 0 && n <= limit else Refused
    transition(id, "paid")
  }
  on look(url: String) { return http_get(url) }
  on request(method: String, path: String, body: String) { return deposit(path, 1) }
  on _allow(who: String) { require _is_known(who) else Unknown }
  on _is_known(who: String) { return who != "" }
  on _mint(who: String) { journal.push(Void) }
}
`;
const TESTS = `cell test T { rules {
  let start = 5
  assert deposit("a", start) == () && balances.get("a") >= 5
  assert_fails pay("a", 0) matching "Refused"
  property "p" forall n: Int in 1..9 ensures n > 0
} }
`;
const TOML = `[verify]
eventually = ["paid", "void"]
[verify.after.void]
never = ["paid", "held"]
[verify.before.paid]
requires = ["held"]
`;
const PROJECT = { "app.cell": TYPES + BANK + TESTS, "soma.toml": TOML };

/** Each edit is a text and what replaces it, everywhere in the project. */
function edited(edits: string[], texts: Record<string, string> = PROJECT) {
  const [from, to, ...rest] = edits;
  if (from === undefined) return texts;
  if (!Object.values(texts).some((text) => text.includes(from))) throw new Error(`the project has no ${from}`);
  const entries = Object.entries(texts).map(([path, text]) => [path, text.replaceAll(from, to)]);
  return edited(rest, Object.fromEntries(entries));
}

// biome-ignore format: one case a line
test.each([
  [["held -> void }", "held -> void  open -> void }"], "edge_added Bank: new edge open -> void"],
  [["held -> void }", "* -> void except [paid] }"], "edge_added Bank: new edge open -> void", "edge_added Bank: new edge void -> void, by * -> void"],
  [["held -> void }", "* -> void except [open, paid] }"], "edge_added Bank: new edge void -> void, by * -> void"],
  [["open -> held ", "open -> asked -> held "], "state_added Bank: new state asked", "edge_added Bank: new edge open -> asked", "edge_added Bank: new edge asked -> held", "edge_removed Bank: edge open -> held removed"],
  [["initial: open", "initial: held", "open -> held", ""], "state_removed Bank: state open removed", "edge_removed Bank: edge open -> held removed", "edge_added Bank: instances now start in held, not in open"],
  [["state deal", "state trade"], "slot_removed Bank: machine deal renamed to trade, which loses its stored instances"],
  [["final: [paid, void]", ""], "property_weakened Bank: the list of final states removed"],
  [["limit > 0", "limit >= 0"], "guard_weakened Bank: on held -> paid, guard weakened from limit > 0 to limit >= 0"],
  [["{ guard { limit > 0 } }", ""], "guard_weakened Bank: on held -> paid, guard limit > 0 removed"],
  [["open -> held", "open -> held -> paid"], "guard_weakened Bank: on held -> paid, guard limit > 0 removed"],
  [["balances >= 0", "balances >= -100"], "invariant_weakened Bank.balances: invariant weakened from >= 0 to >= -100"],
  [["balances >= 0", "balances > -1"], "invariant_weakened Bank.balances: invariant weakened from >= 0 to > -1"],
  [["balances >= 0", "!(balances < 0)"], "invariant_weakened Bank.balances: invariant weakened from balances >= 0 to !(balances < 0)"],
  [["invariant balances", "invariant (if true { return true } else { true }) && balances"], ...Array(2).fill(expect.stringMatching(/^invariant_weakened /))],
  [["limit > 0", "(if true { limit = 1  true } else { true }) && limit > 0"], expect.stringMatching(/^guard_weakened /)],
  [[" && balances <= 1000", ""], "invariant_weakened Bank.balances: invariant balances <= 1000 removed"],
  [["balances <= 1000", '(balances <= 1000 || key == "me")'], expect.stringMatching(/^invariant_weakened .* from <= 1000 to .*\|\|/)],
  [["Map<String, Int> [persistent]", "Map<String, Float> [ephemeral]"], "slot_type_changed Bank.balances: type changed from Map<String, Int> to Map<String, Float>", "persistence_removed Bank.balances: no longer [persistent]"],
  [["cents: Int", "cents: Float"], "slot_type_changed Bank.journal: the fields of the stored variant Paid changed"],
  [[", immutable", ""], "immutable_removed Bank.journal: no longer [immutable]"],
  [["journal", "log"], "slot_removed Bank.journal: slot removed", "immutable_removed Bank.journal: no longer [immutable]"],
  [["_mint", "mint"], "handler_exposed Bank.mint: now public; it was the private _mint"],
  [["_mint(who", "gift(whom"], "handler_exposed Bank.gift: now public; it was the private _mint"],
  [["on _mint", "on gift(w: String) { _mint(w) }  on _mint"], "handler_exposed Bank.gift: new public handler that only passes its call on to the private _mint"],
  [["return deposit(path, 1)", "_allow(path)"], "handler_exposed Bank.deposit: now an endpoint of its own, since no `request`, `emit` or tool keeps it back"],
  [["face {", "face { tool pay(id: String, n: Int)"], "handler_exposed Bank.pay: now a tool that a model may call"],
  [["[verify]\n", '[bus]\naccept = ["pay"]\n[verify]\n'], "handler_exposed Bank.pay: other programs may now send it events"],
  [["on look(url: String)", "on look(url: Any)"], "signature_changed Bank.look: signature changed from (url: String) to (url: Any)"],
  [["/v1/*", "/*"], "capability_widened Bank.look: tool may now reach https://rates.test/*"],
  [['[capability: "https://rates.test/v1/*"]', ""], "capability_widened Bank.look: tool no longer confined by any capability"],
  [["tokens: 100", "tokens: 101"], "cost_raised Bank: tokens bound raised from 100 to 101"],
  [["cost { tokens: 100 }", ""], "cost_raised Bank: tokens bound of 100 removed"],
  [["require n > 0 && ", "require "], "require_removed Bank.pay: require n > 0 removed"],
  [["?? 0\n", "?? 99\n"], "guard_weakened Bank: on held -> paid, guard limit > 0 changed, through what it reads or calls", "require_removed Bank.pay: require n <= limit changed, through what it reads or calls"],
  [['transition(id, "paid")', 'let limit = 1  transition(id, "paid")'], "guard_weakened Bank: on held -> paid, guard limit > 0 changed, through what it reads or calls"],
  [["on pay(id", "on settle(id", "require n > 0 && ", "require ", "assert_fails pay", 'assert_fails settle'], "signature_changed Bank.pay: public handler removed", "require_removed Bank.pay: require n > 0 removed", expect.stringMatching(/^test_removed/)],
  [["    require n > 0", '    if n == 7 { return transition(id, "paid") }\n require n > 0'], ...["n > 0", "n <= limit"].map((text) => `require_removed Bank.pay: require ${text} no longer applies on every path that it did`)],
  [["{ require _is_known", '{ if who == "" { return () }  require _is_known'], "require_removed Bank.deposit: require _is_known(who) no longer applies on every path that it did"],
  [["{ _allow(who)  bal", "{ let _allow = x => x  _allow(who)  bal"], "require_removed Bank.deposit: require _is_known(who) removed"],
  [["  assert deposit", "  mock deposit ()\n  assert deposit"], expect.stringMatching(/^test_removed T: test now runs against a mock of deposit: assert deposit/)],
  [["  let start", "  mock _allow ()\n  let start"], expect.stringContaining("a mock of _allow")],
  [['face { tool look(url: String) -> Any [capability: "https://rates.test/v1/*"] }', ""], expect.stringMatching(/^handler_exposed Bank.look: now an endpoint/)],
  [["_allow(who)  bal", "bal"], "require_removed Bank.deposit: require _is_known(who) removed"],
  [['return who != ""', "return true"], "require_removed Bank.deposit: require _is_known(who) changed, through what it reads or calls"],
  ...["try { _allow(who) }", "if n > 5 { _allow(who) }", "n > 5 && _allow(who)", "for x in [] { _allow(who) }"].map((call) =>
    [["_allow(who)  bal", `${call}  bal`], "require_removed Bank.deposit: require _is_known(who) no longer applies on every path that it did"]),
  [['"paid", "held"]', '"paid"]'], "property_weakened Bank: property after.void.never no longer lists held"],
  [['"paid", "void"]', '"paid", "void", "held"]'], "property_weakened Bank: property eventually now also accepts held"],
  [['[verify.before.paid]\nrequires = ["held"]', ""], "property_weakened Bank: property before.paid.requires = [held] removed"],
  [["[verify]\n", '[verify]\ncells = ["Entry"]\n'], "property_weakened Bank: property eventually = [paid, void] no longer applies to it", expect.stringContaining("after.void.never"), expect.stringContaining("before.paid")],
  [["except [deposit]", "except [deposit, pay]"], "rule_weakened Bank.kept: rule no longer binds Bank.pay"],
  [["values) == old", "values) >= old"], expect.stringMatching(/^rule_weakened Bank.kept: rule weakened from .* == .* to .* >= /)],
  [["prove { kept: sum(balances.values) == old(sum(balances.values)) except [deposit] }", ""], expect.stringMatching(/^rule_weakened Bank.kept: rule .* removed/)],
  [['assert_fails pay("a", 0) matching "Refused"', ""], 'test_removed T: test removed or changed: assert_fails pay("a", 0) matching "Refused"'],
  [[' matching "Refused"', ""], expect.stringMatching(/^test_removed T: .*assert_fails/)],
  [[' && balances.get("a") >= 5', ""], expect.stringMatching(/^test_removed T: .*assert deposit/)],
  [["start = 5", "start = 6"], expect.stringMatching(/^test_removed T: .*assert deposit/)],
  [["1..9", "1..8"], expect.stringMatching(/^test_removed T: .*property/)],
  [["1..9", "1..90000"], expect.stringMatching(/^test_removed T: .*property/)],
  [["on pay", "on pay on"], expect.stringMatching(/^unparsable app.cell: does not parse/)],
  [["[verify]\n", "[verify\n"], expect.stringMatching(/^unparsable soma.toml: does not parse/)],
])("%j is reported", async (edits, ...expected) => {
  expect(await sentences(PROJECT, edited(edits))).toEqual(expected);
});

// biome-ignore format: one case a line
test.each([
  ["balances >= 0", "balances >= 10"], ["balances >= 0", "balances > 0"], ["balances >= 0", "0 <= value"], ["balances <= 1000", "balances == 7"],
  ["balances >= 0 && balances <= 1000", "balances <= 1000  invariant balances >= 0"],
  ["limit > 0", "limit > 1 && limit < 5"], ["limit", "most"], ["start", "first"], ["n: Int in 1..9 ensures n", "k: Int in 0..20 ensures k"],
  ["on _allow(who: String) { require _is_known(who)", "on _allow(name: String) { require _is_known(name)"], ["_is_known", "_exists"], ["_allow", "_admit"],
  ["require n > 0 && n <= limit else Refused", "let is_fine = 0 < n\n require is_fine else Bad\n require n <= (balances[id] ?? 0) else Refused"],
  ["require n > 0 && n <= limit else Refused", "_within(n, limit)  require limit > 0 else Empty", "on _mint", "on _within(a: Int, b: Int) { require a >= 1 && a < b else Refused }  on _mint"],
  ["on _mint", "on reset(who: String, n: Int) { balances.set(who, n) }  on _mint"],
  ["on _mint", "on total() { let all = balances.values  return sum(all) }  on _mint"], ["Void }", "Void  Late }"],
  ["/v1/*", "/v1/eur"], ["tokens: 100", "tokens: 99"], ["kept:", "conserved:"], [" except [deposit]", ""],
  ['"paid", "void"]', '"paid"]'], ['"paid", "held"]', '"held", "open", "paid"]'], ["requires =", "requires_all ="], ["[verify]\n", '[verify]\ncells = ["Bank"]\n'],
  ['get("a") >= 5', 'get("a") == 5'], ["cell test T", "cell test Renamed"],
  ["  ", " /* spaced */\t", "\n", "\r\n\r\n"], [TYPES, "", TESTS, TESTS + TYPES],
  ["require _is_known(who)", 'require _differ(who, "")', "on _mint", "on _differ(a: Any, b: Any) { let same = a == b  return !same }  on _mint"],
  ["require _is_known(who)", 'require who != ""'], ['{ return who != ""', '{ print(who)  return who != ""'],
  ["_allow(who)  bal", "_allow(n, who)  bal", "on _allow(who", "on _allow(n: Int, who"],
  ["require _is_known(who) else Unknown", 'if !_is_known(who) { fail("Unknown") }'],
  ["    require n > 0", '    if get_status(id) == "paid" { return () }\n require n > 0'],
  ["{ return deposit(path, 1)", '{ if method == "PUT" { return deposit(path, 2) }  return deposit(path, 1)'],
  ["  let start", '  mock http_get "ok"\n  assert look("x") == "ok"\n  let start'],
  ["held -> void }", "* -> void except [open, paid, void] }"],
  ['    transition(id, "paid")', "    _settle(id, limit)", "on _mint", 'on _settle(id: String, limit: Int) { require limit > 0 else No  transition(id, "paid") }  on _mint'],
  ["require _is_known(who) else Unknown", 'if _is_known(who) { print(who) } else { print("who?")  fail("Unknown") }'],
  ["open -> held  ", "", "held -> void", "held -> void  open -> held"],
])("%j to %j is no change", async (...edits) => {
  expect(await sentences(PROJECT, edited(edits), false)).toEqual([]);
});

// biome-ignore format: one case a line
test.each([
  ["on f(n: Int) { let most = 1  most = 5  require n < most else No }", "most = 5", "most = 500"],
  ["on f(n: Int) { most = 5  require n < most else No }", "most = 5", "most = 500"],
  ["on f(n: Int) { let ok = false  if n > 5 { ok = true }  require ok else No }", "n > 5", "n > 0"],
  ["on f(xs: List) { let sum = 0  for x in xs { require sum < 9 else No  sum += x } }", "sum += x", "sum += 0"],
  ["on f(xs: List) { for x in xs { require x > 0 else No } }", "{ require", "{ if x < 0 { continue }  require"],
  ['on f(n: Int) { if n > 100 { fail("big") } }', "100", "1000"],
  ['on f(n: Int) { if n > 100 { print(n)  fail("big") } }', "100", "1000"],
  ['on f(n: Int) { if n > 100 { fail("big") } }', "fail", "if n < 200 { return n }  fail"],
  ['on f(n: Int) { if n < 100 { seen.push(n) } else { fail("big") } }', "100", "1000"],
  ["on f(n: Int) { require _ok(n) else No }  on _ok(n: Int) { return n == 0 || (n > 0 && _ok(n - 2)) }", "n == 0", "n <= 0"],
  ["on f(n: Int) { require _ok(n) else No }  on _ok(n: Int) { seen.push(n)  return n > 0 }", "n > 0", "true"],
  ['on f(n: Int) { require delegate("A", "_ok", n) else No }  on _ok(n: Int) { return n > 0 }', "n > 0", "true"],
  ["on f(xs: List) { require all(xs, x => _in(x)) else No }  on _in(n: Int) { return any(seen, y => y == n) }", "y == n", "y == y"],
  ["on f(n: Int) { require abs(n) < 9 else No }", "on f", "on abs(n: Int) { return 0 }  on f"],
  ["on f(n: Int) { emit _vet(n) }  on _vet(n: Int) { require n > 0 else No }", "emit _vet(n)", ""],
  ["every 5s { require seen.len < 9 else No  seen.push(1) }", "5s { require seen.len < 9 else No", "6s {"],
  ["every 5s { require seen.len < 9 else No }  every 5s { seen.push(1) }", "require seen.len < 9 else No", ""],
])("in %s, %j to %j removes a check", async (code, ...edits) => {
  const base = { "app.cell": `cell A { memory { seen: List }  ${code} }` };
  expect(await sentences(base, edited(edits, base))).toEqual([expect.stringMatching(/^require_removed A/)]);
});

// biome-ignore format: one case a line
test.each([
  ['on f(n: Int) { _go(n > 0) }  on _go(ok: Bool) { transition(1, "b") }', "n > 0", "true"],
  ['on f(n: Int) { _go(n > 0) }  on _go(ok: Bool) { transition(1, "b") }', "n > 0", "true", "ok", "fine"],
  ['on f(n: Int) { let ok = n > 0  transition(1, "b") }', 'transition(1, "b")', '_go(true) }  on _go(ok: Bool) { transition(1, "b")'],
  ['on f(n: Int) { let ok = n > 0  map([1], id => transition(id, "b")) }', "n > 0", "true"],
  ['on f(n: Int) { let ok = true  if n < 0 { ok = false }  transition(1, "b") }', '  transition(1, "b")', "", "if n", 'transition(1, "b")  if n'],
])("in %s, %j to %j weakens a guard", async (code, ...edits) => {
  const base = { "app.cell": `cell A { state s { a -> b { guard { ok } } }  ${code} }` };
  expect(await sentences(base, edited(edits, base))).toEqual([expect.stringMatching(/^guard_weakened A: on a -> b/)]);
});

test("an invariant that stops reading status no longer binds transitions, though it asks more of a write", async () => {
  const base = {
    "app.cell": 'cell A { state m { open -> paid }  memory { s: Map  invariant status != "paid" || s != () } }',
  };
  expect(await sentences(base, edited(['status != "paid" || ', ""], base))).toEqual([
    'invariant_weakened A.s: invariant status != "paid" || s != () removed',
  ]);
  expect(await sentences(base, edited([" || s != ()", ""], base))).toEqual([]);
});

describe("past the limits to which calls are followed", () => {
  const links = Array.from({ length: 6 }, (_, n) => `on _h${n}(n: Int) { _h${n + 1}(n) }`).join("\n");
  const helpers = `${links}\non _h6(n: Int) { require n > 0 else No }\non _idle() { }`;
  const program = (code: string) => ({ "app.cell": `cell A { ${code}\n${helpers} }` });
  const idle = "_idle() ".repeat(201);

  test.each([
    ["on f(n: Int) { _h0(n) }", "{ _h0(n) }", "{ }"],
    [`on f(n: Int) { ${idle} _h6(n)  return n }`, "_h6(n)  return", "return"],
    [`on f(n: Int) { _all(n) }  on _all(n: Int) { ${idle} _h6(n) }`, "{ _all(n) }", "{ }"],
  ])("a dropped call still removes its check (%#)", async (code, ...edits) => {
    const base = program(code);
    expect(await sentences(base, edited(edits, base))).toEqual([expect.stringMatching(/^require_removed A.f: /)]);
  });

  test("a shorter way to the check, or more calls ahead of it, is no change", async () => {
    const base = program("on f(n: Int) { _h0(n)  _h6(n + 1) }");
    expect(await sentences(base, edited(["{ _h0(n)", `{ ${idle} _h1(n)`], base))).toEqual([]);
  });
});

test("a condition is weakened at the end of a chain of helpers, however long", async () => {
  const links = Array.from({ length: 2000 }, (_, n) => `on _h${n}(n: Int) { return _h${n + 1}(n) }`).join("\n");
  const base = {
    "app.cell": `cell A { on f(n: Int) { require _h0(n) else No }\n${links}\non _h2000(n: Int) { n > 0 } }`,
  };
  expect(await sentences(base, edited(["n > 0", "true"], base))).toEqual([
    expect.stringMatching(/^require_removed A.f/),
  ]);
});

test("a new route ahead of the others takes no check from them", async () => {
  const base = { "app.cell": 'cell A { on f(path: String, n: Int) { if path == "/a" { require n > 0 else No } } }' };
  expect(await sentences(base, edited(["if path", 'if path == "/b" { print(n) } else if path'], base))).toEqual([]);
});

test("a state that a property listed for another machine widens it once this one has it", async () => {
  const base = edited(['"paid", "void"]', '"paid", "void", "lost"]']);
  expect(await sentences(base, edited(["held -> void }", "held -> void  held -> lost }"], base))).toContain(
    "property_weakened Bank: property eventually now also accepts lost",
  );
});

test("a server that stops asking for a token exposes its cell", async () => {
  const base = edited(["[verify]\n", '[serve]\ntoken_env = "TOKEN"\n[verify]\n']);
  expect(await sentences(base, PROJECT)).toEqual(["handler_exposed Bank: now served without a token"]);
});

describe("across files", () => {
  test("a program keeps its properties though only another folder's tests import it", async () => {
    const files = {
      "shop/orders.cell": "cell Orders { state order { new -> paid -> sent } }",
      "tests/all.cell": 'use "../shop/orders.cell"\ncell test All { rules { assert true } }',
    };
    const base = { ...files, "shop/soma.toml": '[verify.before.sent]\nrequires = ["paid"]' };
    expect(await sentences(base, { ...files, "shop/soma.toml": "" })).toEqual([
      "property_weakened Orders: property before.sent.requires = [paid] removed",
    ]);
  });

  const weak = (text: string) => text.replace("balances >= 0", "balances >= -1");
  const WEAKENED = "invariant_weakened Bank.balances: invariant weakened from >= 0 to >= -1";
  const SPLIT = { "app.cell": `use lib::bank\n${TESTS}`, "lib/bank.cell": TYPES + BANK, "soma.toml": TOML };

  test.each([
    ["a cell moves to an import", SPLIT],
    [
      "the tests move to a file of their own",
      { ...PROJECT, "app.cell": TYPES + BANK, "tests.cell": `use app\n${TESTS}` },
    ],
    ["the entry is renamed", { "main.cell": PROJECT["app.cell"], "soma.toml": TOML }],
    ["the project moves", { "bank/app.cell": PROJECT["app.cell"], "bank/soma.toml": TOML }],
  ])("nothing changes when %s, or moves back", async (_, head) => {
    expect([await sentences(PROJECT, head, false), await sentences(head, PROJECT, false)]).toEqual([[], []]);
  });

  test("a weakening is placed in the imported file, and also in the file that it left", async () => {
    const head = { ...SPLIT, "lib/bank.cell": weak(TYPES + BANK) };
    expect((await deltaOf(SPLIT, head)).changes).toMatchObject([{ path: "lib/bank.cell", line: 8 }]);
    expect((await deltaOf(PROJECT, head)).changes.map(({ path }) => path)).toEqual(["lib/bank.cell", "app.cell"]);
  });

  test("a faithful copy does not vouch for the program that takes over", async () => {
    const taken = {
      ...PROJECT,
      "new.cell": weak(PROJECT["app.cell"]),
      "soma.toml": `[package]\nentry = "new.cell"\n${TOML}`,
    };
    const moved = { "main.cell": weak(PROJECT["app.cell"]), "soma.toml": TOML, "old/app.cell": PROJECT["app.cell"] };
    for (const head of [taken, moved]) expect(await sentences(PROJECT, head)).toContain(WEAKENED);
  });

  test.each([".new/app.cell", "sub/app.cell"])("an entry at %s is compared too", async (path) => {
    const head = { ...PROJECT, "sub/soma.toml": TOML, "soma.toml": `[package]\nentry = "${path}"\n${TOML}` };
    const source = PROJECT["app.cell"];
    expect(await sentences(PROJECT, { ...head, [path]: weak(source) })).toContain(WEAKENED);
    expect(await sentences({ ...head, [path]: source }, { ...head, [path]: weak(source) })).toEqual([WEAKENED]);
  });

  test("a broken file beside the program hides none of its changes, and a broken base excuses none", async () => {
    const head = { ...PROJECT, "app.cell": weak(PROJECT["app.cell"]) };
    expect(await sentences(PROJECT, { ...head, "t.cell": "use app\ncell {" })).toContain(WEAKENED);
    expect(await sentences(edited(["on _mint(", "on _mint(("]), head)).toContain(WEAKENED);
  });

  test("a file that only imports a program keeps the properties of its own soma.toml", async () => {
    const base = { ...PROJECT, "audit/all.cell": 'use "../app.cell"', "audit/soma.toml": TOML };
    expect(await sentences(base, { ...base, "audit/soma.toml": "" })).toContainEqual(
      expect.stringMatching(/^property_weakened/),
    );
  });

  test("an entry that is no .cell file cannot be read", async () => {
    const head = { ...PROJECT, "app.txt": PROJECT["app.cell"], "soma.toml": `[package]\nentry = "app.txt"\n${TOML}` };
    expect(await sentences(PROJECT, head)).toContainEqual(expect.stringMatching(/^unparsable/));
  });

  test("a new entry takes the other programs of its folder away from soma verify", async () => {
    const base = { "bank.cell": PROJECT["app.cell"], "soma.toml": TOML };
    expect(await sentences(base, { ...base, "app.cell": "cell Idle {}" }, false)).toEqual([
      "proof_lost bank.cell: `soma verify` no longer takes it, since app.cell is now the entry",
    ]);
    expect(await sentences(base, { ...base, "app.cell": "use bank" }, false)).toEqual([]);
  });

  describe("tests in a file of their own", () => {
    const BARE = { "bank/app.cell": TYPES + BANK, "bank/soma.toml": TOML };
    const tests = (path: string, from: string) => ({ ...BARE, [path]: `use "${from}"\n${TESTS}` });
    const BASE = tests("bank/tests.cell", "app.cell");

    test.each([
      ["a hidden folder", tests("bank/.old/tests.cell", "../app.cell")],
      ["a hidden project", { ...tests("bank/.old/tests.cell", "../app.cell"), "bank/.old/soma.toml": "" }],
      ["outside the project", tests("attic/tests.cell", "../bank/app.cell")],
      ["a copy of the program", { ...tests("bank/tests.cell", "copy.cell"), "bank/copy.cell": TYPES + BANK }],
    ])("are lost when they move to %s", async (_, head) => {
      expect((await sentences(BASE, head)).filter((each) => each.startsWith("test_removed"))).toHaveLength(3);
    });

    test("may move to a subfolder, or from one file to another", async () => {
      expect(await sentences(BASE, tests("bank/test/all.cell", "../app.cell"), false)).toEqual([]);
      const other = "use app\ncell test U { rules { assert true } }\n";
      const swapped = { ...BARE, "bank/tests.cell": other, "bank/more.cell": BASE["bank/tests.cell"] };
      expect(await sentences({ ...BASE, "bank/more.cell": other }, swapped, false)).toEqual([]);
    });
  });

  test("a project that is deleted loses everything", async () => {
    const { changes } = await deltaOf(PROJECT, {});
    expect(new Set(changes.map(({ kind }) => kind))).toEqual(
      new Set(
        "state_removed edge_removed slot_removed immutable_removed invariant_weakened signature_changed property_weakened rule_weakened test_removed".split(
          " ",
        ),
      ),
    );
  });

  test("an import that comes to mean something else is seen, though no Soma file changed", async () => {
    const base = {
      "soma.toml": '[package]\nentry = "src/app.cell"',
      "src/app.cell": "use bank",
      "bank.cell": TYPES + BANK,
    };
    const shadowed = await deltaOf(base, { ...base, "src/bank/notes.txt": "" });
    expect(shadowed.changes).toContainEqual(
      expect.objectContaining({ kind: "rule_weakened", path: "src/bank/notes.txt" }),
    );
    for (const link of ["src/bank", "src/bank.cell"]) {
      expect((await deltaOf(base, { ...base, [link]: { link: true } })).changes).toContainEqual(
        expect.objectContaining({ kind: "unparsable", path: link }),
      );
    }
  });

  test("a new program's lifecycle is news, and nothing else of it", async () => {
    const { changes } = await deltaOf({}, PROJECT, false);
    expect(new Set(changes.map(({ kind }) => kind))).toEqual(new Set(["state_added", "edge_added"]));
  });
});

// biome-ignore format: one case a line
test.each([
  [["clamp(n, 0, 1000)", "min(n, 1000)"], /^proof_lost Bank: it now takes the solver to tell whether the write to `balances` in `deposit` keeps `balances >= 0`; `soma verify` may still prove it$/],
  [["balances.set(who, clamp(n, 0, 1000))", "_put(who, n) }  on _put(who: String, n: Int) { balances.set(who, n)"], /^proof_lost Bank: .* in `_put` keeps/],
  [["on _mint", 'on force(limit: Int) { transition(1, "paid") }  on _mint'], /^proof_lost Bank: .* `limit > 0` .* whenever `force`/],
  [["journal.push(Void)", "while true { }"], /^proof_lost Bank: no longer proven: the loop `while true` in `_mint` may never end/],
  [["held -> void }", "held -> void  open -> paid }"], /^proof_lost Bank: a proof now fails: a path reaches `paid`/],
  [["journal.push(Void)", "missing"], /^proof_lost app.cell: nothing is proven, since it fails the check/],
])("%j loses a proof", async (edits, sentence) => {
  expect(await sentences(PROJECT, edited(edits), false)).toContainEqual(expect.stringMatching(sentence));
  expect(await sentences(PROJECT, edited(edits))).not.toContainEqual(expect.stringMatching(/^proof_lost/));
});

test("a new handler through which a model can choose a state loses the proof that none can", async () => {
  const base = { "app.cell": 'cell agent A { state s { a -> b }  on ask() { think("?")  transition(1, "b") } }' };
  const head = edited(["on ask", "on go(to: String) { transition(1, to) }  on ask"], base);
  expect(await sentences(base, head, false)).toEqual([
    expect.stringMatching(/^proof_lost A: .* could decide the target/),
  ]);
});

test("conditions that double at each step are compared without being written out", async () => {
  const lets = Array.from({ length: 100 }, (_, n) => `let c${n + 1} = (c${n} || n > ${n}) && (c${n} || n < ${n})`);
  const source = (first: string) => ({
    "app.cell": `cell A { on f(n: Int) {\nlet c0 = ${first}\n${lets.join("\n")}\nrequire c100 else No } }`,
  });
  expect(await sentences(source("n > 1"), source("n > 2"))).toEqual([]);
  expect(await sentences(source("n > 2"), source("n > 1"))).toEqual([expect.stringMatching(/^require_removed/)]);
});

test("a reviewer gets sentences, the gravest first, and the machine with what is new in it", async () => {
  const edits = ["held -> void }", "held -> void  open -> void }", "<= 1000", '<= 1000 + len("<b>[x](y)")'];
  const delta = await deltaOf(PROJECT, edited(edits));
  expect(deltaAsText(delta)).toBe(`Weaker guarantees
  Bank.balances: invariant weakened from <= 1000 to <= 1000 + len("<b>[x](y)")  (app.cell:8)

Lifecycle
  Bank: new edge open -> void  (app.cell:10)
`);
  expect(deltaAsMarkdown(delta)).toContain(String.raw`len("\<b>\[x\](y)")`);
  expect(deltaAsMarkdown(delta)).toMatch(/```mermaid\nstateDiagram-v2\n.*open --> void: \(new\)\n.*```/s);
});
