/** The verdict on one rule: proven by induction, failed in a replayed run, or else unproven with the reason. */
import type { Rule } from "@soma/lang";
import type { Finding } from "../findings";
import { findingAbout, unprovenRule } from "../properties/rules";
import type { Claim } from "./execute/journal";
import type { Setting } from "./execute/run";
import { diagnose } from "./induction/diagnosis";
import type { Induction } from "./induction/induction";
import { assumptionsIn } from "./induction/premises";
import { counterexampleOf } from "./search/counterexample";
import { confirm, type Found } from "./search/replaying";
import { type Searcher, search } from "./search/search";
import type { Oracle } from "./smt/oracle";

export interface Inquiry {
  readonly induction: Induction;
  readonly oracle: Oracle;
  /** Absent if there is no runtime to replay on. */
  readonly searcher: Searcher | undefined;
}

const CLEAN_DATA = "a clean `soma data audit`, and no other writer";

export async function ruleFinding(claim: Claim, { induction, oracle, searcher }: Inquiry): Promise<Finding> {
  const { rule } = claim;
  if (induction.stands(claim)) return provenRule(rule, assumptionsIn(induction.premisesOf(claim), rule));
  const base = induction.baseFailures.get(rule);
  if (base !== undefined) {
    const found = searcher && (await confirm(rule, [], searcher));
    return found ? failedRule(rule, found, induction.setting) : unprovenRule(rule, base);
  }
  const failures = await induction.failuresOf(claim);
  const suspects = failures.map(({ trace }) => trace.entry);
  // What a private tool does, it does in the transaction of an entry point that is a suspect too.
  const startable = suspects.filter(({ isStartable }) => isStartable);
  const searched = searcher && startable.length > 0 ? await search(rule, startable, searcher) : undefined;
  if (searched?.found) return failedRule(rule, searched.found, induction.setting);
  const [failure] = failures;
  if (!failure) return unprovenRule(rule, "its proof assumed a rule that is not proven");
  const { reason, advice } = await diagnose(failure, oracle);
  const depth = searched?.depth ?? 0;
  const outcome = depth > 0 ? `. No run of up to ${depth} ${depth === 1 ? "call" : "calls"} was found to break it` : "";
  return unprovenRule(rule, `${reason}${outcome}${advice ? `. ${advice}` : ""}`);
}

function provenRule(rule: Rule, assumes: readonly string[]): Finding {
  const { name, kind, syntax, slots, machines } = rule;
  const exceptions = syntax.except.map(({ text }) => `\`${text}\``).join(", ");
  const extent =
    kind === "state" ? "after every commit" : `across every commit${exceptions && `, but for those of ${exceptions}`}`;
  const isStored = machines.size > 0 || [...slots].some(({ properties }) => properties.has("persistent"));
  return {
    ...findingAbout(rule, "proven", `\`${name}\` holds ${extent}`),
    assumes: isStored || assumes.length > 0 ? [...assumes, CLEAN_DATA] : [],
  };
}

function failedRule(rule: Rule, found: Found, setting: Setting): Finding {
  const counterexample = counterexampleOf(rule, found, setting);
  const { length } = counterexample.calls;
  const when =
    length === 0 ? "on empty storage" : `by ${length === 1 ? "one call" : `${length} calls`} from empty storage`;
  return {
    ...findingAbout(rule, "failed", `\`${rule.name}\` is broken ${when}: ${found.breach.message}`),
    counterexample,
  };
}
