import { defineConfig } from "tsup";

export default defineConfig({
  entry: ["src/soma-serve.ts"],
  format: "esm",
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
});
