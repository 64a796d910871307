/** Diagnostics about finding and reading files. */
import { type DiagnosticTable, inCell } from "../definition";

export const FILE_DIAGNOSTICS = {
  "file-not-found": {
    severity: "error",
    message: "there is no file `«path»`",
    fix: "Check the path, or start a project with `soma init`.",
    about: "A program starts from one entry file, which must exist.",
    example: { "main.cell": inCell() },
  },
  "file-unreadable": {
    severity: "error",
    message: "cannot read `«path»`: «reason»",
    fix: "Make it a readable text file.",
    about: "Every file of a program is read before anything runs, `soma.toml` included.",
  },
  "file-too-large": {
    severity: "error",
    message: "`«path»` is larger than «limit» MiB",
    fix: "Split a program into files joined with `use`, and keep data in files of its own, for `read_file`.",
    about: "The limit keeps the time and memory of a check predictable.",
  },
  "file-not-utf8": {
    severity: "error",
    message: "this file is not UTF-8 text",
    fix: "Save it as UTF-8 (Windows PowerShell's `>` writes UTF-16). To mean the replacement character itself, write `\\u{fffd}`.",
    about: "Bytes in another encoding would silently turn into different characters.",
    example: inCell('on run() { return "caf\uFFFD" }'),
  },
  "import-not-found": {
    severity: "error",
    message: "nothing to import for `«name»`",
    fix: "Create one of these, or correct the name: «tried».",
    about: "`use` looks beside the importing file, then in the project's folder and its packages.",
    example: `use lib::money\n\n${inCell()}`,
  },
  "diagnostics-omitted": {
    severity: "warning",
    message: "only the first «limit» «severity»s are shown",
    fix: "Fix those and check again.",
    about: "A file that is not Soma at all would otherwise give a diagnostic for every word.",
  },
} as const satisfies DiagnosticTable;
