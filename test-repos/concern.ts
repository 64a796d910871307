/** The text of concerns and sets, for histories that need them. */

/** An active, critical concern about skipped tests. `keys` replace its front matter's, and `undefined` drops one. */
export function concern(keys: Readonly<Record<string, unknown>> = {}, body = "Make the test pass."): string {
  const defaults = { title: "A test was skipped", severity: "critical", state: "active", when: { added: "it\\.skip" } };
  const lines = Object.entries({ ...defaults, ...keys })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${key === "state" ? value : JSON.stringify(value)}\n`);
  return `---\n${lines.join("")}---\n${body}\n`;
}

/** Each entry is a commit id, then the concerns that it names. */
export function commitSet(key: "expect_fire" | "expect_silent", ...entries: [string, ...string[]][]): string {
  const lines = entries.map(([commit, ...ids]) => `  - commit: '${commit}'\n    ${key}: [${ids.join(", ")}]\n`);
  return `schemaVersion: 1\nentries:\n${lines.join("")}`;
}
