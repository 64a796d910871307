import { createHash } from "node:crypto";
import { join } from "node:path";
import { expect, it } from "vitest";
import type { Files } from "../../../test-repos/build";
import { seededRandom } from "../../../test-repos/large";
import { canonicalDiff } from "../src";
import { branch, history, numbered } from "./fixtures";

async function diffOf(base: Files, change: Files) {
  const repo = await branch(base, change);
  const { bytes, delta_sha } = await canonicalDiff(repo.repository, { commit: "HEAD" });
  return { ...repo, text: Buffer.from(bytes).toString(), delta_sha };
}

it("is byte for byte git's own format, for every kind of file and change", async () => {
  const { text, delta_sha, git } = await diffOf(
    {
      "a.b": "1\n",
      "a/b": numbered(30, "#"),
      binary: "\0a",
      "becomes-link": "text\n",
      "becomes-folder": "file\n",
      emptied: "x\n",
      gone: "bye",
      mode: "same\n",
      "mode and text": "old\n",
      module: { submodule: "1".repeat(40) },
    },
    {
      "a.b": "1",
      "a/b": numbered(30, "#").replace("# 2\n", "").replace("# 9\n", "# nine\n").replace("# 17\n", "# 17\r\n"),
      binary: "\0b",
      "becomes-link": { symlink: "a/b" },
      "becomes-folder/inner": "file\n",
      emptied: "",
      empty: "",
      gone: null,
      mode: { executable: "same\n" },
      "mode and text": { executable: "new\n" },
      module: { submodule: "2".repeat(40) },
      'naïve "name"\t.txt': "é\n",
      "😀": "astral sorts after U+FF21 in bytes, and before it in UTF-16\n",
      Ａ: "wide\n",
    },
  );
  expect(text).toBe(`${git("diff", "--full-index", "--no-renames", "HEAD~", "HEAD")}\n`);
  expect(delta_sha).toBe(createHash("sha256").update(text).digest("hex"));
});

/** Few distinct lines, so that many edit scripts tie and the diff library's choice among them is pinned too. */
function randomChange(seed: number): [Files, Files] {
  const random = seededRandom(seed);
  const LINES = ["a\n", "b\n", "ab\n", "\n", "a\r\n", "--- x\n", "+y\n", "@@ -1 +1 @@\n", "\\ z\n", "\xe9\xff\n", "\r"];
  const lines = (most: number) => Array.from({ length: random(most) }, () => LINES[random(LINES.length)]);
  const bytes = (parts: string[]) => Buffer.from(parts.join("") + (random(4) === 0 ? "b" : ""), "latin1");
  const [base, change] = [{}, {}];
  for (let file = 0; file < 150; file++) {
    const path = `${["", "d/", "d/e f/", "ü/"][random(4)]}${file}`;
    const content = lines(file % 10 === 0 ? 400 : 40);
    if (random(10) > 0) base[path] = bytes(content);
    for (let edits = random(file % 10 === 0 ? 60 : 5); edits > 0; edits--) {
      content.splice(random(content.length + 1), random(4), ...lines(4));
    }
    change[path] = random(10) > 0 ? bytes(content) : null;
  }
  return [base, change];
}

it.each([1, 2, 3, 4, 5])(
  "reproduces the commit's tree through git apply, on random text changes (seed %i)",
  async (seed) => {
    const repo = await branch(...randomChange(seed));
    repo.write({ ".git/patch": (await canonicalDiff(repo.repository, { commit: "HEAD" })).bytes });
    repo.git("read-tree", "main");
    repo.git("apply", "--cached", join(".git", "patch"));
    expect(repo.git("write-tree")).toBe(repo.git("rev-parse", "HEAD^{tree}"));
  },
);

// Stored ledgers re-derive only while this hash stays the same. Never update it: change the row's schema instead.
it("keeps its golden hash", async () => {
  expect((await diffOf(...randomChange(1))).delta_sha).toMatchInlineSnapshot(
    `"fe4df299a4747412b21835fe7dc01d990de0a40106e76ba9e2492fc3a06a9aaf"`,
  );
});

it("replaces a file as one hunk past 2,000 edits, and no sooner", async () => {
  const edited = (lines: number) => numbered(10, "head") + numbered(lines, "new") + numbered(10, "tail");
  const before = numbered(10, "head") + numbered(1000, "old") + numbered(10, "tail");
  const { text } = await diffOf({ at: before, past: before }, { at: edited(1000), past: edited(1001) });
  expect(text.match(/^@@.*/gm)).toEqual(["@@ -8,1006 +8,1006 @@", "@@ -1,1020 +1,1021 @@"]);
  expect(text).toContain("\n-head 1\n");
});

it("gives a file over 16 MiB its headers only", async () => {
  const { text } = await diffOf({ big: "small\n" }, { big: "x".repeat(16 * 1024 * 1024 + 1) });
  expect(text).toMatch(
    /^diff --git a\/big b\/big\nindex \w{40}\.\.\w{40} 100644\nBinary files a\/big and b\/big differ\n$/,
  );
});

it("runs from the merge base for a changeset, from the first parent for a merge, and refuses a root", async () => {
  const { repository } = await history([
    { name: "root", files: { a: "1\n" } },
    { name: "side", branch: "side", files: { b: "1\n" } },
    { name: "main", branch: "main", files: { a: "2\n" } },
    { name: "merge", branch: "merged", parents: ["main", "side"], files: { b: "1\n" } },
  ]);
  const { delta_sha } = await canonicalDiff(repository, { commit: "side" });
  expect((await canonicalDiff(repository, { base: "main", head: "side" })).delta_sha).toBe(delta_sha);
  expect((await canonicalDiff(repository, { commit: "merged" })).delta_sha).toBe(delta_sha);
  await expect(canonicalDiff(repository, { commit: "main~" })).rejects.toThrow("is a root commit");
});
