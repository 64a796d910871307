import type { Options } from "tsup";

/** How every library is built: ES modules with types, dependencies left external. */
export function library(entry: Options["entry"]): Options {
  return {
    entry,
    format: "esm",
    target: "node20",
    clean: true,
    sourcemap: true,
    removeNodeProtocol: false,
    // tsup sets `baseUrl`, which TypeScript 6 deprecates. Types of sibling packages come from their builds.
    dts: { compilerOptions: { ignoreDeprecations: "6.0", customConditions: [] } },
  };
}
