import { defineConfig } from "vitest/config";

export default defineConfig({
  // Packages are tested against each other's source; only the command line is tested as built.
  ssr: { resolve: { conditions: ["@soma/source"] } },
  test: {
    include: ["{apps,packages}/*/test/**/*.test.ts", "tools/test/**/*.test.ts"],
    // By default one core is left idle, which on two is half.
    maxWorkers: "100%",
    // Tests that start processes slow down on a busy machine; this limit only catches hangs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
