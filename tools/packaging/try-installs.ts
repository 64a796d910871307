/**
 * `pnpm test:install [--reuse-addon] [TRIAL…]`: installs Soma with npm in each way that docs/install.md gives, into
 * empty folders outside the checkout, and uses it there. The git trials install the last commit.
 * Where better-sqlite3 has to be compiled that takes minutes each time, which `--reuse-addon` saves.
 */
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { devDependencies } from "../../package.json";
import { ROOT, scratchFolder } from "../workspace";
import { COMMAND_LINE, LIBRARIES, pack } from "./pack";
import { Shell, StepFailed } from "./shell";
import { useCommandLine, useWithoutOptionals } from "./use-command-line";
import { useLibraries } from "./use-libraries";

const REPOSITORY = `git+${pathToFileURL(ROOT)}`;

const TRIALS: Readonly<Record<string, (shell: Shell) => void | Promise<void>>> = {
  tarball: (shell) => useCommandLine(shell, installGlobally(shell, packed([COMMAND_LINE]))),
  git: (shell) => useCommandLine(shell, install(shell, [REPOSITORY])),
  "git-global": (shell) => useCommandLine(shell, installGlobally(shell, ["--install-links", REPOSITORY])),
  libraries(shell) {
    const tools = (["typescript", "@types/node"] as const).map((name) => `${name}@${devDependencies[name]}`);
    install(shell, [...packed(LIBRARIES), ...tools]);
    useLibraries(shell);
  },
  "no-optional": (shell) => useWithoutOptionals(shell, install(shell, ["--omit=optional", ...packed([COMMAND_LINE])])),
};

function packed(folders: readonly string[]): string[] {
  return pack(folders, scratchFolder());
}

/** Both give the folder of the installed programs. */
function install(shell: Shell, args: readonly string[]): string {
  shell.run(["npm", "init", "--yes"]);
  shell.run(["npm", "install", ...args]);
  return join(shell.folder, "node_modules/.bin");
}

function installGlobally(shell: Shell, args: readonly string[]): string {
  shell.run(["npm", "install", "--global", "--prefix", shell.folder, ...args]);
  return join(shell.folder, "bin");
}

/** Offers the checkout's addon to better-sqlite3's install script, as the prebuilt binary that it looks for first. */
function prebuiltAddon(): NodeJS.ProcessEnv {
  const require = createRequire(import.meta.url);
  const manifest = require.resolve("better-sqlite3/package.json");
  const target = `node-v${process.versions.modules}-${process.platform}-${process.arch}`;
  const shell = new Shell(scratchFolder());
  const archive = `better-sqlite3-v${require(manifest).version}-${target}.tar.gz`;
  shell.run(["tar", "-czf", archive, "-C", dirname(manifest), "build/Release/better_sqlite3.node"]);
  return { npm_config_better_sqlite3_local_prebuilds: shell.folder };
}

// Each scratch folder is removed by a listener of its own.
process.setMaxListeners(0);
const { values, positionals } = parseArgs({ options: { "reuse-addon": { type: "boolean" } }, allowPositionals: true });
const variables = values["reuse-addon"] ? prebuiltAddon() : {};
const failed: string[] = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(TRIALS)) {
  console.log(`\n${name}`);
  try {
    const trial = TRIALS[name];
    if (!trial) throw new StepFailed(`there is no such trial. Choose from ${Object.keys(TRIALS).join(", ")}.`);
    await trial(new Shell(scratchFolder()).with(variables));
  } catch (error) {
    if (!(error instanceof StepFailed)) throw error;
    console.log(`  ✗ ${error.message}`);
    failed.push(name);
  }
}
console.log(failed.length === 0 ? "\nINSTALLS OK" : `\nINSTALLS FAILED — ${failed.join(", ")}`);
process.exitCode = failed.length === 0 ? 0 : 1;
