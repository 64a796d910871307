/**
 * JSON Schemas (draft-07) of the files that people and other tools write. Editors can use them too.
 * Each `description` completes the sentence "<key> must be …", and so is also the error message.
 */

export type JsonSchema = Readonly<Record<string, unknown>>;

export const CONCERN_ID = /^[a-z0-9][a-z0-9-]*$/;
export const STATES = ["shadow", "active", "quarantined"] as const;
export const SEVERITIES = ["critical", "warning", "info"] as const;

const DRAFT = "http://json-schema.org/draft-07/schema#";

function text(description: string): JsonSchema {
  return { type: "string", pattern: "\\S", description };
}

function choice(values: readonly string[]): JsonSchema {
  return { enum: values, description: `one of ${values.join(", ")}` };
}

function list(items: JsonSchema, description: string): JsonSchema {
  return { type: "array", minItems: 1, items, description };
}

function oneOrMany(item: JsonSchema): JsonSchema {
  const many = list(item, "one value, or a list of at least one");
  // biome-ignore lint/suspicious/noThenProperty: `then` is JSON Schema's keyword.
  return { if: { type: "array" }, then: many, else: item };
}

function record(description: string, properties: Record<string, JsonSchema>, required: string[]): JsonSchema {
  return { type: "object", description, properties, required, additionalProperties: false };
}

const commitId = { type: "string", pattern: "^[0-9a-f]{7,64}$", description: "7 to 64 lower-case hex digits" };
const schemaVersion = { const: 1, description: "1" };
const globs = oneOrMany(text("a glob such as 'src/**'"));
const expressions = oneOrMany({ type: "string", minLength: 1, description: "a regular expression, in single quotes" });

const trigger = {
  ...record(
    "a trigger with at least one key, such as paths or added",
    {
      paths: globs,
      exclude: globs,
      change: oneOrMany(choice(["added", "modified", "deleted", "renamed"])),
      added: expressions,
      removed: expressions,
      code: oneOrMany(text("an ast-grep pattern, in single quotes")),
      structure: oneOrMany(text("a kind of structural change")),
      unless_changed: globs,
    },
    [],
  ),
  minProperties: 1,
};

/** The front matter of `<docs_dir>/concerns/<id>.md`. */
export const concernSchema: JsonSchema = {
  $schema: DRAFT,
  title: "Soma concern",
  ...record(
    "a mapping with title, severity and when",
    {
      title: text("a line of text"),
      severity: choice(SEVERITIES),
      born: { ...commitId, type: ["string", "null"], description: `${commitId.description}, or null` },
      state: choice(STATES),
      tolerance: { type: "number", minimum: 0, maximum: 1, description: "a rate from 0 to 1, such as 0.05" },
      when: oneOrMany(trigger),
      rubric: { ...list(text("a yes/no question, in quotes if it holds a colon"), "a list of questions"), minItems: 0 },
    },
    ["title", "severity", "when"],
  ),
};

function setSchema(title: string, expectation: string): JsonSchema {
  const id = { type: "string", description: "a concern's id" };
  const entry = record(
    `a mapping with commit and ${expectation}`,
    {
      commit: commitId,
      [expectation]: list(id, "a list of concern ids, such as [test-deleted]"),
      note: { type: ["string", "number", "null"], description: "text, in quotes if it holds a colon" },
    },
    ["commit", expectation],
  );
  const entries = { type: ["array", "null"], items: entry, description: "a list" };
  const properties = { schemaVersion, entries };
  return {
    $schema: DRAFT,
    title,
    ...record("a mapping with schemaVersion and entries", properties, ["schemaVersion"]),
  };
}

export const recallSchema: JsonSchema = setSchema("Soma recall set", "expect_fire");
export const toleranceSchema: JsonSchema = setSchema("Soma tolerance set", "expect_silent");

const structuralChange = record(
  "an object with kind, path, subject and detail",
  {
    kind: text("a name such as slot_removed"),
    path: text("a path relative to the repository root"),
    line: { type: "integer", minimum: 1, description: "a line number, from 1" },
    subject: { type: "string", description: "text" },
    detail: { type: "string", description: "text" },
  },
  ["kind", "path", "subject", "detail"],
);

export const deltaSchema: JsonSchema = {
  $schema: DRAFT,
  title: "Soma structural delta",
  ...record(
    "an object with schemaVersion and changes",
    { schemaVersion, changes: { type: "array", items: structuralChange, description: "a list" } },
    ["schemaVersion", "changes"],
  ),
};
