/** Calls of `horde` and `vote`. What they run must be plain to see, since it is stored by name and the proofs follow it. */
import { HORDE_OPTIONS, type OptionTable, VOTERS } from "../builtins/options";
import type { Reporter } from "../diagnostics/reporter";
import { builtinOf, type CallSite } from "../model/body";
import { acceptsArguments, type Handler, qualifiedName, type ResolvedProgram } from "../model/program";
import type { Span } from "../source/source-file";
import type * as syntax from "../syntax/tree";
import { isExpectedToFail } from "./check";
import { checkOptions, checkValue, type WrittenOption, writtenOptions } from "./options";
import { isTask } from "./tasks";
import { thinkersFrom } from "./thinking";
import { signatureText } from "./wording";

const PLANNED_OPTIONS: ReadonlySet<string> = new Set(["seed", "instance"]);

export function checkHordes(program: ResolvedProgram, reporter: Reporter): void {
  const plainTargets = new Map<Span, Handler>();
  for (const site of program.calls.values()) {
    const name = builtinOf(site)?.name;
    const [written] = site.arguments;
    if ((name !== "horde" && name !== "vote") || !written || isExpectedToFail(site)) continue;
    const call = new DispatchCheck(site, program, reporter);
    const target = call.targetNamedBy(written);
    const count = name === "horde" ? call.checkHorde() : call.checkVote();
    if (target && count !== undefined) call.checkArity(target, [count], written.span);
    if (target && name === "horde" && !isTask(target)) plainTargets.set(written.span, target);
  }
  const thinkers = thinkersFrom([...plainTargets.values()].map(({ body }) => body));
  for (const [span, { name, body }] of plainTargets) {
    if (thinkers.has(body)) reporter.report("horde-target-not-task", span, { name });
  }
}

class DispatchCheck {
  readonly #builtin: string;

  constructor(
    private readonly site: CallSite,
    private readonly program: ResolvedProgram,
    private readonly reporter: Reporter,
  ) {
    this.#builtin = site.node.name.text;
  }

  /** Resolution has put a bare `Cell.handler` in quotes. */
  targetNamedBy(written: syntax.Expression): Handler | undefined {
    const { program, reporter, site } = this;
    const { span } = written;
    if (written.kind !== "string") {
      const root = written.kind === "field" ? written.receiver : written;
      const isUndefined = root.kind === "name" && !program.bindings.has(root);
      if (!isUndefined) reporter.report("target-not-literal", span, { builtin: this.#builtin });
      return undefined;
    }
    const name = written.value;
    const target = site.dispatches.find((handler) => handler.name === name || qualifiedName(handler) === name);
    if (!target) {
      const candidates = namesOfHandlers(program);
      reporter.report("target-unknown", span, { name }, { misspelt: { word: name, candidates } });
      return undefined;
    }
    const rival = target.cell === site.body.cell ? undefined : program.handlersByName.get(name)?.[1];
    if (rival) reporter.report("call-ambiguous", span, { first: qualifiedName(target), second: qualifiedName(rival) });
    return target;
  }

  /** Gives how many arguments the target gets. */
  checkVote(): number {
    const voters = this.site.arguments[2];
    if (voters) checkValue("k", voters, VOTERS, this.program, this.reporter);
    return 1;
  }

  /** Gives how many arguments the target gets, if the options show it. */
  checkHorde(): number | undefined {
    const { site, program, reporter } = this;
    const written = this.#literalOptions();
    if (!written) return undefined;
    const options = checkOptions(site, written, HORDE_OPTIONS, program, reporter);
    const table: OptionTable = HORDE_OPTIONS;
    for (const [name, { value }] of options) {
      const rule = table[name];
      if (rule?.kind === "callback" && value.kind === "string") this.#checkCallback(value, rule.counts);
    }
    const [apply, budget] = [options.get("apply")?.key, options.get("budget_tokens")?.value];
    if (apply && options.has("on_result")) reporter.report("horde-options-conflict", apply.span, {});
    if (budget && budget.kind !== "int") reporter.report("horde-budget-computed", budget.span, {});
    return options.has("snapshot") ? 2 : 1;
  }

  checkArity(handler: Handler, counts: readonly number[], span: Span): void {
    if (counts.some((count) => acceptsArguments(handler, count))) return;
    const given = `${counts.join(" or ")} argument${counts.at(-1) === 1 ? "" : "s"}`;
    const values = { builtin: this.#builtin, signature: signatureText(handler.syntax), given };
    const related = [{ message: "it is declared here", span: handler.syntax.name.span }];
    this.reporter.report("target-parameter-count", span, values, { related });
  }

  #literalOptions(): WrittenOption[] | undefined {
    const { site, program, reporter } = this;
    const options = site.arguments[2];
    if (!options) return [];
    const written = options.kind === "call" && options.style === "plain" ? writtenOptions(options, program) : undefined;
    const computed = written ? written.find(({ key }) => key.kind !== "string")?.key : options;
    if (computed) reporter.report("horde-options-not-literal", computed.span, {});
    return (computed ? undefined : written)?.filter(({ key }) => {
      const isPlanned = key.kind === "string" && PLANNED_OPTIONS.has(key.value);
      if (isPlanned) reporter.report("horde-option-not-built", key.span, { name: key.value });
      return !isPlanned;
    });
  }

  #checkCallback({ value: name, span }: syntax.StringLiteral, counts: readonly number[]): void {
    const { reporter } = this;
    const { cell } = this.site.body;
    const handler = cell.handlers.get(name);
    if (!handler) {
      const misspelt = { word: name, candidates: cell.handlers.keys() };
      reporter.report("undefined-handler", span, { cell: cell.name, name }, { misspelt });
      return;
    }
    this.checkArity(handler, counts, span);
    if (!name.startsWith("_") && cell.kind !== "test") reporter.report("horde-callback-public", span, { name });
    if (isTask(handler)) reporter.report("horde-callback-task", span, { name });
  }
}

function* namesOfHandlers({ handlersByName }: ResolvedProgram): Iterable<string> {
  for (const [name, handlers] of handlersByName) yield* [name, ...handlers.map(qualifiedName)];
}
