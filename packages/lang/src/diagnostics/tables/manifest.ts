/** Mistakes in `soma.toml`. */
import { type DiagnosticTable, inCell } from "../definition";

function withManifest(...lines: string[]): Readonly<Record<string, string>> {
  return {
    "app.cell": inCell("state order {", "    initial: open", "    open -> paid", "}"),
    "soma.toml": lines.join("\n"),
  };
}

export const MANIFEST_DIAGNOSTICS = {
  "manifest-syntax": {
    severity: "error",
    message: "this is not valid TOML: «problem»",
    fix: "«advice»",
    about: "Nothing in a file that cannot be parsed is used, so the command stops rather than run without it.",
    example: withManifest("[verify]", "eventually = [paid]"),
  },
  "manifest-unknown-table": {
    severity: "error",
    message: "unknown table `[«table»]`",
    fix: "«advice»",
    about: "A misspelt table would silently drop every setting and property in it.",
    example: withManifest("[verfy]", 'eventually = ["paid"]'),
  },
  "manifest-unknown-key": {
    severity: "error",
    message: "unknown key `«key»` «place»",
    fix: "«advice»",
    about: "A misspelt key would silently drop a property or a limit that you rely on.",
    example: withManifest("[verify]", 'eventualy = ["paid"]'),
  },
  "manifest-ignored-key": {
    severity: "warning",
    message: "the key `«key»` has no effect «place»",
    fix: "«advice»",
    about:
      "A key belongs to the nearest `[table]` line above it. Extra keys are allowed at the top of the file and " +
      "under `[package]`, but a property written there is never verified.",
    example: withManifest('eventually = ["paid"]', "", "[verify]"),
  },
  "manifest-invalid-value": {
    severity: "error",
    message: "`«key»` cannot take «found»",
    fix: "Make it «expected».",
    about: "Each key takes one type of value, and none is converted.",
    example: withManifest("[verify]", 'eventually = "paid"'),
  },
  "manifest-empty-list": {
    severity: "warning",
    message: "`«key»` is empty, so it has no effect",
    fix: "List at least one name, or remove the key.",
    about: "An empty list under `[verify]` counts as a key that is not there: it states no property.",
    example: withManifest("[verify]", "eventually = []"),
  },
  "manifest-unused-table": {
    severity: "warning",
    message: "the table `[«table»]` has no effect",
    fix: "Remove it.",
    about: "`[dependencies]`, `[compute]` and `[storage]` are accepted so that existing projects load, but not read.",
    example: withManifest("[storage]", 'provider = "sqlite"'),
  },
  // `soma verify` reports these two. `soma check` cannot: one soma.toml may serve several programs.
  "verify-unknown-cell": {
    severity: "error",
    message: "no program of this project has a cell `«name»`",
    fix: "List only cells that exist, or remove `cells` to apply the properties to all of them.",
    about: "`soma verify` would otherwise apply the properties to no machine, and pass without checking them.",
  },
  "verify-unknown-state": {
    severity: "error",
    message: "no «machines» has a state `«name»`",
    fix: "«advice»",
    about: "`soma verify` would otherwise pass a property with a misspelt state, since nothing can reach that state.",
  },
} as const satisfies DiagnosticTable;
