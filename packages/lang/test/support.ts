/** Every test of the front end goes through `check`, with a small program as text. */
import { check, memoryFiles, renderDiagnostic, textOf } from "../src";

export type Source = string | Readonly<Record<string, string>>;

/** Checks the text of `app.cell`, or several files by path. */
export function checked(source: Source) {
  return check("app.cell", memoryFiles(typeof source === "string" ? { "app.cell": source } : source));
}

/** Each diagnostic as `code: the text it marks`. */
export function findings(source: Source) {
  return checked(source).diagnostics.map(({ code, span }) => `${code}: ${textOf(span)}`);
}

/** The diagnostics as a terminal shows them. */
export function printed(source: Source) {
  return checked(source)
    .diagnostics.map((diagnostic) => renderDiagnostic(diagnostic))
    .join("\n\n");
}

/** A program whose one handler has this body. */
export function handler(body: string, parameters = "") {
  return `cell App {\n  on run(${parameters}) {\n${body}\n  }\n}\n`;
}
