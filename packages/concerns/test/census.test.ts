import { createHash } from "node:crypto";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { openLedger } from "@soma/ledger";
import { describe, expect, it } from "vitest";
import { canonicalDiff, readLedger, takeCensus, verifyLedger } from "../src";
import { formatCensus, formatVerification } from "../src/reports";
import { commitSet, concern, history, SKIP } from "./fixtures";

const LEDGER = ".soma/concern-ledger.jsonl";
const LOG = ".soma/verdicts.jsonl";
const RECALL = "docs/concerns/recall.yaml";
const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** The concern fires on `second` and `first`, in that order. */
async function project(keys = {}) {
  const repo = await history([
    { name: "root", files: { [SKIP]: concern(keys) } },
    { name: "first", files: { a: "it.skip(1)\n" } },
    { name: "quiet", branch: "side", files: { b: "1\n" } },
    { name: "second", branch: "main", files: { c: "it.skip(2)\n" } },
    { name: "merge", parents: ["second", "quiet"], files: { b: "1\n" } },
  ]);
  const deltaOf = async (name) => (await canonicalDiff(repo.repository, { commit: repo.id(name) })).delta_sha;
  const deltas = { first: await deltaOf("first"), second: await deltaOf("second") };
  const verdict = (name, pass) => `${JSON.stringify({ concern_id: "skip", delta_sha: deltas[name], pass })}\n`;
  const census = (options = {}) => takeCensus(repo.repository, { last: 10, ...options });
  return { ...repo, deltas, verdict, census, verify: (options = {}) => verifyLedger(repo.repository, options) };
}

/** Edits the first row and rehashes the whole chain, as a forger would. */
async function forge(repo, edit) {
  const rows = repo
    .read(LEDGER)
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  edit(rows[0]);
  repo.write({ [LEDGER]: null });
  await openLedger(join(repo.root, LEDGER)).append(rows.map(({ prev: _prev, row_sha256: _hash, ...row }) => row));
}

describe("a census", () => {
  it("appends exactly the documented row, and hides generated_dir from git", async () => {
    const repo = await project();
    const recall = commitSet("expect_fire", [repo.id("first").slice(0, 7), "skip"], [repo.id("second"), "another"]);
    const log = repo.verdict("first", false) + repo.verdict("first", true);
    repo.write({ [RECALL]: recall, [LOG]: log });
    await repo.census({ ref: "main", now: () => new Date("2026-03-04T05:06:07Z") });
    const ids = repo.git("rev-list", "--no-merges", "--min-parents=1", "main");
    const fire = (name) => ({ sha: repo.id(name), delta_sha: repo.deltas[name], outcome: "fired-and-overridden" });
    const line = repo.read(LEDGER).trimEnd();
    expect(JSON.parse(line)).toEqual({
      schema: "soma.concern-ledger.v1",
      ts: "2026-03-04T05:06:07.000Z",
      concern_id: "skip",
      rev_range: { ref: "main", head: repo.id("merge"), last: 10, commits: 3, hash: `sha256:${sha256(ids)}` },
      concern_sha256: sha256(concern()),
      state: "active",
      severity: "critical",
      fired: 2,
      fired_expected: 1,
      fired_unexpected: 1,
      never_fired: false,
      rubric_pass: 0,
      rubric_fail: 1,
      not_evaluated: 1,
      overrides: 2,
      fires: [
        { ...fire("second"), expected: false, disposition: "not_evaluated" },
        { ...fire("first"), expected: true, disposition: "rubric_fail" },
      ],
      inputs: { recall_sha256: sha256(recall), verdicts: { lines: 2, sha256: sha256(log.trimEnd()) } },
      prev: "genesis",
      row_sha256: sha256(line.replace(/"row_sha256":"\w+",/, "")),
    });
    await repo.census();
    expect(repo.read(".git/info/exclude")).toBe("/.soma/\n");
    expect(repo.git("status", "--short")).toBe(`?? ${RECALL}`);
  });

  it("chains one row for each valid concern, skips the rest with a warning, and repeats its range's hash", async () => {
    const repo = await project();
    repo.write({
      "docs/concerns/never.md": concern({ when: { paths: "none" } }),
      "docs/concerns/typo.md": concern({ state: "actve" }),
      [RECALL]: commitSet("expect_fire", [repo.id("first"), "typo"]),
    });
    const [one, two] = [await repo.census({ last: 2 }), await repo.census({ last: 2, ref: "main" })];
    expect(one.rows).toMatchObject([
      { concern_id: "never", never_fired: true },
      { fired: 1, prev: one.rows[0].row_sha256 },
    ]);
    expect(one.warnings).toEqual([expect.stringContaining("typo.md")]);
    expect(two.rows[0]).toMatchObject({
      prev: one.rows[1].row_sha256,
      rev_range: { hash: one.range.hash, commits: 2 },
    });
  });

  it("appends nothing, rather than leave out a valid concern that cannot be evaluated", async () => {
    const repo = await project();
    await repo.census();
    const before = repo.read(LEDGER);
    repo.write({ "docs/concerns/meaning.md": concern({ when: { structure: "slot_removed" } }) });
    const cause = `At ${repo.id("second").slice(0, 10)}: The concern 'meaning' cannot be evaluated`;
    await expect(repo.census()).rejects.toThrow(cause);
    expect(repo.read(LEDGER)).toBe(before);
  });

  it("names what an editor or a shell did to the verdict log, and refuses one past its limit", async () => {
    const repo = await project();
    const good = repo.verdict("first", true);
    for (const [saved, cause] of [
      [Buffer.from(`\uFEFF${good}`, "utf16le"), /:1: .*UTF-16/],
      [`${good}\uFEFF${good}`, /:2: .*byte order mark/],
      [`${good}\r\n`, /:2: .*It is blank/],
      [(good + good).replaceAll("\n", "\r"), /:1: .*CR alone/],
    ]) {
      repo.write({ [LOG]: saved });
      await expect(repo.census()).rejects.toThrow(cause);
    }
    truncateSync(join(repo.root, LOG), 128 * 2 ** 20 + 1);
    await expect(repo.census()).rejects.toThrow("over the limit of 128 MiB");
  });

  it.each([
    [{ severity: "warning" }, [true, undefined], ["fired-and-overridden", "fired-and-overridden"]],
    [{ severity: "info" }, [true, false], ["fired-and-passed", "fired-and-overridden"]],
    [{ severity: "info" }, [undefined, undefined], ["fired", "fired"]],
    [{ state: "shadow" }, [true, false], ["fired-and-passed", "fired"]],
    [{ state: "quarantined" }, [undefined, false], ["fired", "fired"]],
  ])("of a concern that is now %j, with verdicts %j, has outcomes %j", async (keys, passes, outcomes) => {
    const repo = await project();
    const log = ["second", "first"].map((name, index) =>
      passes[index] === undefined ? "" : repo.verdict(name, passes[index]),
    );
    repo.write({ [SKIP]: concern(keys), [LOG]: log.join("") });
    const [row] = (await repo.census()).rows;
    expect(row.fires.map((fire) => fire.outcome)).toEqual(outcomes);
    expect(row.overrides).toBe(outcomes.filter((outcome) => outcome === "fired-and-overridden").length);
    expect(row.rubric_pass + row.rubric_fail + row.not_evaluated).toBe(row.fired);
  });

  it("reads a verdict log with a BOM and CRLF alike, and refuses any malformed line or recall set", async () => {
    const repo = await project();
    const good = repo.verdict("first", true);
    for (const bad of ["[]", "null", "{", "", good.replace("true", '"true"'), '{"concern_id":"skip","pass":true}']) {
      repo.write({ [LOG]: `${good}${bad.trim()}\n` });
      await expect(repo.census()).rejects.toThrow(`${LOG}:2: `);
    }
    repo.write({ [LOG]: `\uFEFF${good.trim()}\r\n${good.trim()}` });
    const [row] = (await repo.census()).rows;
    expect(row).toMatchObject({ rubric_pass: 1, inputs: { verdicts: { sha256: sha256(good + good.trim()) } } });
    repo.write({ [RECALL]: "entries: 1" });
    await expect(repo.census()).rejects.toThrow("The recall set is not valid");
  });

  it("uses the computed delta without proof_lost, and evaluates a commit once for all the rows that cover it", async () => {
    const repo = await project({ when: { structure: "slot_removed" } });
    repo.write({ "docs/concerns/proof.md": concern({ when: { structure: "proof_lost" } }) });
    let asked = 0;
    const deltaSource = () => {
      asked++;
      return {
        schemaVersion: 1,
        changes: ["slot_removed", "proof_lost"].map((kind) => ({ kind, path: "a", subject: "", detail: "" })),
      };
    };
    for (const last of [1, 2, 3]) await repo.census({ last, deltaSource });
    asked = 0;
    const { rows, verification } = await repo.census({ deltaSource });
    expect([rows.map((row) => row.fired), verification.rederived, asked]).toEqual([[0, 1], 6, 3]);
  });
});

describe("a quarantine", () => {
  it("is proposed only when every fire has a verdict and none failed, and no concern is edited", async () => {
    const repo = await project();
    const lastLine = async (log) => {
      repo.write({ [LOG]: log });
      return formatCensus(await repo.census())
        .trimEnd()
        .split("\n")
        .at(-1);
    };
    const passes = repo.verdict("first", true) + repo.verdict("second", true);
    expect(await lastLine(null)).toBe(
      "quarantine proposals: not evaluated (no rubric verdict stream; fire rate alone never proposes a quarantine)",
    );
    expect(await lastLine(repo.verdict("first", true))).toBe(
      "no proposal for skip: 1 of 2 fire(s) have no rubric verdict",
    );
    expect(await lastLine(passes + repo.verdict("first", false))).toBe("quarantine proposals: none");
    expect(await lastLine(passes)).toBe(
      `PROPOSE quarantine skip: fired 2 times, 0 rubric_fail, 2 overrides with revs: ${repo.id("second")}, ${repo.id("first")}`,
    );
    expect(repo.read(SKIP)).toBe(concern());
    repo.write({ [SKIP]: concern({ when: { paths: "none" } }) });
    expect(await lastLine(passes)).toBe("quarantine proposals: none");
  });
});

describe("verification", () => {
  it("names the row and field of any derived value that was forged, and the census then refuses", async () => {
    const repo = await project();
    await repo.census();
    const honest = repo.read(LEDGER);
    const counts = "fired fired_expected fired_unexpected rubric_pass rubric_fail not_evaluated overrides".split(" ");
    const forgeries = {
      ...Object.fromEntries(counts.map((field) => [field, 9])),
      schema: "v2",
      ts: "yesterday",
      state: "shadow",
      severity: "info",
      never_fired: true,
      extra: 1,
      "rev_range.commits": 1,
      "rev_range.hash": "sha256:0",
      "rev_range.last": 0,
      "fires.1.sha": "0",
      "fires.1.delta_sha": "0",
      "fires.0.expected": true,
      "fires.0.disposition": "rubric_pass",
      "fires.0.outcome": "fired",
      "fires.2": {},
    };
    for (const [field, value] of Object.entries(forgeries)) {
      repo.write({ [LEDGER]: honest });
      const path = field.split(".");
      await forge(repo, (row) =>
        Object.assign(
          path.slice(0, -1).reduce((at, key) => at[key], row),
          { [path.at(-1)]: value },
        ),
      );
      expect(await repo.verify(), field).toMatchObject({ status: "failed", failures: [{ row: 1, field }] });
    }
    await expect(repo.census()).rejects.toThrow("does not verify");
  });

  it("re-derives from the stored head and the lines that a row saw, wherever the ref and the log have gone", async () => {
    const repo = await project();
    await repo.census();
    repo.write({ [LOG]: repo.verdict("first", true) });
    await repo.census();
    repo.write({ [LOG]: `${repo.verdict("first", true)}${repo.verdict("first", false)}torn` });
    repo.git("reset", "--quiet", "--hard", "HEAD~2");
    expect(await repo.verify()).toMatchObject({ status: "verified", rows: 2, rederived: 2, chainOnly: [] });
  });

  it.each([
    ["the concern file changed", (repo) => repo.write({ [SKIP]: `${concern()}\n` })],
    ["recall.yaml changed", (repo) => repo.write({ [RECALL]: "" })],
    ["the verdict log changed", (repo) => repo.write({ [LOG]: repo.verdict("first", true) })],
    [
      "is not in this repository",
      (repo) => forge(repo, (row) => Object.assign(row.rev_range, { head: "1".repeat(40) })),
    ],
  ])("reports a row as chain-only when %s", async (reason, disturb) => {
    const repo = await project();
    repo.write({ [LOG]: repo.verdict("first", false) });
    await repo.census();
    await disturb(repo);
    const text = formatVerification(await repo.verify());
    expect(text).toMatch(
      new RegExp(`^row 1 \\(skip\\): chain-only, .*${reason}\nledger: verified .* 0 re-derived, 1 chain-only`),
    );
    expect((await repo.census()).rows).toHaveLength(1);
  });

  it("when strict, finds earlier versions in history, and fails on a row that stays chain-only", async () => {
    const repo = await project();
    await repo.census();
    repo.write({ [RECALL]: commitSet("expect_fire", [repo.id("first"), "skip"]) });
    repo.commit("Add recall");
    repo.write({ [SKIP]: concern().replaceAll("\n", "\r\n") });
    await repo.census();
    repo.write({ docs: null, "soma.toml": 'docs_dir = "notes"' });
    repo.commit("Retire everything");
    expect(await repo.verify({ strict: true })).toMatchObject({ status: "verified", rederived: 2 });
    await forge(repo, (row) => Object.assign(row, { fired: 0 }));
    expect((await repo.verify()).status).toBe("verified");
    expect(await repo.verify({ strict: true })).toMatchObject({ status: "failed", failures: [{ field: "fired" }] });
    await forge(repo, (row) => Object.assign(row, { concern_sha256: "0" }));
    expect(await repo.verify({ strict: true })).toMatchObject({ status: "failed", chainOnly: [{ row: 1 }] });
  });

  it("misses removed rows and a deleted ledger, until it is given a checkpoint", async () => {
    const repo = await project();
    await repo.census();
    const shorter = repo.read(LEDGER);
    const [newest] = (await repo.census()).rows;
    const { checkpoint } = await readLedger(repo.repository);
    expect(checkpoint).toBe(`2:${newest.row_sha256}`);
    await forge(repo, (row) => Object.assign(row, { ts: "2020-01-01T00:00:00.000Z" }));
    for (const [content, status] of [
      [repo.read(LEDGER), "verified"],
      [shorter, "verified"],
      [null, "absent"],
    ]) {
      repo.write({ [LEDGER]: content });
      expect((await repo.verify()).status).toBe(status);
      expect((await repo.verify({ expect: checkpoint })).status).toBe("failed");
    }
    await expect(repo.verify({ expect: "2" })).rejects.toMatchObject({ name: "Refusal" });
  });
});
