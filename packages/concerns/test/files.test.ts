import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { load } from "js-yaml";
import { describe, expect, it } from "vitest";
import {
  concernSchema,
  deltaSchema,
  initConcern,
  listConcerns,
  recallSchema,
  toleranceSchema,
  validateConcerns,
} from "../src";
import { concern, history, SKIP } from "./fixtures";

const VALID = "---\ntitle: Café\nseverity: info\nborn: '3f2a9c1'\nstate: shadow\nwhen:\n  paths: 'src/**'\n---\nBody\n";

async function problemsOf(files) {
  const repo = await history([]);
  repo.write(files);
  const { problems } = await validateConcerns(repo.repository);
  return problems.map(
    ({ path, line, key, message }) => `${path.replace("docs/concerns/", "")}:${line} [${key}] ${message}`,
  );
}

describe("a concern file", () => {
  it("reads the same with a BOM, CRLF, stray blank lines or no body, and defaults its optional keys", async () => {
    const repo = await history([]);
    const forms = [
      VALID,
      `\uFEFF${VALID.replaceAll("\n", "\r\n")}`,
      `\n${VALID.replaceAll("---", "--- ")}`,
      VALID.slice(0, -6),
    ];
    repo.write(Object.fromEntries(forms.map((text, index) => [`docs/concerns/${index}.md`, text])));
    repo.write({
      [SKIP]: concern({ state: undefined }),
      "docs/concerns/README.md": "# Ours",
      "docs/concerns/.#a.md": "",
    });
    const { concerns, problems } = await listConcerns(repo.repository);
    const same = { title: "Café", severity: "info", born: "3f2a9c1", state: "shadow", tolerance: 0 };
    expect(problems).toEqual([]);
    expect(concerns).toMatchObject([same, same, same, same, { id: "skip", state: "active", born: null, tolerance: 0 }]);
  });

  it("has each mistake named by file, line and key, with the nearest spelling", async () => {
    const edits = {
      "born-number": ["'3f2a9c1'", "1234e56"],
      "born-plain": ["'3f2a9c1'", "3f2a9c1"],
      "born-short": ["3f2a9c1", "3f2a9c"],
      "born-upper": ["3f2a9c1", "3F2A9C1"],
      "empty-trigger": ["\n  paths: 'src/**'", " {}"],
      "glob-absolute": ["src/**", "/src/**"],
      "glob-folder": ["src/**", "src/"],
      "glob-negated": ["'src/**'", "['src/**', '!src/gen/**']"],
      "glob-unquoted": ["'src/**'", "**/*.js"],
      key: ["paths", "path"],
      missing: ["severity: info\n", ""],
      regex: ["paths: 'src/**'", "- added:\n    - a\n    - '(?=b)'"],
      state: ["shadow", "actve"],
      tolerance: ["state: shadow", "tolerance: 1.5"],
      twice: ["state: shadow", "state: active\nstate: shadow"],
      unclosed: ["---\nBody", "Body"],
    };
    const files = Object.entries(edits).map(([id, [from, to]]) => [`docs/concerns/${id}.md`, VALID.replace(from, to)]);
    expect(await problemsOf(Object.fromEntries(files))).toMatchInlineSnapshot(`
      [
        "born-number.md:4 [born] born must be in quotes, as in '3f2a9c1', or YAML may read the commit id as a number.",
        "born-plain.md:4 [born] born must be in quotes, as in '3f2a9c1', or YAML may read the commit id as a number.",
        "born-short.md:4 [born] born must be 7 to 64 lower-case hex digits, or null, not '3f2a9c'.",
        "born-upper.md:4 [born] born must be 7 to 64 lower-case hex digits, or null, not '3F2A9C1'.",
        "empty-trigger.md:6 [when] when must be a trigger with at least one key, such as paths or added.",
        "glob-absolute.md:7 [paths] paths: '/src/**' must be relative to the repository root, with no '/' or '../' in front.",
        "glob-folder.md:7 [paths] paths: 'src/' names a folder, and only files match. Write 'src/**'.",
        "glob-negated.md:7 [paths] paths: '!src/gen/**' is negated. Put the glob, without '!', under exclude.",
        "glob-unquoted.md:7 [null] invalid YAML: unidentified alias "*/*.js". Indent with spaces, and put globs, patterns and text with a colon in single quotes.",
        "key.md:7 [path] unknown key 'path'. Did you mean 'paths'?",
        "missing.md:2 [severity] the key 'severity' is missing.",
        "regex.md:9 [added] added: '(?=b)' is not an RE2 expression, which has no lookaround or backreferences (error parsing regexp: invalid or unsupported Perl syntax: \`(?=\`).",
        "state.md:5 [state] state must be one of shadow, active, quarantined, not 'actve'. Did you mean 'active'?",
        "tolerance.md:5 [tolerance] tolerance must be a rate from 0 to 1, such as 0.05, not 1.5.",
        "twice.md:6 [null] invalid YAML: duplicated mapping key. Indent with spaces, and put globs, patterns and text with a colon in single quotes.",
        "unclosed.md:1 [null] the front matter is not closed. End it with a '---' line.",
      ]
    `);
  });

  it("is refused for its name, its encoding or being a symlink", async () => {
    const files = { [SKIP]: VALID, "docs/concerns/Skip.md": VALID, "docs/concerns/a_b.md": VALID };
    expect(await problemsOf({ ...files, "docs/concerns/wide.md": Buffer.from(`\uFEFF${VALID}`, "utf16le") })).toEqual([
      expect.stringMatching(/^Skip.md.*skip.md differ only in case/),
      expect.stringMatching(/^a_b.md.*lower-case letters, digits and hyphens/),
      expect.stringMatching(/^wide.md.*Save it as UTF-8/),
    ]);
    const repo = await history([{ name: "one", files: { "real.md": VALID, [SKIP]: { symlink: "../../real.md" } } }]);
    expect((await validateConcerns(repo.repository)).problems).toMatchObject([{ path: SKIP, message: /symlink/ }]);
    repo.write({ docs: null });
    symlinkSync(".", join(repo.root, "docs"));
    expect((await validateConcerns(repo.repository)).problems).toMatchObject([{ path: "docs" }]);
    await expect(initConcern(repo.repository, "a")).rejects.toThrow("docs: this is a symlink");
  });
});

it.each([
  [SKIP, concern({ when: undefined }).replace("\n---", "\nwhen:\n  paths: “test/**”\n---"), /:6 .*a curly quote/],
  [SKIP, concern({ when: undefined }).replace("\n---", "\nwhen:\n  added: \u00a0'a'\n---"), /:6 .*a no-break space/],
  [SKIP, concern().replace("severity: ", "severity:\u00a0"), /:3 .*a no-break or zero-width space/],
  [SKIP, concern().replaceAll("\n", "\r"), /:1 .*lines end in CR alone/],
  [
    SKIP,
    concern({ when: undefined }).replace("\n---", "\nwhen:\n  added: |\n    a\n---"),
    /:6 .*ends in a line break/s,
  ],
  [SKIP, concern({ when: { added: "\bTODO\b" } }), /:5 .*Use single quotes/],
  [SKIP, concern({ when: { paths: "src/**, lib/**" } }), /:5 .*a space after a comma/],
  [SKIP, concern({ when: { paths: "**/*.{js, ts}" } }), /:5 .*a space after a comma/],
  ["soma.toml", 'docs_dir = "a"\rgenerated_dir = "b"\r', /:1 .*lines end in CR alone/],
  ["soma.toml", '\ndocs_dir =\u00a0"a"\n', /:2 .*a no-break or zero-width space/],
  ["docs/concerns/recall.yaml", "```yaml\nschemaVersion: 1\n```\n", /:1 .*a Markdown fence/],
])("what a paste or an editor slipped into %s is named (%#)", async (path, text, message) => {
  expect(await problemsOf({ [path]: text })).toEqual([expect.stringMatching(message)]);
});

it.each([
  ['docs_dir = "../out"', "soma.toml:1 [docs_dir] docs_dir must be a relative path"],
  ['\ngenerated_dir = "/tmp"', "soma.toml:2 [generated_dir] generated_dir must be a relative path"],
  ['generated_dir = ".git/x"', "inside the repository"],
  ['generated_dir = "docs"', "a folder of its own"],
  ["docs_dir = 1", "in quotes"],
  ['doc_dir = "notes"', "Did you mean 'docs_dir'?"],
  ['[verify]\ndocs_dir = "notes"', "soma.toml:2 [docs_dir] docs_dir is under [verify]"],
  ["\n\n[broken", "soma.toml:3 "],
])("soma.toml is refused for %j", async (text, message) => {
  expect(await problemsOf({ "soma.toml": text })).toEqual([expect.stringContaining(message)]);
});

describe("init", () => {
  it("writes a valid shadow concern born at HEAD, creates soma.toml, and never overwrites", async () => {
    const repo = await history([{ name: "one" }]);
    expect((await initConcern(repo.repository, "skip")).created).toEqual([SKIP, "soma.toml"]);
    expect(repo.read(SKIP)).toContain(`born: '${repo.id("one")}'\nstate: shadow\ntolerance: 0\n`);
    expect(await validateConcerns(repo.repository)).toEqual({ concerns: 1, problems: [] });
    await expect(initConcern(repo.repository, "skip")).rejects.toThrow("already exists");
    await expect(initConcern(repo.repository, "../out")).rejects.toThrow("cannot be an id");
    await expect(initConcern(repo.repository, "a", { template: "test-skiped" })).rejects.toThrow("'test-skipped'?");
  });

  it("is born null before the first commit, and follows docs_dir", async () => {
    const repo = await history([]);
    repo.write({ "soma.toml": '\uFEFFdocs_dir = "./my notes/"\r\n' });
    expect((await initConcern(repo.repository, "a")).created).toEqual(["my notes/concerns/a.md"]);
    expect(repo.read("my notes/concerns/a.md")).toContain("born: null\n");
  });
});

it("exports schemas that a strict validator accepts and applies", () => {
  const ajv = new Ajv({ allowUnionTypes: true });
  expect(ajv.validate(concernSchema, load(VALID.split("---")[1]))).toBe(true);
  expect(ajv.validate(recallSchema, { schemaVersion: 1, entries: [{ commit: "abcdef1", expect_fire: ["a"] }] })).toBe(
    true,
  );
  expect(
    ajv.validate(toleranceSchema, { schemaVersion: 1, entries: [{ commit: "abcdef1", expect_fire: ["a"] }] }),
  ).toBe(false);
  expect(ajv.validate(deltaSchema, { schemaVersion: 1, changes: [] })).toBe(true);
});
