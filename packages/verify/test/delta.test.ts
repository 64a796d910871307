/** These cases are part of the ledger's format: a census is re-derived through them, so their kinds must not change. */
import { describe, expect, test } from "vitest";
import { deltaAsMarkdown, deltaAsText, structuralDelta } from "../src/delta";

type Texts = Record<string, string | { link: true }>;

function treeOf(texts: Texts) {
  return {
    async list(folder: string) {
      const prefix = folder && `${folder}/`;
      const inside = Object.keys(texts).filter((path) => path.startsWith(prefix));
      const kindOf = (path: string) => (typeof texts[path] === "string" ? "file" : texts[path] ? "symlink" : "folder");
      const names = inside.map((path) => path.slice(prefix.length).split("/")[0]);
      return new Map(names.map((name) => [name, { kind: kindOf(prefix + name) }]));
    },
    read: async (path: string) => new TextEncoder().encode(texts[path] as string),
  };
}

function deltaOf(base: Texts, head: Texts, withoutProofs = true) {
  const paths = Object.keys({ ...base, ...head }).filter((path) => base[path] !== head[path]);
  return structuralDelta({ paths, base: treeOf(base), head: treeOf(head), withoutProofs });
}

async function sentences(base: Texts, head: Texts, withoutProofs = true) {
  const { changes } = await deltaOf(base, head, withoutProofs);
  return [...new Set(changes.map(({ kind, subject, detail }) => `${kind} ${subject}: ${detail}`))];
}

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
  [["held -> void }", "* -> void except [paid] }"], "edge_added Bank: new edge open -> void"],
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
  [[" && balances <= 1000", ""], "invariant_weakened Bank.balances: invariant balances <= 1000 removed"],
  [["balances <= 1000", '(balances <= 1000 || key == "me")'], expect.stringMatching(/^invariant_weakened .* from <= 1000 to .*\|\|/)],
  [["Map<String, Int> [persistent]", "Map<String, Float> [ephemeral]"], "slot_type_changed Bank.balances: type changed from Map<String, Int> to Map<String, Float>", "persistence_removed Bank.balances: no longer [persistent]"],
  [["cents: Int", "cents: Float"], "slot_type_changed Bank.journal: the fields of the stored variant Paid changed"],
  [[", immutable", ""], "immutable_removed Bank.journal: no longer [immutable]"],
  [["journal", "log"], "slot_removed Bank.journal: slot removed", "immutable_removed Bank.journal: no longer [immutable]"],
  [["_mint", "mint"], "handler_exposed Bank.mint: now public; it was the private _mint"],
  [["_mint(who", "gift(whom"], "handler_exposed Bank.gift: now public; it was the private _mint"],
  [["on _mint", "on gift(w: String) { _mint(w) }  on _mint"], "handler_exposed Bank.gift: new public handler that only passes its call on to the private _mint"],
  [["return deposit(path, 1)", "_allow(path)"], "handler_exposed Bank.deposit: no longer behind `request`, so it is an endpoint of its own"],
  [["face {", "face { tool pay(id: String, n: Int)"], "handler_exposed Bank.pay: now a tool that a model may call"],
  [["[verify]\n", '[bus]\naccept = ["pay"]\n[verify]\n'], "handler_exposed Bank.pay: other programs may now send it events"],
  [["on look(url: String)", "on look(url: Any)"], "signature_changed Bank.look: signature changed from (url: String) to (url: Any)"],
  [["/v1/*", "/*"], "capability_widened Bank.look: tool may now reach https://rates.test/*"],
  [['[capability: "https://rates.test/v1/*"]', ""], "capability_widened Bank.look: tool no longer confined by any capability"],
  [["tokens: 100", "tokens: 101"], "cost_raised Bank: tokens bound raised from 100 to 101"],
  [["cost { tokens: 100 }", ""], "cost_raised Bank: tokens bound of 100 removed"],
  [["require n > 0 && ", "require "], "require_removed Bank.pay: require n > 0 removed"],
  [["?? 0\n", "?? 99\n"], "require_removed Bank.pay: require n <= limit changed, through what it reads or calls"],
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
  ["on _mint", "on total() { let all = balances.values  return sum(all) }  on _mint"], ["Void }", "Void  Late }"],
  ["/v1/*", "/v1/eur"], ["tokens: 100", "tokens: 99"], ["kept:", "conserved:"], [" except [deposit]", ""],
  ['"paid", "void"]', '"paid"]'], ['"paid", "held"]', '"held", "open", "paid"]'], ["requires =", "requires_all ="], ["[verify]\n", '[verify]\ncells = ["Bank"]\n'],
  ['get("a") >= 5', 'get("a") == 5'], ["cell test T", "cell test Renamed"],
  ["  ", " /* spaced */\t", "\n", "\r\n\r\n"], [TYPES, "", TESTS, TESTS + TYPES],
  ["open -> held  ", "", "held -> void", "held -> void  open -> held"],
])("%j to %j is no change", async (...edits) => {
  expect(await sentences(PROJECT, edited(edits), false)).toEqual([]);
});

describe("across files", () => {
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

test.each([
  [["clamp(n, 0, 1000)", "min(n, 1000)"], /^proof_lost Bank: invariant was proven, and no longer is: /],
  [["held -> void }", "held -> void  open -> paid }"], /^proof_lost Bank: precedence was proven, and now fails: /],
  [["journal.push(Void)", "missing"], /^proof_lost app.cell: nothing is proven, since it fails the check/],
])("%j loses a proof", async (edits, sentence) => {
  expect(await sentences(PROJECT, edited(edits), false)).toContainEqual(expect.stringMatching(sentence));
  expect(await sentences(PROJECT, edited(edits))).not.toContainEqual(expect.stringMatching(/^proof_lost/));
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
