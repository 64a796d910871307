/** The subset of the language that a `[native]` handler may use. Its buffers are checked in `buffers.ts`. */
import type { Reporter } from "../diagnostics/reporter";
import { builtinOf, type SlotAccess, staticTargetOf } from "../model/body";
import { type Handler, type ResolvedProgram, typeText } from "../model/program";
import type { Span } from "../source/source-file";
import type * as syntax from "../syntax/tree";
import { type CodeNode, walk } from "../syntax/walk";
import { allHandlers } from "./check";
import { checkIntDivisions } from "./native-division";
import { keywordSpan } from "./wording";

/** Each kind of node that native code never holds, in the words of the message. */
const UNSUPPORTED: Readonly<Partial<Record<CodeNode["kind"], string>>> = {
  unit: "`()`",
  list: "a List",
  record: "a record",
  lambda: "a lambda",
  field: "a field",
  index: "an index",
  propagate: "`?`",
  match: "`match`",
  try: "`try`",
  emit: "`emit`",
  require: "`require`",
  ensure: "`ensure`",
};

const COMPOUND_TYPES: ReadonlySet<string> = new Set(["List", "Map", "Any"]);

export function checkNativeHandlers(program: ResolvedProgram, reporter: Reporter): void {
  for (const handler of allHandlers(program).filter(isNative)) {
    for (const { type } of handler.syntax.parameters) {
      if (!COMPOUND_TYPES.has(type.name) && !program.types.has(type.name)) continue;
      reporter.report("native-unsupported", type.span, { construct: `a parameter of type \`${typeText(type)}\`` });
    }
    checkBody(handler.body.block, program, reporter);
    checkIntDivisions(handler, program, reporter);
  }
}

export function isNative({ annotations }: Handler): boolean {
  return annotations.has("native");
}

function checkBody(block: syntax.Block, program: ResolvedProgram, reporter: Reporter): void {
  const loopSources = new Set<CodeNode>();
  walk(block, (node) => {
    if (node.kind === "for") loopSources.add(node.source);
    const construct = loopSources.has(node) ? unsupportedSource(node, program) : unsupported(node, program);
    if (construct) reporter.report("native-unsupported", tellingSpan(node), { construct });
    // What is inside an unsupported construct leaves with it.
    return construct === undefined;
  });
}

function unsupportedSource(source: CodeNode, program: ResolvedProgram): string | undefined {
  const site = source.kind === "call" ? program.calls.get(source) : undefined;
  if (builtinOf(site)?.name === "range" && site?.arguments.length === 2) return undefined;
  return "`for` over anything but `range(from, to)`";
}

function unsupported(node: CodeNode, program: ResolvedProgram): string | undefined {
  const accesses: ReadonlyMap<CodeNode, SlotAccess> = program.slotAccesses;
  const slot = accesses.get(node)?.slot;
  if (slot) return `the slot \`${slot.name}\``;
  if (node.kind === "call") return unsupportedCall(node, program);
  if (node.kind === "assign" && node.path.length > 0) return "an assignment to a field or an index";
  if (node.kind === "name" && program.bindings.get(node)?.kind === "variant") return `the variant \`${node.text}\``;
  return UNSUPPORTED[node.kind];
}

function unsupportedCall(call: syntax.Call, program: ResolvedProgram): string | undefined {
  const site = program.calls.get(call);
  if (!site) return undefined;
  const name = call.name.text;
  if (site.target.kind === "value-method") return `the method \`${name}\``;
  const target = staticTargetOf(site.target);
  if (target?.kind === "builtin") return target.builtin.native === "no" ? `the builtin \`${name}\`` : undefined;
  if (target?.kind === "handler") return isNative(target.handler) ? undefined : `the ordinary handler \`${name}\``;
  return target ? `the variant \`${name}\`` : "a lambda";
}

function tellingSpan(node: CodeNode): Span {
  if (node.kind === "call") return node.name.span;
  const opensWithKeyword =
    node.kind === "match" || node.kind === "try" || node.kind === "require" || node.kind === "ensure";
  return opensWithKeyword ? keywordSpan(node, node.kind) : node.span;
}
