/**
 * Proof by induction over commits. All claims are assumed at first; one that fails anywhere is dropped, and the
 * proofs that assumed it are made again, until none drops. What is left holds on every run.
 */
import type { Rule } from "@soma/lang";
import { argumentsFor, type Entry, enter } from "../execute/entries";
import { beginStep } from "../execute/havoc";
import type { CheckGoal, Claim, RuleGoal } from "../execute/journal";
import { freshKeys, ruleHolds } from "../execute/judge";
import { Run, type Setting } from "../execute/run";
import { and, not } from "../smt/logic";
import type { Answer, Oracle } from "../smt/oracle";
import { coneOf, type Term } from "../smt/term";
import { emptyStore, placesReadBy } from "../values/tables";
import { gapsIn, gapText } from "./diagnosis";
import { type Premises, premisesOf } from "./premises";

/** One entry point, run symbolically from any state. */
export interface Trace {
  readonly entry: Entry;
  readonly run: Run;
  readonly args: readonly Term[];
}

export interface Attempt {
  readonly trace: Trace;
  readonly goal: RuleGoal | CheckGoal;
  /** That the goal is reached and fails; and of that, the part which says that it fails. */
  readonly denial: Term;
  readonly breach: Term;
  readonly keys: readonly Term[];
  readonly premises: Premises;
  readonly answer: Answer;
}

const NO_PREMISES: Premises = { facts: [], claims: new Set(), invariants: new Set() };

export function traceOf(entry: Entry, setting: Setting): Trace {
  const run = new Run(setting, emptyStore(setting.program));
  const args = argumentsFor(entry.handler, run);
  beginStep(run);
  enter(entry, args, run);
  return { entry, run, args };
}

export class Induction {
  readonly #dropped = new Set<Claim>();
  readonly #proofs = new Map<RuleGoal, Attempt>();
  /** Why a rule is not known to hold on empty storage. */
  readonly baseFailures = new Map<Rule, string>();

  constructor(
    readonly setting: Setting,
    private readonly traces: readonly Trace[],
    private readonly oracle: Oracle,
  ) {}

  async prove(onGoal: (rule: Rule, entry: Entry) => void): Promise<void> {
    for (const claim of this.setting.claims) if (claim.rule.kind === "state") await this.#proveBase(claim);
    for (let before = -1; before !== this.#dropped.size; ) {
      before = this.#dropped.size;
      for (const [trace, goal] of this.#goals()) {
        if (!this.stands(goal.claim) || this.#isProven(goal)) continue;
        onGoal(goal.claim.rule, trace.entry);
        const attempt = await this.#attemptRule(trace, goal, (claim) => this.stands(claim));
        if (attempt.answer.kind === "impossible") this.#proofs.set(goal, attempt);
        else this.#dropped.add(goal.claim);
      }
    }
  }

  stands(claim: Claim): boolean {
    return !this.#dropped.has(claim);
  }

  /** What the proof of a rule leaned on, in its lemmas too. */
  premisesOf({ rule }: Claim): Premises[] {
    const proofs = [...this.#proofs].filter(([goal]) => goal.claim.rule === rule && this.stands(goal.claim));
    return proofs.map(([, { premises }]) => premises);
  }

  /** For each entry point the first commit, if any, at which a dropped rule fails though it and the proven rules held. */
  async failuresOf(claim: Claim): Promise<Attempt[]> {
    const failures: Attempt[] = [];
    for (const [trace, goal] of this.#goals()) {
      if (goal.claim !== claim || failures.at(-1)?.trace === trace) continue;
      const attempt = await this.#attemptRule(trace, goal, (each) => each === claim || this.stands(each));
      if (attempt.answer.kind !== "impossible") failures.push(attempt);
    }
    return failures;
  }

  /** For a write or a guard, once the rules are settled. */
  attemptCheck(trace: Trace, goal: CheckGoal): Promise<Attempt> {
    return this.#attempt(trace, goal, not(goal.holds), [], (claim) => this.stands(claim));
  }

  /** A lemma is of use in a private handler too, though no commit of that is a goal. */
  *#goals(): Generator<[Trace, RuleGoal]> {
    for (const trace of this.traces) {
      for (const goal of trace.run.journal.ruleGoals) {
        if (goal.claim.isLemma || trace.entry.isBoundByRules) yield [trace, goal];
      }
    }
  }

  #isProven(goal: RuleGoal): boolean {
    const premises = this.#proofs.get(goal)?.premises;
    return premises !== undefined && [...premises.claims].every((claim) => this.stands(claim));
  }

  /** Empty slots, every id in the initial state, and no hook run. */
  async #proveBase(claim: Claim): Promise<void> {
    const run = new Run(this.setting, emptyStore(this.setting.program));
    const holds = ruleHolds(claim.rule, freshKeys(claim.rule), run.state, run);
    const answer = await this.oracle.ask({ assertions: [not(holds)] });
    if (answer.kind === "impossible") return;
    this.#dropped.add(claim);
    const [gap] = gapsIn(coneOf([holds]), run.journal.gaps);
    const doubt = gap ? `it depends on ${gapText(gap)}` : "it does not hold on empty storage";
    this.baseFailures.set(claim.rule, answer.kind === "undecided" ? answer.reason : doubt);
  }

  #attemptRule(trace: Trace, goal: RuleGoal, stands: (claim: Claim) => boolean): Promise<Attempt> {
    const { state, claim } = goal;
    const { rule, isLemma } = claim;
    const keys = freshKeys(rule);
    // A rule is a function of what it reads, so a state rule outlasts a step that writes none of that.
    const isUntouched =
      rule.kind === "state" && placesReadBy(rule).every((place) => state.store.get(place) === state.before.get(place));
    const breach = (isLemma || !isUntouched) && not(ruleHolds(rule, keys, state, trace.run));
    return this.#attempt(trace, goal, breach, keys, stands);
  }

  async #attempt(
    trace: Trace,
    goal: Attempt["goal"],
    breach: Term,
    keys: readonly Term[],
    stands: (claim: Claim) => boolean,
  ): Promise<Attempt> {
    const denial = and(goal.state.when, breach);
    const premises = denial === false ? NO_PREMISES : premisesOf(denial, keys, goal, stands, trace.run);
    const answer = await this.oracle.ask({ assertions: [denial, ...premises.facts] });
    return { trace, goal, denial, breach, keys, premises, answer };
  }
}
