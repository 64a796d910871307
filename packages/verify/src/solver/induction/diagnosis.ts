/** Says what defeated an induction: something that is not modelled, or a call from a state that no rule excludes. */
import { locate, type Span } from "@soma/lang";
import type { Gap } from "../execute/journal";
import { statusOf } from "../execute/machines";
import { Decoder, neatness, termsOf } from "../search/decoder";
import { callText, literalOf } from "../search/literals";
import { not } from "../smt/logic";
import type { Oracle } from "../smt/oracle";
import { coneOf, isNode, type Node, type Term } from "../smt/term";
import { entryAt, isListSlot, isPresent, isSlot, type Place, type Store, tableIn } from "../values/tables";
import { int, text } from "../values/value";
import type { Attempt } from "./induction";
import { keysIn, placesIn } from "./premises";

export interface Diagnosis {
  /** Completes the words "it is not proven:". */
  readonly reason: string;
  /** What might complete the proof. */
  readonly advice?: string;
}

/** One thing to say about the state, if `shown` holds. */
interface Observation {
  readonly shown: Term;
  readonly terms: readonly Term[];
  say(values: readonly string[]): string;
}

const MAX_OBSERVATIONS = 8;

const ADD_A_RULE = "If no run gets to that state, add a rule that excludes it";
const REQUIRE_A_NEW_ID = "If it takes `next_id()` to give a key that is in use, write `require !slot.has(id)` instead";

export async function diagnose(attempt: Attempt, oracle: Oracle): Promise<Diagnosis> {
  const { trace, goal, denial, breach, premises, answer } = attempt;
  const { journal } = trace.run;
  const name = `\`${trace.entry.body.cell.name}.${trace.entry.name}\``;
  if (answer.kind === "undecided") return { reason: `in ${name}, ${answer.reason}` };
  const cone = coneOf([denial]);
  const gaps = [...gapsIn(coneOf([breach]), journal.gaps), ...gapsIn(cone, journal.gaps)];
  const observations = observe(attempt, cone);
  const shownValues = [...trace.args, ...observations.flatMap(({ terms }) => terms)];
  const detailed = await oracle.ask({
    assertions: [denial, ...premises.facts],
    preferences: [...gaps.map(({ when }) => ({ condition: not(when), weight: 100 })), ...neatness(shownValues)],
    wanted: [
      ...new Set([
        ...shownValues,
        ...gaps.map(({ when }) => when),
        ...observations.map(({ shown }) => shown),
        ...termsOf(journal.sightings),
      ]),
    ],
  });
  const model = detailed.kind === "possible" ? detailed.model : undefined;
  const gap = gaps.find(({ when }) => model?.get(when) !== false);
  if (gap) return { reason: `in ${name} it depends on ${gapText(gap)}` };
  if (!model) return { reason: `${name} may break it`, advice: ADD_A_RULE };
  const decoder = new Decoder(model, journal.sightings, trace.run);
  const call = callText(trace.entry, decoder.arguments(trace.entry.handler, trace.args));
  const seen = observations.filter(({ shown }) => model.get(shown) === true);
  const facts = seen.map(({ terms, say }) => say(terms.map((term) => literalOf(decoder.value(term)))));
  const state = [...new Set(facts)].slice(0, MAX_OBSERVATIONS).join(", ");
  const boundary = "boundary" in goal && goal.boundary && `in the step that ends at ${placeText(goal.boundary)}`;
  const asides = [trace.entry.occasion, boundary].filter(Boolean).join(", ");
  const from = state === "" ? "" : ` from a state in which ${state}`;
  const advice = seen.some((each) => isAboutAnId(each, journal.ids))
    ? `${ADD_A_RULE}. ${REQUIRE_A_NEW_ID}`
    : ADD_A_RULE;
  return { reason: `\`${call}\`${asides && `, ${asides},`} would break it${from}`, advice };
}

function isAboutAnId({ terms }: Observation, ids: readonly Term[]): boolean {
  const cone = coneOf(terms);
  return ids.some((id) => isNode(id) && cone.has(id));
}

export function gapText({ what, span }: Pick<Gap, "what" | "span">): string {
  return `${what} (${placeText(span)}), which is not modelled`;
}

function placeText(span: Span): string {
  const { file, line } = locate(span);
  return `${file}:${line}`;
}

export function gapsIn(cone: ReadonlySet<Node>, gaps: readonly Gap[]): Gap[] {
  return gaps.filter(({ results }) => results.some((result) => isNode(result) && cone.has(result)));
}

/** Of storage as the failing step found it. */
function observe({ goal, denial, keys, trace }: Attempt, cone: ReadonlySet<Node>): Observation[] {
  const { before } = goal.state;
  const named = [...new Set([...keys, ...keysIn([denial])])];
  return [...placesIn([denial])].flatMap((place) => {
    const table = tableIn(before, place);
    const name = place.cell === trace.entry.body.cell ? place.name : `${place.cell.name}.${place.name}`;
    const aggregate = (term: Term, label: string): Observation[] =>
      isNode(term) && cone.has(term) ? [{ shown: true, terms: [int(term)], say: ([n]) => `${label} is ${n}` }] : [];
    return [
      ...named.map((key) => entryObservation(place, name, before, key, trace)),
      ...aggregate(table.size, `${name}.len`),
      ...aggregate(table.sum, `sum(${name}.values)`),
    ];
  });
}

function entryObservation(place: Place, name: string, store: Store, key: Term, { run }: Attempt["trace"]): Observation {
  const table = tableIn(store, place);
  const shown = isPresent(place, table, key);
  if (!isSlot(place)) {
    return {
      shown,
      terms: [text(key), text(statusOf(place, store, key, run))],
      say: ([id, state]) => `${name} ${id} is ${state}`,
    };
  }
  const terms = [isListSlot(place) ? int(key) : text(key), entryAt(place, table, key, run.types)];
  return { shown, terms, say: ([at, value]) => `${name}[${at}] is ${value}` };
}
