/** Collects the diagnostics of one run. */
import { MAX_DIAGNOSTICS } from "../limits";
import type { Span } from "../source/source-file";
import { type DiagnosticCode, definitionOf, type RowOf } from "./catalog";
import type { Severity } from "./definition";
import { nearest } from "./nearest";
import { type Repair, repairFor, spellingRepair } from "./repairs";

export interface Diagnostic {
  readonly code: DiagnosticCode;
  readonly severity: Severity;
  readonly message: string;
  readonly fix: string;
  readonly span: Span;
  /** Other places that explain this one, such as the first of two declarations. */
  readonly related: readonly RelatedSpan[];
  /** The fix as edits, if a tool can make it. */
  readonly repair?: Repair;
}

export interface RelatedSpan {
  readonly message: string;
  readonly span: Span;
}

type Placeholder<Text> = Text extends `${string}«${infer Name}»${infer Rest}` ? Name | Placeholder<Rest> : never;

type TextsOf<Row> = Row extends { readonly message: infer Message; readonly fix: infer Fix } ? Message | Fix : never;

export type DiagnosticArguments<Code extends DiagnosticCode> = {
  readonly [Name in Placeholder<TextsOf<RowOf<Code>>>]: string | number;
};

export interface ReportOptions {
  readonly related?: readonly RelatedSpan[];
  /** Opens the fix with the candidate closest to the misspelt word. Candidates are read only if it is shown. */
  readonly misspelt?: { readonly word: string; readonly candidates: Iterable<string> };
  /** For a repair that takes more than the span to work out. A near spelling is preferred to it. */
  readonly repair?: Repair;
}

/** Users' text in a message is cut to this many characters; the code frame shows the rest. */
const MAX_ARGUMENT_LENGTH = 200;

/** `«name»`, escaped: one character outside ASCII makes a bundle that holds this code twice as slow to load. */
const PLACEHOLDER = /\xAB(\w+)\xBB/g;

export class Reporter {
  readonly diagnostics: Diagnostic[] = [];
  readonly #counts: Record<Severity, number> = { error: 0, warning: 0 };

  get errorCount(): number {
    return this.#counts.error;
  }

  /** Whether further errors would be dropped, so that a pass may stop early. */
  get full(): boolean {
    return this.#counts.error > MAX_DIAGNOSTICS;
  }

  report<Code extends DiagnosticCode>(
    code: Code,
    span: Span,
    values: DiagnosticArguments<Code>,
    options: ReportOptions = {},
  ): void {
    const { severity } = definitionOf(code);
    const count = ++this.#counts[severity];
    if (count <= MAX_DIAGNOSTICS) {
      this.diagnostics.push(describe(code, span, values, options));
    } else if (count === MAX_DIAGNOSTICS + 1) {
      this.diagnostics.push(describe("diagnostics-omitted", span, { limit: MAX_DIAGNOSTICS, severity }, {}));
    }
  }
}

function describe(
  code: DiagnosticCode,
  span: Span,
  values: Readonly<Record<string, string | number>>,
  { related = [], misspelt, repair: given }: ReportOptions,
): Diagnostic {
  const { severity, message, fix } = definitionOf(code);
  const fill = (template: string): string => template.replace(PLACEHOLDER, (_, name) => shorten(String(values[name])));
  const near = misspelt && nearest(misspelt.word, misspelt.candidates);
  const suggestion = near === undefined ? "" : `Did you mean \`${near}\`? `;
  const repair = misspelt && near ? spellingRepair(span, misspelt.word, near) : (given ?? repairFor(code, span));
  return {
    code,
    severity,
    message: fill(message),
    fix: suggestion + fill(fix),
    span,
    related,
    ...(repair && { repair }),
  };
}

function shorten(text: string): string {
  return text.length > MAX_ARGUMENT_LENGTH ? `${text.slice(0, MAX_ARGUMENT_LENGTH).toWellFormed()}…` : text;
}
