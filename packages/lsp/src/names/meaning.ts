/** What a name in the source can stand for. */
import type {
  Builtin,
  Cell,
  Handler,
  Machine,
  Program,
  Rule,
  Slot,
  Span,
  VariantDefinition,
  WriteFact,
} from "@soma/lang";
import { allStatesOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";

export type Meaning =
  | { readonly kind: "cell"; readonly cell: Cell }
  | { readonly kind: "handler"; readonly handler: Handler }
  | { readonly kind: "slot"; readonly slot: Slot }
  | { readonly kind: "machine"; readonly machine: Machine }
  | { readonly kind: "state"; readonly machine: Machine; readonly state: string; readonly firstMention: Span }
  | { readonly kind: "variant"; readonly variant: VariantDefinition }
  | { readonly kind: "rule"; readonly rule: Rule }
  | { readonly kind: "variable"; readonly declaration: syntax.Identifier; readonly cell: Cell }
  | { readonly kind: "builtin"; readonly builtin: Builtin }
  | { readonly kind: "write"; readonly fact: WriteFact };

/** Absent for what the language itself provides. */
export function declarationOf(meaning: Meaning): Span | undefined {
  switch (meaning.kind) {
    case "cell":
      return meaning.cell.syntax.name.span;
    case "handler":
      return meaning.handler.syntax.name.span;
    case "slot":
      return meaning.slot.syntax.name.span;
    case "machine":
      return meaning.machine.syntax.name.span;
    case "state":
      return meaning.firstMention;
    case "variant":
      return meaning.variant.syntax?.name.span;
    case "rule":
      return meaning.rule.syntax.name.span;
    case "variable":
      return meaning.declaration.span;
    case "builtin":
    case "write":
      return undefined;
  }
}

/** In a machine with a type, a state is the variant of that name. */
export function stateNamed(state: string, machine: Machine, program: Program): Meaning | undefined {
  const variant = program.variants.get(state);
  if (machine.type) return variant?.type === machine.type ? { kind: "variant", variant } : undefined;
  const firstMention = machine.states.get(state) ?? allStatesOf(machine).get(state);
  return firstMention && { kind: "state", machine, state, firstMention };
}

export function cellNamed(name: string, { cells }: Program): Meaning | undefined {
  const cell = cells.get(name);
  return cell && { kind: "cell", cell };
}

export function variantNamed(name: string, { variants }: Program): Meaning | undefined {
  const variant = variants.get(name);
  return variant && { kind: "variant", variant };
}

export function handlerMeaning(handler: Handler | undefined): Meaning | undefined {
  return handler && { kind: "handler", handler };
}
