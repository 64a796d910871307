/** All that the solver does for one program: its rules, and a second try at the writes and guards still open. */
import type { Program, Rule } from "@soma/lang";
import type { Finding } from "../findings";
import type { Obligation } from "../invariants/obligation";
import { obstacleTo, unprovenRule } from "../properties/rules";
import { entriesOf } from "./execute/entries";
import { Footprints } from "./execute/footprints";
import type { Setting } from "./execute/run";
import { Induction, traceOf } from "./induction/induction";
import { nodeOf, retry } from "./obligations";
import type { Replay } from "./replay";
import { ruleFinding } from "./rule-findings";
import type { Found } from "./search/replaying";
import { Oracle } from "./smt/oracle";
import type { Progress, Solver } from "./solver";

export interface Tools {
  readonly solver: Solver;
  readonly replay: Replay | undefined;
  readonly signal: { throwIfAborted(): void } | undefined;
  readonly onProgress: ((progress: Progress) => void) | undefined;
}

export interface Proofs {
  readonly rules: readonly Finding[];
  /** The same obligations in the same order, some of them now proven. */
  readonly obligations: readonly Obligation[];
}

export async function prove(program: Program, obligations: readonly Obligation[], tools: Tools): Promise<Proofs> {
  try {
    return await proveAll(program, obligations, tools);
  } catch (error) {
    // Terms nest as deeply as the code is long, and the functions over them recurse.
    if (!(error instanceof RangeError)) throw error;
    return { rules: program.rules.map((rule) => unprovenRule(rule, "the code is too large to follow")), obligations };
  }
}

async function proveAll(program: Program, obligations: readonly Obligation[], tools: Tools): Promise<Proofs> {
  const { solver, replay, signal, onProgress } = tools;
  const open = obligations.filter((obligation) => obligation.open).map(nodeOf);
  const claims = program.rules.filter((rule) => !obstacleTo(rule)).map((rule) => ({ rule, isLemma: false }));
  const footprints = new Footprints(program);
  const setting: Setting = { program, footprints, claims, watched: new Set(open.map(({ node }) => node)) };
  const reachingOpen = footprints.graph.reaching(open.map(({ body }) => body));
  const entries = entriesOf(program);
  const traces = entries
    .filter(
      ({ body, followers, isBoundByRules }) =>
        (isBoundByRules && claims.length > 0) ||
        [body, ...followers.map((each) => each.body)].some((each) => reachingOpen.has(each)),
    )
    .map((entry) => traceOf(entry, setting));

  const oracle = new Oracle(solver, signal);
  const induction = new Induction(setting, traces, oracle);
  const report = (activity: string): void => onProgress?.({ activity, questions: oracle.asked });
  await induction.prove(({ name }, entry) => report(`proving ${name} for ${entry.name}`));
  const rules: Finding[] = [];
  const known: Found[] = [];
  for (const rule of program.rules) {
    const claim = claims.find((each) => each.rule === rule);
    const onDepth = (depth: number): void => report(`searching runs of length ${depth} that break ${rule.name}`);
    const searcher = replay && { setting, entries, oracle, replay, known, onDepth };
    rules.push(claim ? await ruleFinding(claim, { induction, oracle, searcher }) : unprovable(rule));
  }
  const retried: Obligation[] = [];
  for (const obligation of obligations) {
    if (obligation.open) report(`proving the checks in ${obligation.finding.subject}`);
    retried.push(obligation.open ? await retry(obligation, traces, induction) : obligation);
  }
  return { rules, obligations: retried };
}

function unprovable(rule: Rule): Finding {
  return unprovenRule(rule, obstacleTo(rule) ?? "");
}
