import { defineConfig } from "tsup";

// Start-up time is mostly module loading, so everything but native addons is bundled,
// and each command's code is a chunk that loads only when that command runs.
export default defineConfig({
  entry: ["src/soma.ts", "src/cns.ts"],
  format: "esm",
  target: "node20",
  splitting: true,
  clean: true,
  loader: { ".cell": "text", ".toml": "text" },
  removeNodeProtocol: false,
  // Bundled CommonJS dependencies call `require` for Node's own modules.
  banner: {
    js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);',
  },
  esbuildOptions(options): void {
    options.conditions = ["@soma/source", "module"];
  },
});
