/** Real repositories in scratch folders, opened as a library user would open them. */
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { buildRepo, type Files, GIT_ENV, type Step } from "../../../test-repos/build";
import { concern } from "../../../test-repos/concern";
import { type CheckOptions, checkConcerns, openRepository } from "../src";

export { commitSet, concern } from "../../../test-repos/concern";

export const ADAPTERS = ["system", "embedded"] as const;
export const SKIP = "docs/concerns/skip.md";
export const SKIPPED_TEST = { "test/a.js": "it.skip('a');\n" };

export function scratch() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "concerns-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return root;
}

export async function open(folder: string, git: (typeof ADAPTERS)[number] = "system") {
  const repository = await openRepository(folder, { git, env: GIT_ENV });
  onTestFinished(() => repository.close());
  return repository;
}

export async function history(steps: Iterable<Step>, init: string[] = []) {
  const repo = buildRepo(scratch(), steps, init);
  return { ...repo, repository: await open(repo.root) };
}

/** `main` holds `base`, and the checked-out branch `topic` adds one commit with `change`. */
export function branch(base: Files, change: Files) {
  return history([
    { name: "base", files: base },
    { name: "change", branch: "topic", files: change },
  ]);
}

export async function check(base: Files, change: Files, options: CheckOptions = {}) {
  const { repository } = await branch(base, change);
  return checkConcerns(repository, { base: "refs/heads/main", head: "HEAD", ...options });
}

/** Evaluates several `when`s on one change, and gives each one's matches as `path:line text`. */
export async function matches(whens: Record<string, unknown>, base: Files, change: Files, options: CheckOptions = {}) {
  const files = Object.entries(whens).map(([id, when]) => [`docs/concerns/${id}.md`, concern({ when })]);
  const { fired } = await check({ ...base, ...Object.fromEntries(files) }, change, options);
  const describe = ({ path, line, text }) => `${path}${line ? `:${line}` : ""} ${text}`;
  return Object.fromEntries(fired.map((fire) => [fire.id, fire.matches.map(describe)]));
}

export function numbered(count: number, word = "line") {
  return Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join("");
}
