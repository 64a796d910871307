/** `pnpm docs:generate` rewrites the reference pages from the tables in the code. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../workspace";
import { GENERATED_PAGES } from "./pages";

for (const [path, generate] of Object.entries(GENERATED_PAGES)) {
  writeFileSync(join(ROOT, path), generate());
  console.log(`wrote ${path}`);
}
