/** Collects the sum types. Variant names are global. */
import { Reporter } from "../diagnostics/reporter";
import { SourceFile } from "../source/source-file";
import { parse } from "../syntax/parse";
import type * as syntax from "../syntax/tree";
import { addIfNew, type Mutable } from "./mutable";
import { type Declarations, type SumType, sectionsOf, type VariantDefinition } from "./program";

/** What every program has. A program's own type or variant of the same name takes its place. */
const STANDARD_TYPES = `cell type TraceStep {
    variants {
        Think {
            iteration: Int, prompt: String, system: String, tokens: Int, total_tokens: Int,
            finish_reason: String, timestamp: Int
        }
        ToolCall { name: String, args: Any, result: Any, timestamp: Int }
        Approval { action: String, result: String, timestamp: Int }
        Transition { instance: String, from: String, to: String, timestamp: Int }
    }
}`;

export function declareTypes(cells: readonly syntax.CellDeclaration[]): Pick<Declarations, "types" | "variants"> {
  const standard = parse(new SourceFile("std", STANDARD_TYPES), new Reporter()).module.cells;
  const types = new Map<string, SumType>();
  const variants = new Map<string, VariantDefinition>();
  for (const cell of [...cells, ...standard]) {
    const declared = sectionsOf(cell, "variants").flatMap((section) => section.variants);
    if (declared.length === 0 || types.has(cell.name.text)) continue;
    const type: Mutable<SumType> = { name: cell.name.text, variants: [] };
    for (const each of declared) {
      const variant = {
        name: each.name.text,
        type,
        payload: each.payload,
        syntax: standard.includes(cell) ? undefined : each,
      };
      type.variants.push(variant);
      addIfNew(variants, variant.name, variant);
    }
    types.set(type.name, type);
  }
  return { types, variants };
}
