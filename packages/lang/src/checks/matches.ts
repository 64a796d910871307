/** Variant patterns that could never match, and matches that miss a variant. */
import { breakBefore, insertion, type Repair, withRemark } from "../diagnostics/repairs";
import type { Reporter } from "../diagnostics/reporter";
import type { ResolvedProgram, SumType, VariantDefinition } from "../model/program";
import type * as syntax from "../syntax/tree";
import { namesBoundBy, subpatternsOf } from "../syntax/walk";
import { reportRepeats } from "./duplicates";
import { keywordSpan, listed, MAX_LISTED, patternText, variantText } from "./wording";

export function checkMatch(match: syntax.Match, program: ResolvedProgram, reporter: Reporter): void {
  for (const pattern of match.arms.flatMap((arm) => arm.patterns)) {
    checkPattern(pattern, program, reporter);
    reportRepeats(
      "duplicate-binding",
      namesBoundBy(pattern).filter(({ text }) => text !== "_"),
      reporter,
    );
  }
  for (const [type, covered] of coverageOf(match, program)) {
    if (covered.size === type.variants.length || reporter.full) continue;
    // A variant that lost its name to another cannot be covered, and is reported as a duplicate.
    const isWhole = type.variants.every((variant) => program.variants.get(variant.name) === variant);
    if (isWhole) reportIncomplete(match, type, covered, reporter);
  }
}

/**
 * The variants that unguarded arms name, by type. Empty if an arm catches everything, or names an unknown variant,
 * which is probably the missing one misspelt. What a pattern asks of the payload is not considered.
 */
function coverageOf(match: syntax.Match, program: ResolvedProgram): Map<SumType, Set<VariantDefinition>> {
  const coverage = new Map<SumType, Set<VariantDefinition>>();
  for (const { patterns, guard } of match.arms) {
    for (const pattern of patterns) {
      if (!guard && (pattern.kind === "wildcard" || pattern.kind === "binding")) return new Map();
      if (pattern.kind !== "variant") continue;
      const variant = program.variants.get(pattern.name.text);
      if (!variant) return new Map();
      const covered = coverage.get(variant.type) ?? new Set();
      if (!guard) covered.add(variant);
      coverage.set(variant.type, covered);
    }
  }
  return coverage;
}

function reportIncomplete(
  match: syntax.Match,
  type: SumType,
  covered: ReadonlySet<VariantDefinition>,
  reporter: Reporter,
): void {
  const uncovered = type.variants.filter((variant) => !covered.has(variant));
  const shown = uncovered.slice(0, MAX_LISTED);
  const [first] = shown;
  if (!first) return;
  const missing = listed(
    shown.map(({ name }) => name),
    type.variants.length - covered.size,
  );
  const values = { type: type.name, missing, pattern: patternText(first) };
  reporter.report("match-incomplete", keywordSpan(match, "match"), values, { repair: armsFor(uncovered, match) });
}

/** Each new arm raises, so that one which nobody fills in cannot pass for an answer. */
function armsFor(variants: readonly VariantDefinition[], { arms }: syntax.Match): Repair | undefined {
  const last = arms.at(-1)?.span;
  if (!last) return undefined;
  const text = variants.map((variant) => `${breakBefore(last)}${patternText(variant)} -> fail("unhandled")`).join("");
  return insertion(withRemark(last), text, "Add the missing arms");
}

function checkPattern(pattern: syntax.Pattern, program: ResolvedProgram, reporter: Reporter): void {
  if (pattern.kind === "variant") checkVariantPattern(pattern, program, reporter);
  for (const inner of subpatternsOf(pattern)) checkPattern(inner, program, reporter);
}

function checkVariantPattern(pattern: syntax.VariantPattern, program: ResolvedProgram, reporter: Reporter): void {
  const { text: name, span } = pattern.name;
  const variant = program.variants.get(name);
  if (!variant) {
    const misspelt = { word: name, candidates: program.variants.keys() };
    reporter.report("pattern-variant-unknown", span, { name }, { misspelt });
  } else if (pattern.type && pattern.type.text !== variant.type.name) {
    const values = { name, actual: variant.type.name, written: pattern.type.text };
    reporter.report("pattern-type-differs", pattern.type.span, values);
  } else if (!hasShapeOf(pattern, variant)) {
    const values = { declaration: variantText(variant), pattern: patternText(variant) };
    reporter.report("pattern-shape", pattern.span, values);
  } else {
    checkFields(pattern, variant, reporter);
  }
}

function hasShapeOf({ payload: written }: syntax.VariantPattern, { payload: declared }: VariantDefinition): boolean {
  if (written.shape === "tuple" && declared.shape === "tuple") return written.items.length === declared.items.length;
  return written.shape === declared.shape;
}

function checkFields({ payload, span }: syntax.VariantPattern, variant: VariantDefinition, reporter: Reporter): void {
  if (payload.shape !== "named" || variant.payload.shape !== "named") return;
  const declared = new Set(variant.payload.fields.map(({ name }) => name.text));
  const unknown = payload.fields.filter(({ name }) => !declared.has(name.text));
  for (const { name } of unknown) {
    const values = { variant: variant.name, name: name.text, declaration: variantText(variant) };
    reporter.report("pattern-field-unknown", name.span, values, {
      misspelt: { word: name.text, candidates: declared },
    });
  }
  if (payload.open || unknown.length > 0) return;
  const written = new Set(payload.fields.map(({ name }) => name.text));
  const left = [...declared].filter((field) => !written.has(field));
  if (left.length === 0) return;
  const missing = listed(left.slice(0, MAX_LISTED), left.length);
  reporter.report("pattern-field-missing", span, { missing, variant: variant.name });
}
