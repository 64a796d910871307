import { createRequire } from "node:module";
import { expect, it } from "vitest";
import { readLedger, takeCensus, tryConcern, validateConcerns } from "../src";
import { formatCheck, formatLedger, formatLedgerHtml, formatTrial, formatValidation } from "../src/reports";
import { branch, check, concern, SKIP } from "./fixtures";

const HOSTILE = "``` [link](http://x) <img src=x> \x1b[2J \x9b \u202e ##[error]x %0A \r::error::x {0}";
const HOSTILE_BASE = { [SKIP]: concern() };
const HOSTILE_CHANGE = {
  [`::stop-commands::a,b\n::error::${HOSTILE.replaceAll("/", "")}`]: `it.skip ${HOSTILE}\n`,
  "::error::binary\n# x": "\0",
  "docs/concerns/new.md": concern({ title: `${HOSTILE}\n# x` }, `${HOSTILE}\n\`\`\`\n::error::x\n# x`),
  "docs/concerns/bad.md": concern({ [JSON.stringify(`\n::error::${HOSTILE}`)]: 1 }),
};

function expectInert(text) {
  expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Bidi_Control}]|##\[/u);
  expect(text).not.toMatch(/^\s*::(error::|stop-commands)/m);
}

it("reads as a review", async () => {
  const base = {
    [SKIP]: concern({ when: [{ added: "it\\.skip" }, { removed: "expect" }], rubric: ["Is it obsolete?"] }),
    "docs/concerns/docs.md": concern({ title: "Docs changed", state: "shadow", when: { paths: "*.txt" } }, ""),
    "test/a.js": "it('a');\nexpect(1);\n",
  };
  const report = await check(base, { [SKIP]: null, "test/a.js": "it.skip('a');\n", "a.txt": "1", "a.png": "\0" });
  expect(formatCheck(report, "markdown")).toMatchInlineSnapshot(`
    "# Concerns: red

    Stopped by skip, in \`test/a.js\`: \`it.skip('a');\`

    \`\`\`text
    merge base: b0c774fd00
    head: c01f31bcea
    delta_sha: a50ec4b95467d8769077df2bb4cea79e53f7da0082003bf6f0da4352a985ba53
    project root: .
    files changed: 4
    concerns gating: 1
    fired: 2
    not gating: docs (shadow)
    base versions gating: skip
    rubric: not evaluated
    \`\`\`

    ## docs: Docs changed

    [shadow; does not gate]

    - \`a.txt: added\`

    ## skip: A test was skipped

    [critical; red; base version, since it is deleted or moved in this changeset]

    - \`test/a.js:1: + it.skip('a');\`
    - \`docs/concerns/skip.md:5: - when: [{"added":"it\\\\.skip"},{"removed":"expect"}]\`
    - \`test/a.js:2: - expect(1);\`

    > Make the test pass.

    - To review: Is it obsolete?

    ## Unscanned

    \`\`\`text
    * a.png (binary)
    \`\`\`
    "
  `);
  expect(formatCheck(report, "github")).toMatchInlineSnapshot(`
    "::notice file=a.txt,title=docs::Docs changed [shadow; does not gate] a.txt: added
    ::error file=test/a.js,line=1,title=skip::A test was skipped [critical; red; base version, since it is deleted or moved in this changeset] test/a.js:1: + it.skip('a');%0AMake the test pass.
    ::error file=docs/concerns/skip.md,title=skip::A test was skipped [critical; red; base version, since it is deleted or moved in this changeset] docs/concerns/skip.md:5: - when: [{"added":"it\\\\.skip"},{"removed":"expect"}]%0AMake the test pass.
    ::error file=test/a.js,title=skip::A test was skipped [critical; red; base version, since it is deleted or moved in this changeset] test/a.js:2: - expect(1);%0AMake the test pass.
    ::notice::Unscanned: a.png (binary)
    merge base: b0c774fd00
    head: c01f31bcea
    delta_sha: a50ec4b95467d8769077df2bb4cea79e53f7da0082003bf6f0da4352a985ba53
    project root: .
    files changed: 4
    concerns gating: 1
    fired: 2
    not gating: docs (shadow)
    base versions gating: skip
    rubric: not evaluated
    "
  `);
});

it("lets no text of a change add Markdown, terminal codes or workflow commands", async () => {
  const report = await check(HOSTILE_BASE, HOSTILE_CHANGE);
  for (const format of ["markdown", "json", "sarif", "github"]) expectInert(formatCheck(report, format));
  expect(JSON.parse(formatCheck(report, "json"))).toEqual(report);
  const outsideCode = formatCheck(report).replace(/(?<!`)(`+)(?!`)[\s\S]*?(?<!`)\1(?!`)/g, "");
  expect(outsideCode).not.toMatch(/link|<img|# x|`/);
  expect(formatCheck(report, "github")).toMatch(
    /^::error file=%3A%3Astop-commands%3A%3Aa%2Cb[^:]*%250A[^:]*,line=1,title=skip::/m,
  );
});

it("keeps the other commands' text inert too", async () => {
  const { repository } = await branch(HOSTILE_BASE, HOSTILE_CHANGE);
  expectInert(formatTrial(await tryConcern(repository, "skip")));
  expectInert(formatValidation(await validateConcerns(repository)));
  expectInert(await tryConcern(repository, "bad").catch((error) => error.message));
});

it("writes SARIF that the 2.1.0 schema accepts", async () => {
  // The schema is draft-04, so it is read by the validator that its own package depends on.
  const fromPackage = createRequire(createRequire(import.meta.url).resolve("@microsoft/jest-sarif"));
  const ajv = new (fromPackage("ajv"))({ schemaId: "auto", meta: false, logger: false });
  ajv.addMetaSchema(fromPackage("ajv/lib/refs/json-schema-draft-04.json"));
  const validate = ajv.compile(fromPackage("./schemas/sarif-2.1.0-rtm.5.json"));
  const sarif = async (change) => JSON.parse(formatCheck(await check(HOSTILE_BASE, change), "sarif"));
  const busy = await sarif({ ...HOSTILE_CHANGE, [SKIP]: `${concern()}\n` });
  for (const log of [busy, await sarif({})]) expect([validate(log), validate.errors]).toEqual([true, null]);
  expect(busy.runs[0].results.map((result) => `${result.ruleId} ${result.level}`)).toEqual([
    "new note",
    "skip error",
    "skip note",
  ]);
  expect(validate({ ...busy, version: "2" })).toBe(false);
});

it("shows the ledger as a table, and as a page that needs nothing else", async () => {
  const { repository } = await branch(HOSTILE_BASE, HOSTILE_CHANGE);
  for (const day of [1, 2]) await takeCensus(repository, { last: 5, now: () => new Date(Date.UTC(2026, 5, day)) });
  const summary = await readLedger(repository);
  expect(formatLedger(summary)).toMatch(/^2026-06-02 +\w{10} +active +1 +1 +0 +1 +0 +0 +1 +1$/m);
  const page = formatLedgerHtml({ ...summary, trends: [...summary.trends, { ...summary.trends[1], id: "<script>" }] });
  expect(page.match(/<svg class="chart"/g)).toHaveLength(3);
  expect(page).toContain("<title>2026-06-02: 1 fire, 1 override</title>");
  expect(page).not.toMatch(/<script|src=|href=|url\(|NaN/);
});
