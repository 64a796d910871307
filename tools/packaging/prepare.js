/**
 * Builds the command line when npm installs this repository from git. It is JavaScript, since nothing is built yet.
 * npm cannot install a pnpm workspace, so pnpm does that in a copy, from the lockfile.
 */
import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

const OUTPUT = "apps/cli/dist";

/** npm hands its flags down as variables. These say how to install Soma, and would derail building it. */
const OUTER_FLAGS = /^(NODE_ENV|npm_config_(global|location|prefix|omit|only|optional|production|package|call))$/i;

function buildInCopy() {
  const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER_FLAGS.test(name)));
  const cwd = mkdtempSync(join(tmpdir(), "soma-build-"));
  const pnpm = (words) => execSync(`npx --yes ${packageManager} ${words}`, { cwd, env, stdio: ["ignore", 2, 2] });
  try {
    cpSync(".", cwd, { recursive: true, filter: (path) => !["node_modules", ".git"].includes(basename(path)) });
    pnpm("install --frozen-lockfile --ignore-scripts --filter . --filter @soma/cli...");
    pnpm("--config.verify-deps-before-run=false --filter @soma/cli build");
    rmSync(OUTPUT, { recursive: true, force: true });
    cpSync(join(cwd, OUTPUT), OUTPUT, { recursive: true });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

// pnpm runs this after each install in a checkout, where building is left to `pnpm build`.
if (!existsSync("node_modules/.pnpm")) buildInCopy();
