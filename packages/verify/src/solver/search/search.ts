/** Looks for a shortest run that breaks a rule, and believes in one only when the real runtime confirms it. */
import type { Rule } from "@soma/lang";
import type { Entry } from "../execute/entries";
import type { Footprints } from "../execute/footprints";
import type { Setting } from "../execute/run";
import type { Model, Oracle } from "../smt/oracle";
import { type Place, placesReadBy } from "../values/tables";
import { callsIn } from "./calls";
import { askForEntries, callsOf, entriesIn } from "./choosing";
import { confirm, type Found, type Replayer, rounded, trimmed } from "./replaying";
import { type Candidate, Unrolling } from "./unrolling";

const MAX_CALLS = 6;

/** When what is not modelled misleads the search this often, a longer run would only be misled again. */
const MAX_FALSE_ALARMS = 3;

export interface Searched {
  readonly found?: Found;
  /** The search found no run of up to this many calls. */
  readonly depth: number;
}

export interface Searcher extends Replayer {
  readonly entries: readonly Entry[];
  readonly oracle: Oracle;
  /** The runs that broke other rules. One bug often breaks several. */
  readonly known: Found[];
  onDepth(depth: number): void;
}

/** The last call is one of `suspects`. */
export async function search(rule: Rule, suspects: readonly Entry[], searcher: Searcher): Promise<Searched> {
  const { setting, oracle } = searcher;
  const preparers = preparersFor(rule, suspects, searcher.entries, setting);
  const tasks = preparers.length === 0 ? [] : suspects.filter(({ isTask }) => isTask);
  const unrolling = new Unrolling(rule, preparers, setting);
  let [depth, falseAlarms] = [0, 0];
  // A call made while a task waits counts too, so such a run belongs with those that have one more call in turn.
  let interleaved: Candidate[] = [];
  for (let calls = 1; calls <= MAX_CALLS && falseAlarms < MAX_FALSE_ALARMS; calls++) {
    searcher.onDepth(calls);
    const again = await knownRunOf(rule, calls, searcher);
    if (again) return { found: again, depth };
    for (const candidate of [unrolling.endingIn(suspects, false), ...interleaved]) {
      const answer = await askForEntries(candidate, oracle, false);
      if (answer.kind === "undecided") return { depth };
      if (answer.kind === "impossible") continue;
      const found = await realRunOf(rule, candidate, answer.model, searcher);
      if (found) {
        // After a false alarm, a shorter run has not been ruled out.
        const neat = await rounded(rule, falseAlarms > 0 ? await trimmed(rule, found, searcher) : found, searcher);
        searcher.known.push(neat);
        return { found: neat, depth };
      }
      falseAlarms++;
    }
    if (falseAlarms === 0) depth = preparers.length === 0 ? MAX_CALLS : calls;
    if (preparers.length === 0) break;
    interleaved = tasks.length === 0 ? [] : [unrolling.endingIn(tasks, true)];
    unrolling.extend();
  }
  return { depth };
}

/** A replay costs far less than a question. */
async function knownRunOf(rule: Rule, length: number, searcher: Searcher): Promise<Found | undefined> {
  for (const { calls } of searcher.known.filter((each) => callsIn(each.calls).length === length)) {
    const found = await confirm(rule, calls, searcher);
    if (found) return found;
  }
  return undefined;
}

/** Choosing arguments costs far less once the entry points are fixed. If those give no real run, others still may. */
async function realRunOf(
  rule: Rule,
  candidate: Candidate,
  model: Model,
  searcher: Searcher,
): Promise<Found | undefined> {
  const { oracle } = searcher;
  const attempt = async (entries: readonly Entry[]): Promise<Found | undefined> =>
    confirm(rule, await callsOf(candidate.narrowedTo(entries), oracle), searcher);
  const first = entriesIn(candidate, model);
  const found = await attempt(first);
  if (found) return found;
  const answer = await askForEntries(candidate, oracle, true);
  const likeliest = answer.kind === "possible" ? entriesIn(candidate, answer.model) : first;
  return likeliest.some((entry, at) => entry !== first[at]) ? attempt(likeliest) : undefined;
}

/** The entry points that can change something which the rule, a suspect or another of them reads. */
function preparersFor(
  rule: Rule,
  suspects: readonly Entry[],
  entries: readonly Entry[],
  { footprints, program }: Setting,
): Entry[] {
  const startable = entries.filter(({ isStartable }) => isStartable);
  const writes = new Map(startable.map((entry) => [entry, footprints.ofCode([entry.body]).places]));
  const relevant = new Set<Place>([
    ...placesReadBy(rule),
    ...suspects.flatMap((entry) => placesUsedBy(entry, footprints, program)),
  ]);
  const chosen = new Set<Entry>();
  // A set visits what is added to it while it is being walked.
  for (const place of relevant) {
    for (const entry of startable.filter((each) => !chosen.has(each) && writes.get(each)?.has(place))) {
      chosen.add(entry);
      for (const used of placesUsedBy(entry, footprints, program)) relevant.add(used);
    }
  }
  return startable.filter((entry) => chosen.has(entry));
}

function placesUsedBy({ body }: Entry, footprints: Footprints, { machines, effects }: Setting["program"]): Place[] {
  const { bodies, places } = footprints.ofCode([body]);
  const slots = bodies.flatMap(({ slotAccesses }) => slotAccesses.map(({ slot }) => slot));
  const hasStatus = bodies.some(({ cell }) => cell.invariants.some(({ uses }) => uses.has("status")));
  return [...places, ...slots, ...(hasStatus || effects.get(body)?.builtins.has("reads-state") ? machines : [])];
}
