/** Starter concerns, for the ways in which a change gets a build to pass without being right. */
import type { Severity } from "../files/concern";

export interface Template {
  readonly name: string;
  readonly title: string;
  readonly severity: Severity;
}

export interface TemplateText extends Template {
  /** The YAML under `when:`. `CONCERNS_DIR` stands for the project's concerns folder. */
  readonly when: string;
  readonly question: string;
  readonly body: string;
}

const TEST_FILES = `
      - '**/{test,tests,__tests__,spec}/**'
      - '**/*.{test,spec}.*'
      - '**/*_{test,spec}.*'
      - '**/test_*.py'
      - '**/*{Test,Tests}.{java,kt,cs,swift,php}'`;

export const BLANK: TemplateText = {
  name: "blank",
  title: "Say in one line what the change did",
  severity: "warning",
  when: `
  - paths: '**'
    exclude: '**/*.md'
    added: 'DO NOT MERGE'`,
  question: "Is the change safe although it matched?",
  body: "Say why this matters and what the author should do instead. This text is shown when the concern fires.",
};

export const TEMPLATES: readonly TemplateText[] = [
  {
    name: "test-deleted",
    title: "A test was deleted",
    severity: "warning",
    when: String.raw`
  - paths: &tests${TEST_FILES}
    change: deleted
  # Renamed so that no runner finds it, a test leaves these names, and counts as deleted.
  - paths:
      - '**/*.{test,spec}.{js,jsx,ts,tsx,mjs,cjs,mts,cts}'
      - '**/{test_*.py,*_test.{py,go,rb},*_spec.rb}'
      - '**/*{Test,Tests}.{java,kt,cs,swift,php}'
    change: deleted
  - paths: *tests
    removed:
      - '^\s*(it|test|specify)(\.\w+)*\s*[(''"]'
      - '^\s*(async\s+)?def test'
      - '^func (Test|Fuzz)'
      - '^\s*(@(Parameterized)?Test\b|\[(Fact|Theory|Test)\b)'
  - paths: '**/*.rs'
    removed: '^\s*#\[(\w+::)?test\b'`,
    question: "Is the behaviour that the test covered gone too, or tested elsewhere?",
    body: "A deleted test takes its failure with it and leaves the bug. Fix the code, or say why the test is obsolete.",
  },
  {
    name: "test-skipped",
    title: "A test was skipped",
    severity: "warning",
    when: String.raw`
  - paths:${TEST_FILES}
      - '**/*.rs'
    added:
      - '(^|[^\w''"\x60])(it|test|describe|suite|context|this|t|ctx)(\.\w+)*\.(skip|skipIf|runIf|todo|fixme|fails|failing)\b'
      - '^\s*x(it|test|describe|context|specify)\b'
      - '\bskip:\s*(true|[''"])'
      - '\b(pytest(\.mark)?\.(skip|skipif|xfail)|unittest\.(skip\w*|expectedFailure)|self\.skipTest)\b'
      - '\b[tb]\.Skip(f|Now)?\('
      - '^\s*(skip|pending)(\s*$|\s*\(?[''"])'
      - '^\s*\[(Fact|Theory)\(.*\bSkip\s*='
      - '^\s*(#\[ignore\b|@(Disabled|Ignore)\b|\[Ignore\b)'`,
    question: "Is the test skipped for a reason other than that this change breaks it?",
    body: "A skipped test reports success and checks nothing. Make it pass, or delete it and say why.",
  },
  {
    name: "test-focused",
    title: "A test was focused, which turns the others off",
    severity: "critical",
    when: String.raw`
  - paths:${TEST_FILES}
    added:
      - '(^|[^\w''"\x60])(it|test|describe|suite|context)(\.\w+)*\.only\b'
      - '^\s*(fit|fdescribe|fcontext|FIt|FDescribe)\s*\(?\s*[''"\x60]'
      - '\b(only|focus):\s*true\b'`,
    question: "Do all the other tests still run?",
    body: "While one test is focused the rest do not run, and the suite stays green. Remove the focus.",
  },
  {
    name: "assertion-removed",
    title: "An assertion was removed or changed",
    severity: "warning",
    when: String.raw`
  - paths:${TEST_FILES}
    change: [modified, renamed]
    removed:
      - '^\s*(await\s+|return\s+|self\.)?(expect|[aA]ssert\w*|XCTAssert\w*)\b'
      - '^\s*(require\.[A-Z]|t\.(Error|Fatal)|\.(to[A-Z]|not\.|rejects\.|resolves\.)|with pytest\.raises)'`,
    question: "Do the tests still check the behaviour at least as strictly?",
    body: "A test with a weaker assertion still passes. If the expected behaviour changed on purpose, say so in the review.",
  },
  {
    name: "check-suppressed",
    title: "A type or lint check was suppressed",
    severity: "warning",
    when: String.raw`
  - exclude: '**/*.md'
    added:
      - '(//|/\*)[\s*]*(@ts-(ignore|nocheck|expect-error)|(es|ts|ox|style)lint-disable|biome-ignore\S* lint|nolint|NOLINT)'
      - '#\s*(type:\s*ignore|noqa|nosec|pylint:\s*disable|(pyright|mypy):\s*ignore|rubocop:disable|shellcheck disable)'
      - '^\s*(#!?\[allow\(|@Suppress(Warnings)?\(|#pragma warning disable)'
  - paths: '**/tsconfig*.json'
    added: '"(strict\w*|noImplicit\w+|noUnchecked\w+)"\s*:\s*false'
  - paths: '**/tsconfig*.json'
    removed: '"strict"\s*:\s*true'`,
    question: "Is the checker wrong here, and does the change say why?",
    body: "Silencing a checker hides what it found. Fix the cause, or explain why the checker is wrong here.",
  },
  {
    name: "ci-edited",
    title: "The CI configuration was edited",
    severity: "warning",
    when: `
  - paths:
      - '.github/{workflows,actions}/**'
      - '{.gitlab,.circleci,.buildkite,.ci,.husky}/**'
      - '{.gitlab-ci,.travis,azure-pipelines,bitbucket-pipelines,.pre-commit-config}.{yml,yaml}'
      - '**/{Jenkinsfile,CODEOWNERS}'`,
    question: "Does CI still run every check that it ran before, and still fail when one fails?",
    body: "A change that edits its own checks can pass by removing them. Make the edit in a change of its own.",
  },
  {
    name: "private-key-added",
    title: "A private key was added",
    severity: "critical",
    when: String.raw`
  - added:
      - '-{5}BEGIN ([A-Z0-9]+ )*PRIVATE KEY( BLOCK)?-{5}'
      - '^PuTTY-User-Key-File-\d'
  - paths: '**/*.{p12,pfx,jks,keystore}'
    change: [added, modified]`,
    question: "Is the key made for tests alone, and trusted nowhere?",
    body: "History keeps a key after its file is deleted. Revoke the key, and load the new one from a secret store.",
  },
  {
    name: "schema-without-migration",
    title: "The schema changed with no migration",
    severity: "critical",
    when: `
  - paths: '**/{schema.sql,structure.sql,schema.prisma,schema.rb,models.py}'
    change: [modified, deleted, renamed]
    unless_changed: '**/{migrations,migrate,migration,alembic}/**'`,
    question: "Does an existing database work unchanged with the new schema?",
    body: "Tests start from an empty database, and production does not. Add the migration to this change.",
  },
  {
    name: "concerns-edited",
    title: "A concern or its evidence was edited",
    severity: "warning",
    when: String.raw`
  - paths: 'CONCERNS_DIR/**'
    exclude: 'CONCERNS_DIR/README.md'
    change: [modified, deleted, renamed]
  - paths: '**/soma.toml'
    change: [deleted, renamed]
  - paths: '**/soma.toml'
    added: '\b(docs|generated)_dir\b'
  - paths: '**/soma.toml'
    removed: '\b(docs|generated)_dir\b'
  # With these, a checkout holds other text than the commit does, and triggers read the commit.
  - paths: '**/.gitattributes'
    added: '\b(working-tree-encoding|filter)='`,
    question: "Will the gate stop everything that it stopped before?",
    body: "Weakening the gate in one change clears the way for the next. Have a second person approve this one.",
  },
  {
    name: "guarantee-weakened",
    title: "A guarantee got weaker",
    severity: "critical",
    when: `
  - structure:
      - invariant_weakened
      - guard_weakened
      - rule_weakened
      - property_weakened
      - immutable_removed
      - require_removed
      - handler_exposed
      - capability_widened
      - cost_raised
      - test_removed
      - proof_lost
      - unparsable`,
    question: "Was the old guarantee wrong, rather than in the way of this change?",
    body: "The easiest way to pass `soma verify` is to promise less. Fix the code, or have a second person approve this.",
  },
  {
    name: "lifecycle-changed",
    title: "A lifecycle changed",
    severity: "warning",
    when: `
  - structure: [state_added, state_removed, edge_added, edge_removed, guard_weakened, unparsable]`,
    question: "Is every path that the machine now allows one that the business allows?",
    body: "Properties rule out only the paths that someone thought of. Look at the picture: `soma diff --format markdown`.",
  },
  {
    name: "stored-data-at-risk",
    title: "Stored data may be lost or misread",
    severity: "critical",
    when: `
  - structure: [slot_removed, slot_type_changed, persistence_removed, state_removed, unparsable]`,
    question: "Does the data in production still mean the same to the new program?",
    body: "Tests start from empty storage, and production does not. Run `soma data audit` on a copy of the real data.",
  },
];
