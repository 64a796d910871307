/** Of all the runs that break the rule, picks one that is likely to be real and easy to read. */
import type { Entry } from "../execute/entries";
import { FAITHFUL } from "../execute/run";
import { implies } from "../smt/logic";
import type { Answer, Model, Oracle } from "../smt/oracle";
import type { Preference } from "../smt/script";
import type { Term } from "../smt/term";
import { text } from "../values/value";
import { callOf, decisionsOf, type FoundCall, inputsOf, optionOf } from "./calls";
import { Decoder, neatness, termsOf } from "./decoder";
import type { Candidate } from "./unrolling";

/** Asks only which entry points the run calls. Weighing makes the answer likelier to be real, and slower. */
export function askForEntries(candidate: Candidate, oracle: Oracle, isWeighed: boolean): Promise<Answer> {
  const preferences = isWeighed ? likingsOf(candidate).filter(isFaithful) : [];
  return oracle.ask({ assertions: [candidate.breaks], preferences, wanted: candidate.calls.map(({ which }) => which) });
}

export function entriesIn({ calls }: Candidate, model: Model): Entry[] {
  return calls.map((call) => optionOf(call, model).entry);
}

/** Weighing preferences is slow, so it first demands all of them, then those that a real run needs, and so on. */
export async function callsOf(candidate: Candidate, oracle: Oracle): Promise<FoundCall[] | undefined> {
  const { breaks, calls, sightings, run } = candidate;
  const inputs = calls.flatMap(inputsOf);
  const wanted = [...new Set([...inputs, ...calls.flatMap(decisionsOf), ...termsOf(sightings)])];
  const all = [...likingsOf(candidate), ...neatness(inputs), ...neatParts(candidate)];
  const [faithful, minor] = [all.filter(isFaithful), all.filter((each) => !isFaithful(each))];
  const attempts: [demanded: Preference[], weighed: Preference[]][] = [
    [all, []],
    [faithful, minor],
    [[], all],
    [faithful, []],
    [[], []],
  ];
  for (const [demanded, preferences] of attempts) {
    const assertions = [breaks, ...demanded.map(({ condition }) => condition)];
    const answer = await oracle.ask({ assertions, preferences, wanted });
    if (answer.kind !== "possible") continue;
    const decoder = new Decoder(answer.model, sightings, run);
    return calls.map((call) => callOf(call, decoder));
  }
  return undefined;
}

function isFaithful({ weight }: Preference): boolean {
  return weight >= FAITHFUL;
}

function likingsOf({ preferences }: Candidate): Preference[] {
  return preferences.map((liking) => onlyIf(liking.when, liking));
}

/** Of the containers and built Strings that the run looks into. */
function neatParts({ sightings }: Candidate): Preference[] {
  return sightings.flatMap(({ when, kind, value }) => {
    const parts = kind === "entry" ? [value] : kind === "join" ? [text(value)] : [];
    return neatness(parts).map((preference) => onlyIf(when, preference));
  });
}

function onlyIf(when: Term, { condition, weight }: Preference): Preference {
  return { condition: implies(when, condition), weight };
}
