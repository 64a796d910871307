/**
 * Buffers change in place, so each stays in the one variable that created it, inside a `[native]` handler.
 * The engine relies on this: such a variable holds that buffer and nothing else, and nothing else holds a buffer.
 */
import type { Reporter } from "../diagnostics/reporter";
import { builtinOf, type CallSite, type Local, outermostBody } from "../model/body";
import type { Handler, ResolvedProgram } from "../model/program";
import type * as syntax from "../syntax/tree";
import { type CodeNode, walk } from "../syntax/walk";
import { allHandlers, localOf } from "./check";
import { isNative } from "./native";

interface Buffers {
  /** The builtin that made the buffer of each variable that holds one. */
  readonly makers: Map<Local | undefined, string>;
  /** The creating statements, their calls, and the names that stand first in a buffer builtin. */
  readonly allowed: Set<CodeNode>;
}

export function checkBuffers(program: ResolvedProgram, reporter: Reporter): void {
  const handlers = allHandlers(program).filter(isNative);
  const nativeBodies = new Set(handlers.map(({ body }) => body));
  for (const site of program.calls.values()) {
    const builtin = builtinOf(site);
    if (builtin?.native === "only" && !nativeBodies.has(outermostBody(site.body))) {
      reporter.report("buffer-outside-native", site.node.name.span, { name: builtin.name });
    }
  }
  for (const handler of handlers) checkHandler(handler, program, reporter);
}

/** The builtin that makes the kind of buffer on which `name` works; a maker gives itself. */
function makerFor(name: string): string {
  if (name.startsWith("buf_")) return name.endsWith("_f") ? "buffer_f" : "buffer";
  if (name.startsWith("hm_")) return "hashmap";
  return name.startsWith("sb_") ? "strbuf" : name;
}

function checkHandler({ body }: Handler, program: ResolvedProgram, reporter: Reporter): void {
  const buffers = buffersOf(body.block, program);
  walk(body.block, (node) => {
    if (buffers.allowed.has(node)) return;
    const site = node.kind === "call" ? program.calls.get(node) : undefined;
    if (site) checkCall(site, buffers, program, reporter);
    if (node.kind === "name") {
      const maker = buffers.makers.get(localOf(node, program));
      if (maker) reporter.report("buffer-escapes", node.span, { maker });
    } else if (node.kind === "assign") {
      checkAssignment(node, buffers, program, reporter);
    }
  });
}

/** A variable is made by its `let`, or without one, by the first assignment to it. */
function buffersOf(block: syntax.Block, program: ResolvedProgram): Buffers {
  const buffers: Buffers = { makers: new Map(), allowed: new Set() };
  const assigned = new Set<Local>();
  walk(block, (node) => {
    if (node.kind !== "let" && node.kind !== "assign") return;
    const local = node.kind === "let" ? program.locals.get(node.name) : localOf(node.target, program);
    if (!local || assigned.has(local)) return;
    assigned.add(local);
    const maker = makerCalledBy(node.value, program);
    const creates = node.kind === "let" || (local.origin === "assignment" && !node.operator && node.path.length === 0);
    if (!maker || !creates) return;
    buffers.makers.set(local, maker);
    buffers.allowed.add(node).add(node.value);
  });
  return buffers;
}

function makerCalledBy(expression: syntax.Expression, program: ResolvedProgram): string | undefined {
  const builtin = expression.kind === "call" ? builtinOf(program.calls.get(expression)) : undefined;
  return builtin?.native === "only" && makerFor(builtin.name) === builtin.name ? builtin.name : undefined;
}

function checkAssignment(node: syntax.Assign, buffers: Buffers, program: ResolvedProgram, reporter: Reporter): void {
  const local = localOf(node.target, program);
  if (!local || node.path.length > 0) return;
  if (!buffers.makers.has(local) && !makerCalledBy(node.value, program)) return;
  // The new value is part of the same mistake.
  buffers.allowed.add(node.value);
  const related = [{ message: "the variable is made here", span: local.declaration.span }];
  reporter.report("buffer-rebound", node.target.span, { name: local.name }, { related });
}

function checkCall(site: CallSite, buffers: Buffers, program: ResolvedProgram, reporter: Reporter): void {
  const builtin = builtinOf(site);
  if (builtin?.native !== "only") return;
  const { name } = builtin;
  const maker = makerFor(name);
  const [first] = site.arguments;
  if (maker === name) {
    reporter.report("buffer-escapes", site.node.span, { maker });
  } else if (first) {
    buffers.allowed.add(first);
    const isUnresolved = first.kind === "name" && !program.bindings.has(first);
    if (isUnresolved || buffers.makers.get(localOf(first, program)) === maker) return;
    reporter.report("buffer-expected", first.span, { name, maker });
  }
}
