import { describe, expect, it } from "vitest";
import { checkRecall, checkTolerance, promoteConcern, tryConcern, validateConcerns } from "../src";
import { formatPromotion, formatSet } from "../src/reports";
import { ADAPTERS, commitSet, concern, history, open, SKIP, SKIPPED_TEST } from "./fixtures";

const RECALL = "docs/concerns/recall.yaml";
const TOLERANCE = "docs/concerns/tolerance.yaml";

async function project(keys = {}) {
  const repo = await history([
    { name: "root", files: { a: "1" } },
    { name: "bad", branch: "side", files: SKIPPED_TEST },
    { name: "good", branch: "main", files: { a: "2" } },
    { name: "merge", parents: ["good", "bad"], files: SKIPPED_TEST },
  ]);
  repo.write({ [SKIP]: concern({ state: "shadow", ...keys }), "docs/concerns/other.md": concern() });
  const set = (key, names) => commitSet(key, ...names.map((name) => [repo.id(name), "skip"]));
  const recall = (...names) => repo.write({ [RECALL]: set("expect_fire", names) });
  return { ...repo, recall, tolerate: (...names) => repo.write({ [TOLERANCE]: set("expect_silent", names) }) };
}

describe("recall", () => {
  it("passes when the concern fires on every commit, a merge taken against its first parent", async () => {
    const { repository, recall, id } = await project();
    recall("bad", "merge");
    expect(await checkRecall(repository)).toMatchObject({
      status: "passed",
      concerns: [{ fires: 2 }],
      unnamed: ["other"],
    });
    recall("bad", "good");
    const report = await checkRecall(repository);
    expect(report.status).toBe("failed");
    expect(formatSet(report)).toContain(`missed ${id("good").slice(0, 10)} good`);
  });

  it.each(ADAPTERS)("takes an abbreviation for a commit, never for a branch of that name (%s)", async (adapter) => {
    const repo = await project();
    const short = repo.id("good").slice(0, 7);
    repo.git("branch", short, "side");
    repo.write({ [RECALL]: `\uFEFF${commitSet("expect_fire", [short, "skip"]).replaceAll("\n", "\r\n")}` });
    const { concerns } = await checkRecall(await open(repo.root, adapter));
    expect(concerns[0].commits).toMatchObject([{ commit: repo.id("good"), matches: [] }]);
  });
});

describe("tolerance", () => {
  it.each([
    [undefined, "failed"],
    [0.49, "failed"],
    [0.5, "passed"],
  ])("of %s with one fire in two commits has %s", async (tolerance, status) => {
    const { repository, tolerate } = await project({ tolerance });
    tolerate("good", "bad");
    expect(await checkTolerance(repository)).toMatchObject({ status, concerns: [{ id: "skip", fires: 1 }] });
  });

  it("does not evaluate a concern that no entry names, or a set with no entries", async () => {
    const { repository, tolerate, write } = await project();
    tolerate("good");
    expect(formatSet(await checkTolerance(repository))).toContain("other: not evaluated");
    expect(await checkTolerance(repository, { only: "other" })).toMatchObject({ status: "not_evaluated" });
    await expect(checkTolerance(repository, { only: "skpi" })).rejects.toThrow("Did you mean 'skip'?");
    for (const empty of ["schemaVersion: 1\nentries: []\n", "schemaVersion: 1\nentries:\n", "# later\n"]) {
      write({ [TOLERANCE]: empty });
      expect(await checkTolerance(repository)).toMatchObject({
        status: "not_evaluated",
        reason: `no entries in ${TOLERANCE}`,
      });
    }
  });

  it("is refused for each mistake, which validate reports too", async () => {
    const { repository, write, id } = await project();
    write({ "docs/concerns/typo.md": concern({ state: "actve" }) });
    const good = commitSet("expect_silent", [id("good"), "skip"]);
    const mistakes = [
      [`${good}    notes: fine\n`, ":5: unknown key 'notes'. Did you mean 'note'?"],
      [`${good}extra: 1\n`, ":5: unknown key 'extra'"],
      [good.replace("expect_silent", "expect_fire"), ":4: unknown key 'expect_fire'"],
      [good.replace("Version: 1", "Version: 2"), ":1: schemaVersion must be 1"],
      [good.replaceAll("'", ""), ":3: commit must be in quotes"],
      [good.replace("skip", "nope"), ":4: There is no concern 'nope'"],
      [good.replace("skip", "typo"), /:4: The concern 'typo' is not valid.\n.*typo.md:4: state must be/],
      [good.replace(id("good"), "1".repeat(40)), "is not a commit in this repository"],
      [good.replace(id("good"), id("root")), "is a root commit"],
      [commitSet("expect_silent", [id("good"), "skip"], [id("good").slice(0, 8), "skip"]), ":6: "],
    ];
    for (const [text, message] of mistakes) {
      write({ [TOLERANCE]: text });
      await expect(checkTolerance(repository)).rejects.toThrow(message);
      expect((await validateConcerns(repository)).problems.at(-1)?.path).toBe(TOLERANCE);
    }
    write({ [TOLERANCE]: null, "docs/concerns/tolerance.yml": good });
    await expect(checkTolerance(repository)).rejects.toThrow("ends in .yaml");
  });
});

it("each set reads its own optional deltas, and refuses a structure trigger that has none at all", async () => {
  const { repository, recall, tolerate, write, id } = await project({ when: { structure: "api_broken" } });
  const delta = JSON.stringify({
    schemaVersion: 1,
    changes: [{ kind: "api_broken", path: "a", subject: "f", detail: "" }],
  });
  recall("good");
  tolerate("good", "bad");
  write({ [`docs/concerns/recall/${id("good").slice(0, 9)}.delta.json`]: delta });
  expect((await checkRecall(repository)).status).toBe("passed");
  await expect(checkTolerance(repository)).rejects.toThrow("docs/concerns/tolerance/<commit>.delta.json");
  write({ [`docs/concerns/tolerance/${id("good")}.delta.json`]: delta });
  expect(await checkTolerance(repository)).toMatchObject({ status: "failed", concerns: [{ fires: 1 }] });
  write({ [`docs/concerns/tolerance/${id("good")}.delta.json`]: "[]" });
  await expect(checkTolerance(repository)).rejects.toThrow("the top level must be an object");
});

describe("promote", () => {
  it("changes the state line and no other byte", async () => {
    const { repository, tolerate, write, read } = await project();
    const text = concern({ title: "é state: shadow", state: "'shadow'  # shadow" }, "state: shadow");
    const saved = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    write({ [SKIP]: saved });
    tolerate("good");
    expect((await promoteConcern(repository, "skip")).status).toBe("promoted");
    expect(read(SKIP)).toBe(saved.replace("'shadow'", "'active'"));
    expect((await promoteConcern(repository, "skip")).status).toBe("already_active");
  });

  it("leads a new project to its first entry, which can be pasted as it is printed", async () => {
    const shadow = concern({ state: "shadow" });
    const repo = await history([{ name: "root", files: { [SKIP]: shadow, "docs/concerns/other.md": shadow } }]);
    const promote = async (id) => formatPromotion(await promoteConcern(repo.repository, id));
    expect(await promote("skip")).toContain("Commit a good change on top");
    repo.commit("A good change");
    const [advice, file] = (await promote("skip")).split("\n\n");
    expect(advice).toContain(`save this as ${TOLERANCE}`);
    repo.write({ [TOLERANCE]: file });
    expect(await promote("skip")).toContain("skip is now active");
    repo.write({ [TOLERANCE]: file + (await promote("other")).split("\n\n")[1] });
    expect(await promote("other")).toContain("other is now active");
  });

  it("leaves the file alone with no set, no entry, too many fires, or a quarantine", async () => {
    const { repository, tolerate, write, read, id } = await project();
    const before = read(SKIP);
    const promote = async () => (await promoteConcern(repository, "skip")).status;
    expect(await promote()).toBe("not_evaluated");
    write({ [TOLERANCE]: commitSet("expect_silent", [id("good"), "other"]) });
    expect(await promote()).toBe("not_evaluated");
    tolerate("bad");
    expect(await promote()).toBe("above_tolerance");
    expect(read(SKIP)).toBe(before);
    tolerate("good");
    write({ [SKIP]: concern({ state: "quarantined" }) });
    await expect(promote()).rejects.toThrow("is quarantined");
  });
});

it("try shows the lines on which the concern on disk would have fired, and writes nothing", async () => {
  const { repository, git, id } = await project();
  const [status, progress] = [git("status", "--short", "--ignored", "-uall"), []];
  expect(await tryConcern(repository, "skip", { onProgress: (step) => progress.push(step) })).toMatchObject({
    commits: 2,
    fires: [{ commit: id("bad"), matches: [{ path: "test/a.js", line: 1, text: "it.skip('a');" }] }],
  });
  expect(progress.at(-1)).toEqual({ done: 2, total: 2 });
  expect(git("status", "--short", "--ignored", "-uall")).toBe(status);
});
