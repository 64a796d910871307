/** Calls with a number of arguments that nothing they could reach accepts. */
import { type Builtin, takesArguments } from "../builtins/builtin";
import type { Reporter } from "../diagnostics/reporter";
import type { CallSite, CallTarget } from "../model/body";
import { acceptsArguments, type Handler, type ResolvedProgram, type VariantDefinition } from "../model/program";
import type * as syntax from "../syntax/tree";
import { codeWithin, delegateOf } from "./check";
import { counted, signatureText, variantText } from "./wording";

/** What a callee wanted, in the words of the message. */
interface Mismatch {
  readonly expected: string;
  readonly usage: string;
  readonly declaration?: syntax.Identifier | undefined;
}

export function checkArgumentCounts(program: ResolvedProgram, reporter: Reporter): void {
  for (const body of program.bodies) {
    for (const site of body.calls) checkDelegate(site, reporter);
    const wrong = body.calls.filter(({ target, arguments: passed }) => mismatchOf(target, passed.length));
    if (wrong.length === 0) continue;
    // In `xs |> len() + 1` the call lacks its argument only because the pipe is misused, which is reported as such.
    const stages = codeWithin(body, (node) => (node.kind === "misused-pipe" ? node.stage : undefined));
    for (const site of wrong) if (!stages.has(site.node)) reportCall(site, reporter);
  }
}

export function expectedArguments(least: number, most: number): string {
  if (least === most) return counted(least, "argument");
  if (most === Number.POSITIVE_INFINITY) return `at least ${counted(least, "argument")}`;
  return `${least} ${most === least + 1 ? "or" : "to"} ${most} arguments`;
}

export function handlerMismatch(handler: Handler, count: number): Mismatch | undefined {
  if (acceptsArguments(handler, count)) return undefined;
  return {
    expected: expectedArguments(handler.requiredArguments, handler.syntax.parameters.length),
    usage: `\`${signatureText(handler.syntax)}\``,
    declaration: handler.syntax.name,
  };
}

export function reportMismatch(
  { expected, usage, declaration }: Mismatch,
  call: { readonly name: syntax.Identifier; readonly count: number; readonly caught: boolean },
  reporter: Reporter,
): void {
  reporter.report(
    call.caught ? "argument-count-caught" : "argument-count",
    call.name.span,
    { name: call.name.text, expected, given: call.count === 0 ? "none" : call.count, usage },
    { related: declaration ? [{ message: "it is declared here", span: declaration.span }] : [] },
  );
}

function reportCall(site: CallSite, reporter: Reporter): void {
  const { node, target, arguments: passed } = site;
  const mismatch = mismatchOf(target, passed.length);
  // A test may probe how a builtin refuses a call; calling the program's own handler wrongly is always a slip.
  const caught = site.caught && target.kind !== "handler";
  if (mismatch) reportMismatch(mismatch, { name: node.name, count: passed.length, caught }, reporter);
}

function checkDelegate(site: CallSite, reporter: Reporter): void {
  const { node, arguments: passed, caught } = site;
  const delegate = delegateOf(site);
  const delegated = delegate && handlerMismatch(delegate, passed.length - 2);
  if (delegated) {
    const name = { text: delegate.name, span: (passed[1] ?? node).span };
    reportMismatch(delegated, { name, count: passed.length - 2, caught }, reporter);
  }
}

function mismatchOf(target: CallTarget, count: number): Mismatch | undefined {
  switch (target.kind) {
    case "handler":
      return handlerMismatch(target.handler, count);
    case "builtin":
      return builtinMismatch(target.builtin, count);
    case "variant":
      return variantMismatch(target.variant, count);
    case "local":
      if (count === 1) return undefined;
      if (target.otherwise) return mismatchOf(target.otherwise, count);
      return { expected: "1 argument", usage: `\`${target.local.name}(x)\`, with several values in one List or Map` };
    case "value-method":
      return undefined;
  }
}

function builtinMismatch(builtin: Builtin, count: number): Mismatch | undefined {
  if (takesArguments(builtin, count)) return undefined;
  return {
    expected: expectedArguments(builtin.minArguments, builtin.maxArguments),
    usage: builtin.forms.map(({ signature }) => `\`${signature}\``).join(" or "),
  };
}

function variantMismatch(variant: VariantDefinition, count: number): Mismatch | undefined {
  const { payload } = variant;
  if (payload.shape !== "tuple" || payload.items.length === count) return undefined;
  return {
    expected: counted(payload.items.length, "argument"),
    usage: `\`${variantText(variant)}\``,
    declaration: variant.syntax?.name,
  };
}
