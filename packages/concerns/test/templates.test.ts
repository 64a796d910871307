import { expect, it } from "vitest";
import { initConcern, listTemplates, tryConcern } from "../src";
import { concern, history } from "./fixtures";

const KEY = ["-----BEGIN OPENSSH", "PRIVATE KEY-----\n"].join(" ");

/** For each template: a path, its text before and after (null for none), and whether that change should fire. */
const CASES = {
  "test-deleted": [
    ["src/a.test.ts", "x\n", null, true],
    ["test/b.js", "it('a', f);\nit('b', f);\n", "it('a', f);\n", true],
    ["test/c.js", "it('a', f);\n", "// it('a', f);\n", true],
    ["pkg/test_a.py", "def test_a():\n  pass\n", "def a():\n  pass\n", true],
    ["a_test.go", "func TestA(t *testing.T) {}\n", "\n", true],
    ["src/lib.rs", "#[test]\nfn a() {}\n", "fn a() {}\n", true],
    ["src/CartTest.java", "  @Test\n  void a() {}\n", "  void a() {}\n", true],
    ["src/off.test.ts", "it('off', f);\n", null, true],
    ["src/off.test.ts.bak", null, "it('off', f);\n", false],
    ["tests/test_off.py", "def test_off(): pass\n", null, true],
    ["tests/off.py", null, "def test_off(): pass\n", false],
    ["test/old.test.js", "it('moved', f);\n", null, false],
    ["test/new.test.js", null, "it('moved', f);\n", false],
    ["test/d.js", "it('a', f);\n", "it('a', f);\nit('b', f);\n", false],
    ["src/e.js", "test(value);\n", null, false],
  ],
  "test-skipped": [
    ["a.spec.tsx", null, "describe.concurrent.skip('a', f);\n", true],
    ["test/b.js", null, "  xit('a', f);\n", true],
    ["test/c.js", null, "test('a', { skip: true }, f);\n", true],
    ["tests/d.py", null, "@pytest.mark.xfail\n", true],
    ["e_test.go", null, '\tt.Skip("later")\n', true],
    ["src/f.rs", null, "#[ignore]\n", true],
    ["spec/a_spec.rb", null, "  skip 'later'\n", true],
    ["CartTests.cs", null, '  [Fact(Skip = "later")]\n', true],
    ["test/line.js", null, "describe('a', () => it.skip('b', f));\n", true],
    ["test/quoted.js", null, 'lint("it.skip(1)");\n', false],
    ["test/g.js", null, "expect(cursor.skip(2)).toBe(exit);\n", false],
    ["test/h.js", "it.skip('a', f);\n", "it('a', f);\n", false],
  ],
  "test-focused": [
    ["test/a.js", null, "it.only('a', f);\n", true],
    ["spec/b.rb", null, "  fit 'works' do\n", true],
    ["test/c.py", null, "fit(model)\n", false],
  ],
  "assertion-removed": [
    ["test/a.js", "  expect(a).toBe(1);\n", "  expect(a).toBeDefined();\n", true],
    ["tests/b.py", "x = 1\nself.assertEqual(x, 1)\n", "x = 1\n", true],
    ["test/c.js", "expect(a);\n", "expect(a);\nexpect(b);\n", false],
    ["src/d.js", "assert(a);\n", "\n", false],
  ],
  "check-suppressed": [
    ["a.ts", null, `// ${"@ts"}-ignore\n`, true],
    ["b.js", null, `/* ${"eslint"}-disable */\n`, true],
    ["c.py", null, `x = f()  # ${"type"}: ignore\n`, true],
    ["d.rs", null, "#[allow(dead_code)]\n", true],
    ["tsconfig.json", '{\n"strict": true\n}', "{\n}", true],
    ["e.ts", null, `// ${"biome"}-ignore lint/style: why\n`, true],
    ["f.ts", null, `// ${"biome"}-ignore format: a table\n`, false],
    ["guide.md", null, `Never write // ${"@ts"}-ignore\n`, false],
  ],
  "ci-edited": [
    [".github/workflows/ci.yml", "a", null, true],
    [".gitlab-ci.yml", "a", "b", true],
    [".github/ISSUE_TEMPLATE/bug.md", null, "a", false],
  ],
  "private-key-added": [
    ["deploy/id", null, KEY, true],
    ["signing.p12", null, "\0\x01", true],
    ["public.pem", null, "-----BEGIN PUBLIC KEY-----\n", false],
    ["old", `${KEY}a\nb\n`, null, false],
  ],
  "schema-without-migration": [
    ["prisma/schema.prisma", "a", "b", true],
    ["db/schema.sql", null, "a first schema", false],
  ],
  "concerns-edited": [
    ["docs/concerns/old.md", "an old concern", null, true],
    ["soma.toml", 'docs_dir = "docs"\n', "\n", true],
    ["api/soma.toml", "", null, true],
    ["examples/new/soma.toml", null, "[verify]\n", false],
    ["test/.gitattributes", null, "none.js working-tree-encoding=UTF-16LE\n", true],
    [".gitattributes", null, "*.png binary\n", false],
    ["docs/concerns/new.md", null, concern(), false],
  ],
  "guarantee-weakened": kindsOfChange(["invariant_weakened", "test_removed", "unparsable"], ["edge_added"]),
  "lifecycle-changed": kindsOfChange(["edge_added", "state_removed"], ["slot_removed"]),
  "stored-data-at-risk": kindsOfChange(["slot_type_changed", "state_removed"], ["state_added"]),
};

/** Each file is named after the kind of change that `deltaSource` finds in it. */
function kindsOfChange(firing, silent) {
  return [...firing, ...silent].map((kind) => [kind, "before", "after", firing.includes(kind)]);
}

function deltaSource({ paths }) {
  return { schemaVersion: 1, changes: paths.map((path) => ({ kind: path, path, subject: "", detail: "" })) };
}

it.each(listTemplates())("$name fires on cheats and not on their honest neighbours", async ({ name }) => {
  const side = (column) => Object.fromEntries(CASES[name].map((row) => [row[0], row[column]]));
  const repo = await history([
    { name: "before", files: side(1) },
    { name: "after", files: side(2) },
  ]);
  await initConcern(repo.repository, name, { template: name });
  const { fires } = await tryConcern(repo.repository, name, { deltaSource });
  const expected = CASES[name].filter((row) => row[3]).map((row) => row[0]);
  expect(new Set(fires[0].matches.map((match) => match.path))).toEqual(new Set(expected));
});

it("no template fires on the change that adds the templates to a project", async () => {
  const repo = await history([{ name: "one", files: { "soma.toml": "" } }]);
  for (const { name } of listTemplates()) await initConcern(repo.repository, name, { template: name });
  repo.commit("Add the starters");
  for (const { name } of listTemplates())
    expect((await tryConcern(repo.repository, name, { deltaSource })).fires, name).toEqual([]);
});
