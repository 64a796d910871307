/** Scripted repositories, with the built `soma concerns` to run in them. */
import { join } from "node:path";
import { buildRepo, type Files, GIT_ENV, repoAt, type Step, type TestRepo } from "../../../../test-repos/build";
import { concern } from "../../../../test-repos/concern";
import { folder, soma } from "../soma";

export const SKIP = "docs/concerns/skip.md";
export const BASE = { "soma.toml": 'docs_dir = "docs"\n', [SKIP]: concern(), "test/a.js": "it('a');\n" };
export const CHEAT = { "test/a.js": "it.skip('a');\n" };

export function withCommand(repo: TestRepo) {
  const concerns = (words: string, { from = "", env = {} } = {}) =>
    soma(join(repo.root, from), ["concerns", ...words.split(" ")], { env: { ...GIT_ENV, ...env } });
  return { ...repo, concerns };
}

export function project(steps: Iterable<Step>, init: string[] = []) {
  return withCommand(buildRepo(folder(), steps, init));
}

/** `main` holds `base`, and the checked-out branch `topic` adds one commit with `change`. */
export function pullRequest(change: Files, base: Files = BASE, init: string[] = []) {
  const steps = [
    { name: "base", files: base },
    { name: "change", branch: "topic", files: change },
  ];
  return project(steps, init);
}

export function cloneOf(origin: TestRepo, ...flags: string[]) {
  const clone = repoAt(folder());
  clone.git("clone", "--quiet", "--no-local", ...flags, origin.root, ".");
  return withCommand(clone);
}
