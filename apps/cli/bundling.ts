/** The build steps that make `soma` start quickly. src/launch.ts is their other half. */
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { transform } from "sucrase";
import { build, type Options } from "tsup";
import { writeNotices } from "../../tools/packaging/notices";

type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

/** esbuild splits only ES modules into chunks, but Node 20 takes saved bytecode only for scripts. */
export const chunksAsScripts: Plugin = {
  name: "chunks-as-scripts",
  setup({ onEnd, esbuild }): void {
    onEnd(async ({ outputFiles = [] }) => {
      for (const file of outputFiles) {
        // esbuild's own conversion would put two getters in the way of every call between chunks.
        const script = transform(file.text, { transforms: ["imports"], disableESTransforms: true }).code;
        const { code } = await esbuild.transform(script, {
          target: "node20",
          minifyWhitespace: true,
          lineLimit: 200,
          define: { "import.meta": "importMeta" },
        });
        file.contents = Buffer.from(code.replace(/^(#!.*\n)?/, `$1"use strict"; ${IMPORT_META}\n`));
      }
    });
  },
};

const IMPORT_META =
  'const importMeta = { dirname: __dirname, get url() { return require("node:url").pathToFileURL(__filename).href; } };';

/** Commander needs `node:child_process`, which is slow to load, only for subcommands that are programs. We have none. */
export const commanderWithoutSpawning: Plugin = {
  name: "commander-without-spawning",
  setup({ onResolve, onLoad }): void {
    onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /node_modules[\\/]commander[\\/]/.test(importer) ? { path, namespace: "unused" } : undefined,
    );
    onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "" }));
  },
};

export const thirdPartyNotices: Plugin = {
  name: "third-party-notices",
  setup({ onEnd }): void {
    onEnd(({ metafile }) => writeNotices(Object.keys(metafile?.inputs ?? {})));
  },
};

const REHEARSAL = 'const { chunks } = require("../dist/soma.js"); process.on("exit", () => chunks.saveBytecode());';

/** Only a function that has run is saved, so the programs should use much of the language. Not the one we time. */
const REHEARSED = [
  [
    "verify",
    "--no-solver",
    ...["bank", "interlock", "links", "orders", "support"].map((n) => `../../../examples/${n}`),
  ],
  ["check"],
  ["test"],
  ["concerns", "templates"],
];

/** Writes dist/soma.js, then runs the everyday commands to save their bytecode. */
export async function addLauncher(): Promise<void> {
  const entry = { soma: "src/launch.ts" };
  await build({ config: false, entry, format: "cjs", target: "node20", outExtension: () => ({ js: ".js" }) });
  writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
  for (const command of REHEARSED)
    execFileSync(process.execPath, ["-", ...command], { cwd: "starter", input: REHEARSAL, env: {} });
}
