/** The computed delta through real git and the built command. packages/verify/test/delta.test.ts has every kind. */
import { expect, test } from "vitest";
import { GIT_ENV } from "../../../../test-repos/build";
import { commitSet } from "../../../../test-repos/concern";
import { folder, soma } from "../soma";
import { project } from "./project";

const VAULT = `cell Vault {
  memory {
    balances: Map<String, Int> [persistent]
    journal: List [persistent, immutable]
    invariant balances >= 0 && balances <= 1000
  }
  state deal { initial: open  open -> held  held -> paid { guard { n > 0 } }  held -> void }
  prove { kept: balances.len == old(balances.len) except [deposit] }
  on deposit(who: String, n: Int) { let cents = clamp(n, 0, 1000)  balances.set(who, cents) }
  on pay(id: String, n: Int) { transition(id, "paid") }
  on _mint() { journal.push(1) }
}
`;
const AUDIT = "cell Audit { memory { notes: List<Int> [persistent]  invariant notes > 0 } }\n";
const TESTS = 'cell test T { rules { assert deposit("a", 1) == ()\n assert_fails pay("a", 1) } }\n';
const AFTER = '[verify.after.void]\nnever = ["paid", "held"]\n';
const FILES = {
  "app.cell": `use audit\n${VAULT}${TESTS}`,
  "audit.cell": AUDIT,
  "soma.toml": `[verify]\neventually = ["paid", "void"]\n${AFTER}`,
};
const CONCERN = "docs/concerns/guarantee-weakened.md";

function edited(...edits: string[]) {
  const apply = (text: string) =>
    edits.reduce((all, from, n) => (n % 2 ? all : all.replaceAll(from, edits[n + 1])), text);
  const files = Object.fromEntries(Object.entries(FILES).map(([path, text]) => [path, apply(text)]));
  expect(files).not.toEqual(FILES);
  return files;
}

const FIRES = {
  "a bound is loosened": edited("balances >= 0", "balances >= -100"),
  "a conjunct is dropped": edited(" && balances <= 1000", ""),
  "a never entry is removed": edited('"paid", "held"]', '"paid"]'),
  "a table is removed": edited(AFTER, ""),
  "a state joins eventually": edited('"paid", "void"]', '"paid", "void", "held"]'),
  "cells is narrowed": edited("[verify]\n", '[verify]\ncells = ["Audit"]\n'),
  "a handler joins except": edited("[deposit]", "[deposit, pay]"),
  "immutable is removed": edited(", immutable", ""),
  "a guard is removed": edited("{ guard { n > 0 } }", ""),
  "a private handler becomes public": edited("_mint", "mint"),
  "an assertion is deleted": edited('assert_fails pay("a", 1)', ""),
  "an import is weakened": edited("notes > 0", "notes >= 0"),
  "the program no longer parses": edited("on pay(", "on pay(("),
};

const SILENT = {
  "a bound is tightened": edited("balances >= 0", "balances >= 10"),
  "the file is reformatted": edited("  ", "\n\t// note\n"),
  "declarations are reordered": edited(TESTS, "", "use audit\n", `use audit\n${TESTS}`),
  "a cell moves to another file": edited(VAULT, "", AUDIT, AUDIT + VAULT),
  "a local is renamed": edited("cents", "amount"),
};

/** Each change is a branch of its own, one commit from main. */
function history() {
  const changes = Object.entries({ ...FIRES, ...SILENT });
  const steps = changes.map(([name, files], n) => ({ name, files, branch: `change-${n}`, parents: ["base"] }));
  const repo = project([{ name: "base", files: FILES }, ...steps]);
  repo.git("checkout", "--quiet", "main");
  repo.concerns("init guarantee-weakened --template guarantee-weakened");
  return { ...repo, diff: (...args: string[]) => soma(repo.root, ["diff", ...args], { env: GIT_ENV }) };
}

test("guarantee-weakened fires on each weakening, and on nothing that keeps the meaning", () => {
  const { concerns, write, id } = history();
  const entries = (changes: object) => Object.keys(changes).map((name) => [id(name), "guarantee-weakened"]);
  write({
    "docs/concerns/recall.yaml": commitSet("expect_fire", ...entries(FIRES)),
    "docs/concerns/tolerance.yaml": commitSet("expect_silent", ...entries(SILENT)),
  });
  expect(concerns("recall")).toMatchObject({ status: 0, stdout: expect.stringContaining("13 of 13") });
  expect(concerns("tolerance --git embedded")).toMatchObject({ status: 0, stdout: expect.stringContaining("0 of 5") });
});

test("a change that weakens a rule and deletes the concern is stopped, counted and re-derived", () => {
  const { concerns, write, read, commit, git } = history();
  write({ [CONCERN]: read(CONCERN).replace("shadow", "active") });
  commit("Guard the guarantees");
  write({ ...FIRES["a bound is loosened"], [CONCERN]: null });
  const sentence = "Vault.balances: invariant weakened from >= 0 to >= -100";
  expect(concerns("check --check")).toMatchObject({ status: 1, stdout: expect.stringContaining(sentence) });

  git("checkout", "--quiet", "--", CONCERN);
  commit("Allow overdrafts");
  expect(concerns("try guarantee-weakened").stdout).toContain(sentence);
  expect(JSON.parse(concerns("census --last 2 --json").stdout).rows).toMatchObject([{ fired: 1, overrides: 1 }]);
  expect(concerns("ledger --verify --strict").status).toBe(0);
});

test("soma diff tells a reviewer the same, for the working tree or a commit", () => {
  const { diff, write, id } = history();
  expect(diff()).toEqual({ status: 0, stdout: expect.stringMatching(/^No change to guarantees.*\n$/), stderr: "" });
  write(edited("held -> void }", "held -> void  open -> void }"));
  expect(diff("HEAD").stdout).toBe("Lifecycle\n  Vault: new edge open -> void  (app.cell:8)\n");
  expect(diff("--format", "markdown").stdout).toContain("open --> void: (new)");
  expect(JSON.parse(diff("main", "--head", id("an import is weakened"), "--json").stdout)).toEqual({
    schemaVersion: 1,
    changes: [
      {
        kind: "invariant_weakened",
        path: "audit.cell",
        line: 1,
        subject: "Audit.notes",
        detail: "invariant weakened from > 0 to >= 0",
      },
    ],
  });
  expect(diff("nowhere")).toMatchObject({ status: 2, stderr: expect.stringContaining("'nowhere' is not a commit") });
  expect(soma(folder(), ["diff"], { env: GIT_ENV })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("git"),
  });
});

test("soma init gives a new project the three concerns, in shadow", () => {
  const { root, concerns } = project([]);
  soma(root, ["init"]);
  expect(concerns("validate").status).toBe(0);
  expect(JSON.parse(concerns("list --json").stdout).concerns).toMatchObject(
    ["guarantee-weakened", "lifecycle-changed", "stored-data-at-risk"].map((id) => ({ id, state: "shadow" })),
  );
});
