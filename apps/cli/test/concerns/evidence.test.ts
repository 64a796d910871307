import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { GIT_ENV } from "../../../../test-repos/build";
import { commitSet, concern } from "../../../../test-repos/concern";
import { SOMA } from "../soma";
import { BASE, CHEAT, pullRequest, SKIP } from "./project";

const TOLERANCE = "docs/concerns/tolerance.yaml";
const LEDGER = ".soma/concern-ledger.jsonl";
const saying = (status, text) => ({ status, stdout: expect.stringContaining(text) });

describe("the sets", () => {
  it("are not evaluated when they are missing (exit 3), and nothing is promoted", () => {
    const { concerns } = pullRequest(CHEAT, { ...BASE, [SKIP]: concern({ state: "shadow" }) });
    expect(concerns("recall")).toMatchObject({ status: 3, stdout: "recall: not evaluated (no recall.yaml)\n" });
    expect(concerns("tolerance")).toMatchObject({ status: 3, stdout: `tolerance: not evaluated (no ${TOLERANCE})\n` });
    expect(concerns("promote skip")).toMatchObject(saying(3, "promote: refused"));
  });

  it("fail above tolerance (exit 1), and refuse a root commit (exit 2)", () => {
    const base = { ...BASE, [SKIP]: concern({ state: "shadow" }), "docs/concerns/other.md": concern() };
    const { concerns, write, id } = pullRequest(CHEAT, base);
    write({ [TOLERANCE]: commitSet("expect_silent", [id("change"), "skip"]) });
    expect(concerns("tolerance", { from: "test" })).toMatchObject(saying(1, "FAIL skip: fired on 1 of 1 good commit"));
    expect(concerns("tolerance --only other").status).toBe(3);
    expect(concerns("promote skip").status).toBe(1);
    write({ [TOLERANCE]: commitSet("expect_silent", [id("base"), "skip"]) });
    expect(concerns("tolerance")).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/yaml:3: \w+ is a root commit/),
    });
  });
});

/** What a forger would do. Canonical lines keep their key order through JSON, so this needs no ledger code. */
function rehash(text) {
  let prev = "genesis";
  return text.replace(/^.+$/gm, (line) => {
    const row = { ...JSON.parse(line), prev };
    prev = createHash("sha256")
      .update(JSON.stringify({ ...row, row_sha256: undefined }))
      .digest("hex");
    return JSON.stringify({ ...row, row_sha256: prev });
  });
}

describe("the ledger", () => {
  const twoConcerns = () => pullRequest(CHEAT, { ...BASE, "docs/concerns/twin.md": concern() });
  const edit = (text) => text.replace(/"overrides":1(?=.*\n$)/, '"overrides":0');

  it.each([
    ["edited", edit, "row 2: row_sha256"],
    ["reordered", (text) => text.replace(/(.*\n)(.*\n)/, "$2$1"), "row 1: prev"],
    ["torn", (text) => text.slice(0, -30), "row 2: the line is torn"],
    [
      "edited with the whole chain rehashed",
      (text) => rehash(edit(text)),
      "row 2 (twin): overrides is 0, but re-derives as 1",
    ],
  ])("names a row that was %s, and the census leaves the file as it is", (_, damage, message) => {
    const { concerns, read, write } = twoConcerns();
    concerns("census --last 5");
    const damaged = damage(read(LEDGER));
    write({ [LEDGER]: damaged });
    expect(concerns("ledger --verify")).toMatchObject(saying(1, message));
    expect(concerns("census --last 5")).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    expect(read(LEDGER)).toBe(damaged);
  });

  it("loses no row to censuses that run at once", async () => {
    const { concerns, root } = twoConcerns();
    const census = () =>
      promisify(execFile)(process.execPath, [SOMA, "concerns", "census", "--last", "5"], { cwd: root, env: GIT_ENV });
    await Promise.all([census(), census(), census()]);
    expect(concerns("ledger --verify")).toMatchObject(saying(0, "6 rows read, 6 re-derived"));
  });

  it("writes its page and a checkpoint, which catches the deletion that --verify alone cannot", () => {
    const { concerns, read, write } = twoConcerns();
    concerns("census --last 5");
    const checkpoint = concerns("ledger --checkpoint --html page.html").stdout.trim();
    expect(checkpoint).toMatch(/^2:[0-9a-f]{64}$/);
    expect(read("page.html")).toContain("<h2>twin</h2>");
    write({ [LEDGER]: null });
    expect(concerns("ledger --verify")).toMatchObject({ status: 0, stdout: "ledger: absent\n" });
    expect(concerns(`ledger --verify --expect ${checkpoint}`)).toMatchObject(saying(1, "row 1: the row is missing"));
  });
});
