/** Calls whose name could mean more than one thing, and literal `delegate` targets that mean nothing. */
import { takesArguments } from "../builtins/builtin";
import { BUILTINS } from "../builtins/table";
import type { RelatedSpan, Reporter } from "../diagnostics/reporter";
import { type CallSite, outermostBody } from "../model/body";
import { acceptsArguments, type Handler, qualifiedName, type ResolvedProgram } from "../model/program";
import type * as syntax from "../syntax/tree";
import { expectedArguments } from "./argument-counts";
import { allHandlers } from "./check";
import { counted } from "./wording";

const RESERVED_HANDLER_NAMES: ReadonlySet<string> = new Set([
  "approve",
  "fail",
  "get_status",
  "has_state",
  "set_budget",
  "think",
  "think_json",
  "tokens_used",
  "transition",
  "valid_transitions",
]);

interface Search {
  readonly program: ResolvedProgram;
  readonly reporter: Reporter;
  /** The handlers that accept a call, by `name/argument count`. */
  readonly candidates: Map<string, readonly Handler[]>;
  /** A name clash has one cure however many calls it touches, so it is reported once. */
  readonly warned: Set<Handler>;
}

export function checkCallTargets(program: ResolvedProgram, reporter: Reporter): void {
  for (const { name, syntax, cell } of allHandlers(program)) {
    if (cell.kind !== "test" && RESERVED_HANDLER_NAMES.has(name)) {
      reporter.report("handler-name-reserved", syntax.name.span, { name });
    }
  }
  const search: Search = { program, reporter, candidates: new Map(), warned: new Set() };
  for (const body of program.bodies) {
    for (const site of body.calls) checkCall(site, search);
  }
}

function checkCall(site: CallSite, search: Search): void {
  const { target, body } = site;
  if (target.kind === "builtin") {
    if (target.builtin.name === "delegate") checkDelegate(site, search);
    if (site.node.style !== "method") checkPassedOverHandler(site, search);
  } else if (target.kind === "handler" && !namesCell(site)) {
    if (target.handler.cell !== body.cell) checkAmbiguity(site, search);
    else if (body.cell.kind !== "test") checkOwnHandler(site, target.handler, search);
  }
}

/** `Cell.f(…)`, the one form whose receiver is not an argument. */
function namesCell({ node, arguments: passed }: CallSite): boolean {
  return node.receiver !== undefined && passed[0] !== node.receiver;
}

function candidatesFor({ node, arguments: passed }: CallSite, { program, candidates }: Search): readonly Handler[] {
  const named = program.handlersByName.get(node.name.text) ?? [];
  const key = `${node.name.text}/${passed.length}`;
  const found = candidates.get(key) ?? named.filter((handler) => acceptsArguments(handler, passed.length));
  candidates.set(key, found);
  return found;
}

function checkAmbiguity(site: CallSite, search: Search): void {
  const [first, second] = candidatesFor(site, search);
  if (!first || !second) return;
  search.reporter.report(
    "call-ambiguous",
    site.node.name.span,
    { first: qualifiedName(first), second: qualifiedName(second) },
    { related: [first, second].map(declarationOf) },
  );
}

function checkOwnHandler(site: CallSite, own: Handler, search: Search): void {
  const { reporter, warned } = search;
  const { name } = own;
  const { span } = site.node.name;
  if (!acceptsArguments(own, site.arguments.length) || RESERVED_HANDLER_NAMES.has(name)) return;
  const builtin = BUILTINS.get(name);
  if (builtin && takesArguments(builtin, site.arguments.length) && outermostBody(site.body) === own.body) {
    reporter.report("call-recurses-over-builtin", span, { name });
    return;
  }
  const other = search.program.handlersByName.get(name)?.find((handler) => handler !== own);
  if (!other || warned.has(own)) return;
  warned.add(own);
  const names = { name, own: qualifiedName(own), other: qualifiedName(other) };
  reporter.report("call-prefers-own-handler", span, names, { related: [declarationOf(other)] });
}

function checkPassedOverHandler({ node, body, arguments: passed }: CallSite, search: Search): void {
  const name = node.name.text;
  const isTestRule = outermostBody(body).kind === "test-rule";
  const handler = isTestRule ? search.program.handlersByName.get(name)?.[0] : body.cell.handlers.get(name);
  if (!handler || handler.cell.kind === "test" || search.warned.has(handler)) return;
  if (acceptsArguments(handler, passed.length) || RESERVED_HANDLER_NAMES.has(name)) return;
  search.warned.add(handler);
  const expected = expectedArguments(handler.requiredArguments, handler.syntax.parameters.length);
  const values = { name, given: counted(passed.length, "argument"), expected };
  search.reporter.report("call-prefers-builtin", node.name.span, values, { related: [declarationOf(handler)] });
}

function checkDelegate({ arguments: [cellName, handlerName], caught }: CallSite, { program, reporter }: Search): void {
  if (cellName?.kind !== "string") return;
  const code = caught ? "delegate-target-unknown-caught" : "delegate-target-unknown";
  const report = (kind: string, name: string, { value, span }: syntax.StringLiteral, known: Iterable<string>): void =>
    reporter.report(code, span, { kind, name }, { misspelt: { word: value, candidates: known } });
  const cell = program.cells.get(cellName.value);
  if (!cell) {
    report("cell", cellName.value, cellName, program.cells.keys());
  } else if (handlerName?.kind === "string" && !cell.handlers.has(handlerName.value)) {
    report("handler", `${cell.name}.${handlerName.value}`, handlerName, cell.handlers.keys());
  }
}

function declarationOf(handler: Handler): RelatedSpan {
  return { message: `\`${qualifiedName(handler)}\` is declared here`, span: handler.syntax.name.span };
}
