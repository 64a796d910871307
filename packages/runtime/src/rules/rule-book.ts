/** Evaluates a program's rules on real data. Everything here runs inside a transaction. */
import type { Body, Handler, Rule } from "@soma/lang";
import { oneLineTextOf } from "@soma/lang/internal";
import type { Engine } from "../engine/engine";
import { asSomaError, FatalError, type SomaError } from "../errors";
import { describe, preview } from "../values/display";
import type { Value } from "../values/value";
import { casesOf, MAX_CASES } from "./domain";
import type { Snapshot } from "./snapshot";
import { Watch } from "./watch";

export interface Violation {
  readonly rule: Rule;
  /** Values of the `forall` variables for which it is broken. */
  readonly keys: readonly string[];
  /** One sentence, which names the rule. */
  readonly message: string;
  /** The part of that which says how. */
  readonly detail: string;
  /** Set if the data is too large to tell. */
  readonly isUndecided?: true;
}

export class RuleBook {
  /** What `old(…)` reads, while a step rule is being evaluated. */
  past: Snapshot | undefined;
  /** The commit being watched, if the step that is running has one. */
  watch: Watch | undefined;
  /** For every job that has no `watchStep` of its own. A replay sets it. */
  watchEveryStep: ((entry: Body) => () => void) | undefined;
  /** The handlers that some rule excepts. */
  readonly excepted: ReadonlySet<Handler>;

  constructor(private readonly engine: Engine) {
    this.excepted = new Set(engine.program.rules.flatMap(({ except }) => [...except]));
  }

  /** The state rules that the stored data breaks, each with the first keys for which it does. */
  violations(rules: readonly Rule[] = this.engine.program.rules): Violation[] {
    return rules.flatMap((rule) => (rule.kind === "state" ? (this.violationOf(rule) ?? []) : []));
  }

  /** Starts to watch a commit whose entry point is `entry`. */
  begin(entry: Body, rules: readonly Rule[] = this.engine.program.rules): Watch {
    this.watch = new Watch(this.engine, entry, rules);
    return this.watch;
  }

  /** For a job that no proof covers: its every commit is checked against the rules that it could break. */
  watchStepsOf(body: Body): (entry: Body) => () => void {
    const effects = this.engine.program.effects.get(body);
    const changesData = effects !== undefined && effects.writes.size + effects.transitions.size > 0;
    // A step rule may ask that every change comes with a change to what it reads, such as a line in a journal.
    const isAtRisk = ({ kind, slots, machines }: Rule): boolean =>
      (kind === "step" && changesData) ||
      [...slots].some((slot) => effects?.writes.has(slot)) ||
      [...machines].some((machine) => effects?.transitions.has(machine));
    const rules = this.engine.program.rules.filter(isAtRisk);
    return (entry) => {
      const watch = this.begin(entry, rules);
      return () => watch.enforce();
    };
  }

  violationOf(rule: Rule, past?: Snapshot): Violation | undefined {
    const [first] = this.violationsOf(rule, past);
    return first;
  }

  *violationsOf(rule: Rule, past?: Snapshot): Generator<Violation> {
    const cases = casesOf(rule, this.engine.state, past);
    if (!cases) yield undecided(rule);
    this.past = past;
    for (const keys of cases ?? []) {
      const outcome = this.#evaluate(rule, keys);
      if (outcome !== true) yield violation(rule, keys, outcome);
    }
  }

  holdsFor(stateRule: Rule, keys: readonly string[]): boolean {
    return this.#evaluate(stateRule, keys) === true;
  }

  #evaluate({ body }: Rule, keys: readonly string[]): Value | SomaError {
    try {
      return this.engine.state.judge(body, keys);
    } catch (thrown) {
      const error = asSomaError(thrown);
      if (error instanceof FatalError) throw error;
      return error;
    }
  }
}

function violation(rule: Rule, keys: readonly string[], outcome: Value | SomaError): Violation {
  const { variables, claim } = rule.syntax;
  const values = variables.map(({ text }, at) => `${text} = ${JSON.stringify(preview(keys[at] ?? ""))}`);
  const where = values.length === 0 ? "" : ` for ${values.join(", ")}`;
  const how = `${oneLineTextOf(claim.span)} ${outcomeText(outcome)}`;
  return { rule, keys, message: `rule '${rule.name}' is broken${where}: ${how}`, detail: how + where };
}

function undecided(rule: Rule): Violation {
  const detail = `on this data its ${rule.body.parameters.length} variables make over ${MAX_CASES} cases`;
  return { rule, keys: [], message: `rule '${rule.name}' cannot be evaluated: ${detail}`, detail, isUndecided: true };
}

function outcomeText(outcome: Value | SomaError): string {
  if (outcome instanceof Error) return `raised (${outcome.message})`;
  return outcome === false ? "is false" : `gave ${describe(outcome)}, not a Bool`;
}
