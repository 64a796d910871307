import { defineConfig } from "tsup";

export default defineConfig({
  entry: ["src/soma-serve.ts"],
  define: { SOMA_MODULE: '"@soma/cli/dist/soma.js"' },
  format: "esm",
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
});
