/**
 * Of all the runs that break the rule, picks one that is likely to be real, and then makes it easy to read.
 * Weighing preferences is slow, so the second step fixes the calls and weighs only what concerns those.
 */
import type { Liking } from "../execute/journal";
import { FAITHFUL } from "../execute/run";
import { equals, implies } from "../smt/logic";
import type { Model, Oracle } from "../smt/oracle";
import type { Preference } from "../smt/script";
import type { Term } from "../smt/term";
import { text } from "../values/value";
import { callOf, decisionsOf, type FoundCall, inputsOf } from "./calls";
import { Decoder, neatness, termsOf } from "./decoder";
import type { Candidate } from "./unrolling";

export async function callsOf(candidate: Candidate, oracle: Oracle): Promise<FoundCall[] | undefined> {
  const { breaks, calls, sightings, preferences, run } = candidate;
  const faithful = preferences.filter(({ weight }) => weight >= FAITHFUL).map(conditionOf);
  const decisions = [...calls.flatMap(decisionsOf), ...preferences.map(({ when }) => when)];
  const wanted = [
    ...new Set([...calls.flatMap((call) => inputsOf(call)), ...decisions, ...termsOf(sightings), ...faithful]),
  ];
  const modelOf = async (assertions: Term[], liked: Preference[] = []): Promise<Model | undefined> => {
    const answer = await oracle.ask({ assertions: [breaks, ...assertions], preferences: liked, wanted });
    return answer.kind === "possible" ? answer.model : undefined;
  };
  const rough =
    (await modelOf(faithful)) ??
    (await modelOf(
      [],
      faithful.map((condition) => ({ condition, weight: 1 })),
    )) ??
    (await modelOf([]));
  if (!rough) return undefined;
  const holds = (condition: Term): boolean => rough.get(condition) === true;
  const sameCalls = calls.map(({ which }) => equals(which, rough.get(which) as bigint));
  const parts = sightings
    .filter(({ when }) => holds(when))
    .flatMap(({ kind, value }) => (kind === "entry" ? [value] : kind === "join" ? [text(value)] : []));
  const minor = preferences.filter(({ weight, when }) => weight < FAITHFUL && holds(when));
  const liked = [
    ...minor.map((each) => ({ condition: conditionOf(each), weight: each.weight })),
    ...neatness([...calls.flatMap((call) => inputsOf(call, rough)), ...parts]),
  ];
  const neat = await modelOf([...sameCalls, ...faithful.filter(holds)], liked);
  const decoder = new Decoder(neat ?? rough, sightings, run);
  return calls.map((call) => callOf(call, decoder));
}

function conditionOf({ when, condition }: Liking): Term {
  return implies(when, condition);
}
