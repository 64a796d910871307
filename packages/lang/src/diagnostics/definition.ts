/** The shape of a row in the diagnostic tables. The reference page and `soma explain` are made from these rows. */

export type Severity = "error" | "warning";

export interface DiagnosticDefinition {
  readonly severity: Severity;
  /** What is wrong. Each `«name»` is an argument that the type checker makes the reporter supply. */
  readonly message: string;
  /** What to write instead, as a full sentence. It may have arguments too. */
  readonly fix: string;
  /** Why the rule exists. */
  readonly about: string;
  /** A program that gets this diagnostic: the text of `app.cell`, or several files by path. */
  readonly example?: string | Readonly<Record<string, string>>;
}

export type DiagnosticTable = Readonly<Record<string, DiagnosticDefinition>>;

/** An example whose point is a few statements. */
export function inHandler(...statements: string[]): string {
  return `cell App {\n    on run() {\n        ${statements.join("\n        ")}\n    }\n}`;
}

/** An example whose point is a few lines of one cell. */
export function inCell(...lines: string[]): string {
  return lines.length === 0 ? "cell App {\n}" : `cell App {\n    ${lines.join("\n    ")}\n}`;
}
