/** Runs a program's test cells, each on empty storage of its own. */
import { type Cell, type Location, locate, type Program, type TestRule } from "@soma/lang";
import { oneLineTextOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { Budget } from "../agents/budget";
import type { Models } from "../agents/model";
import { Session } from "../agents/session";
import { Engine, type TestHooks } from "../engine/engine";
import { asSomaError, SomaError } from "../errors";
import { type Host, nodeHost } from "../host";
import { watchTestRule } from "../rules/test-watch";
import { assertValid } from "../runtime";
import { memory } from "../storage/memory";
import { describe, display, preview } from "../values/display";
import type { Value } from "../values/value";
import { Mocks } from "./mocks";
import { samplesOf } from "./samples";

export interface TestOptions {
  readonly host?: Partial<Host>;
  readonly models?: Models | undefined;
  /** Lets HTTP and model calls that no `mock` scripts leave the process. */
  readonly live?: boolean | undefined;
}

export interface RuleResult {
  readonly cell: string;
  /** As written, on one line. */
  readonly rule: string;
  readonly location: Location;
  readonly passed: boolean;
  /** Why it failed. */
  readonly message: string | undefined;
  /** The texts of the two sides of a comparison that failed. */
  readonly left: string | undefined;
  readonly right: string | undefined;
  readonly raised: Pick<SomaError, "kind" | "message" | "location"> | undefined;
}

/** One result for each assertion, and for each `let` or `mock` that raised. Imported test cells are not run. */
export async function runTests(program: Program, options: TestOptions = {}): Promise<RuleResult[]> {
  assertValid(program);
  const results: RuleResult[] = [];
  const host = { ...nodeHost(), ...options.host };
  const noted = new Set<string>();
  const note = (message: string): void => {
    if (!noted.has(message)) host.log(message);
    noted.add(message);
  };
  for (const cell of program.cells.values()) {
    if (cell.kind !== "test" || cell.imported) continue;
    const run = await CellRun.open(program, cell, new Mocks(cell, options.live ?? false, note), host, options.models);
    for (const rule of cell.testRules) results.push(...(await run.resultsOf(rule)));
  }
  return results;
}

/** What evaluating a rule's expression came to. */
type Outcome = Value | SomaError;

interface Verdict {
  readonly outcome: Outcome;
  readonly failure: string | undefined;
}

class CellRun {
  readonly #variables = new Map<string, Value>();

  /** The conversations carry over from rule to rule. */
  readonly #session = new Session();

  static async open(program: Program, cell: Cell, mocks: Mocks, real: Host, models?: Models): Promise<CellRun> {
    const sides: Value[] = [];
    const compared: TestHooks["compared"] = (left, right) => sides.splice(0, 2, left, right);
    const test = {
      cell,
      compared,
      standIn: mocks.standIn.bind(mocks),
      scripted: mocks.scripted.bind(mocks),
      modelFor: mocks.modelFor.bind(mocks),
    };
    const host = { ...real, now: (): number => mocks.now ?? real.now() };
    return new CellRun(await Engine.open(program, { storage: memory(), host, models, test }), mocks, sides);
  }

  private constructor(
    private readonly engine: Engine,
    private readonly mocks: Mocks,
    /** Of the comparison that the current rule made last. */
    private readonly sides: Value[],
  ) {}

  async resultsOf(rule: TestRule): Promise<RuleResult[]> {
    this.#session.budget = new Budget();
    const { outcome, failure } = await this.#judge(rule);
    const { kind, span } = rule.syntax;
    const error = outcome instanceof SomaError ? outcome : undefined;
    if (error) this.mocks.dropPending();
    if (failure === undefined && (kind === "let" || kind === "mock")) return [];
    const [left, right] = outcome === false && failure !== undefined ? this.sides.map(quoted) : [];
    const raised = error && { kind: error.kind, message: error.message, location: error.location };
    const about = { cell: rule.body.cell.name, rule: oneLineTextOf(span), location: locate(span) };
    return [{ ...about, passed: failure === undefined, message: failure, left, right, raised }];
  }

  async #judge(rule: TestRule): Promise<Verdict> {
    const { syntax } = rule;
    if (syntax.kind === "property") return this.#judgeProperty(rule, syntax);
    const outcome = await this.#evaluate(rule, []);
    if (syntax.kind === "assert") return { outcome, failure: unlessTrue(outcome) };
    if (syntax.kind === "assert_fails") return { outcome, failure: unlessRaised(outcome, syntax.matching) };
    const applied = this.#apply(syntax, outcome);
    return { outcome: applied, failure: applied instanceof SomaError ? raisedText(applied) : undefined };
  }

  async #judgeProperty(rule: TestRule, property: syntax.PropertyRule): Promise<Verdict> {
    for (const sample of samplesOf(property)) {
      const outcome = await this.#evaluate(rule, [sample]);
      const failure = unlessTrue(outcome);
      if (failure !== undefined) return { outcome, failure: `for ${property.variable.text} = ${sample}, ${failure}` };
    }
    return { outcome: true, failure: undefined };
  }

  /** A `let` that raises leaves its name unbound, rather than with an earlier value. */
  #apply(rule: syntax.LetRule | syntax.MockRule, outcome: Outcome): Outcome {
    if (rule.kind === "let") this.#variables.delete(rule.name.text);
    if (outcome instanceof SomaError) return outcome;
    try {
      if (rule.kind === "let") this.#variables.set(rule.name.text, outcome);
      else this.mocks.add(rule, outcome);
      return outcome;
    } catch (error) {
      return asSomaError(error);
    }
  }

  async #evaluate({ body }: TestRule, parameters: readonly Value[]): Promise<Outcome> {
    const inputs = body.inputs.map(({ name }) => this.#variables.get(name));
    this.sides.length = 0;
    // It commits even if it raises: each handler that it calls is a transaction of its own.
    const keep = (outcome: Outcome): Outcome => outcome;
    const watchStep = watchTestRule(this.engine, body);
    const job = { body, arguments: [...parameters, ...inputs], present: keep, recover: keep, watchStep };
    const outcome = await this.engine.invoke(job, { session: this.#session }).catch(asSomaError);
    await this.engine.hordes.foreman.idle();
    return outcome;
  }
}

function unlessTrue(outcome: Outcome): string | undefined {
  if (outcome instanceof SomaError) return raisedText(outcome);
  if (typeof outcome !== "boolean") return `it gave ${describe(outcome)}, not a Bool`;
  return outcome ? undefined : "it is false";
}

/** A misspelt name, or a fault of ours, is never the failure that a test hoped for. */
const NEVER_EXPECTED: ReadonlySet<string> = new Set(["undefined_variable", "undefined_function", "internal"]);

function unlessRaised(outcome: Outcome, matching: string | undefined): string | undefined {
  if (!(outcome instanceof SomaError)) return `it did not fail, but gave ${describe(outcome)}`;
  if (NEVER_EXPECTED.has(outcome.kind)) return raisedText(outcome);
  const matches = matching === undefined || outcome.kind === matching || outcome.message.includes(matching);
  return matches ? undefined : `the error does not match "${matching}": ${raisedText(outcome)}`;
}

function raisedText({ kind, message }: SomaError): string {
  return `it raised [${kind}] ${message}`;
}

/** So that `1` and `"1"` do not look alike. */
function quoted(value: Value): string {
  try {
    return typeof value === "string" ? JSON.stringify(value) : display(value);
  } catch {
    // It is too large or too deep to have a text.
    return preview(value);
  }
}
