/** What a release stored opens whole in every later one. The samples in test-repos/formats are never rewritten. */
import * as fs from "node:fs";
import { join } from "node:path";
import { check, diskFiles } from "@soma/lang";
import { serve } from "@soma/server";
import { expect, onTestFinished, test } from "vitest";
import { buildRepo, GIT_ENV } from "../../test-repos/build";
import { HISTORY } from "../../test-repos/formats/1/history";
import { ROOT } from "../workspace";
import { folder, soma } from "./support";

function copySample(name: string, to: string) {
  fs.cpSync(join(ROOT, "test-repos/formats/1", name), join(to, name));
}

test("a database of format 1 keeps its values, history, counter, stored reply and queued horde", async () => {
  const project = folder();
  copySample("app.cell", project);
  copySample("soma.db", join(project, ".soma_data"));
  expect(soma(project, ["data", "audit"]).status).toBe(0);
  expect(soma(project, ["data", "history", "o1"]).stdout).toMatch(/new . paid.*paid . sent/s);

  const { program } = check(join(project, "app.cell"), diskFiles(fs));
  let write = (_: string) => {};
  const hordeDone = new Promise((resolve) => {
    write = resolve;
  });
  const server = await serve(program, {
    port: 0,
    dataDirectory: project,
    host: { now: () => Date.UTC(2026, 0, 1), write },
  });
  onTestFinished(() => server.close());
  const post = async (path: string, headers = {}) =>
    (await fetch(server.url + path, { method: "POST", headers })).json();
  await hordeDone;
  expect(await post("/fill", { "Idempotency-Key": "k" })).toEqual({ result: 1 });
  expect((await post("/view")).result).toBe(
    '{"map": {"b": 1, "a": {"__proto__": []}}, "scalars": [null, true, "é\\n😀", 42, 9007199254740993, 2.0, -0.0, inf], ' +
      '"variants": [Dot, Pair(1, x), Box { side: 0.5 }]} ["first", "second"] sent Pair(2, y) [2, 4] 2',
  );
});

test("a ledger of version 1 re-derives, with its verdict log, and takes more rows", () => {
  const { root } = buildRepo(folder(), HISTORY);
  for (const name of ["concern-ledger.jsonl", "verdicts.jsonl"]) copySample(name, join(root, ".soma"));
  const concerns = (...args: string[]) => soma(root, ["concerns", ...args], { env: GIT_ENV });
  expect(concerns("ledger", "--verify", "--strict")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("4 re-derived"),
  });
  expect(JSON.parse(concerns("census", "--last", "3", "--json").stdout).rows).toMatchObject([
    { concern_id: "skip", fired: 1, rubric_pass: 1 },
    { concern_id: "weak", fired: 1, rubric_fail: 1 },
  ]);
});
