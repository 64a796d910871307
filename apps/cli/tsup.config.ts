import { defineConfig } from "tsup";
import { addLauncher, chunksAsScripts, commanderWithoutSpawning, thirdPartyNotices } from "./bundling";
import { optionalDependencies } from "./package.json";

// Start-up time is mostly module loading, so everything but native addons is bundled,
// and each command's code is a chunk that loads only when that command runs.
// Chunks end up as CommonJS scripts, so bundled code cannot use `await` at its top level.
export default defineConfig({
  entry: { program: "src/soma.ts", cns: "src/cns.ts", "soma-serve": "../serve/src/soma-serve.ts" },
  external: Object.keys(optionalDependencies),
  define: { SOMA_MODULE: '"./soma.js"' },
  format: "esm",
  target: "node20",
  splitting: true,
  clean: true,
  loader: { ".cell": "text", ".toml": "text", ".md": "text" },
  removeNodeProtocol: false,
  esbuildPlugins: [commanderWithoutSpawning, chunksAsScripts, thirdPartyNotices],
  esbuildOptions(options): void {
    options.conditions = ["@soma/source", "module"];
  },
  onSuccess: addLauncher,
});
