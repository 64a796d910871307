/** The generated pages, by their path from the root. */
import { builtinsPage } from "./builtins";
import { diagnosticsPage } from "./diagnostics";

export const GENERATED_PAGES: Readonly<Record<string, () => string>> = {
  "docs/builtins.md": builtinsPage,
  "docs/diagnostics.md": diagnosticsPage,
};
