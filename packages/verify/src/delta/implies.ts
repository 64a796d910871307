/**
 * Whether one condition evidently implies another. The ledger is re-derived through this, so it must give the same
 * answers in every release. That is why it is a few fixed rules, and not the provers, which keep improving.
 */
import { type Form, operandsOf } from "./form";

export function allImply(premises: readonly Form[], conclusion: Form): boolean {
  const judge = new Judge();
  const stated = new Set(premises.flatMap((premise) => operandsOf(premise, "&&")));
  return operandsOf(conclusion, "&&").every(
    (part) => part.label === "true" || stated.has(part) || premises.some((premise) => judge.implies(premise, part)),
  );
}

/** Whether both compare the same thing, so that one reads as a new version of the other. */
export function haveOneSubject(one: Form, other: Form): boolean {
  const subjects = subjectsOf(one);
  const isAlike = (part: Form): boolean => part === one || subjectsOf(part).some((each) => subjects.includes(each));
  return operandsOf(other, "||").some(isAlike);
}

function subjectsOf({ label, parts }: Form): Form[] {
  return OUTCOMES.has(label) ? parts.filter(({ number }) => number === undefined) : [];
}

/** Variables are replaced by their values, so a form can be nested deeper than any source. */
const MAX_DEPTH = 500;

class Judge {
  readonly #answers = new Map<string, boolean>();

  implies(premise: Form, conclusion: Form, depth = 0): boolean {
    if (premise === conclusion) return true;
    const key = `${premise.id} ${conclusion.id}`;
    const answer = this.#answers.get(key) ?? (depth < MAX_DEPTH && this.#decide(premise, conclusion, depth + 1));
    this.#answers.set(key, answer);
    return answer;
  }

  #decide(premise: Form, conclusion: Form, depth: number): boolean {
    const follows = (part: Form): boolean => this.implies(premise, part, depth);
    const suffices = (part: Form): boolean => this.implies(part, conclusion, depth);
    if (conclusion.label === "&&") return conclusion.parts.every(follows);
    if (premise.label === "||") return premise.parts.every(suffices);
    if (conclusion.label === "||" && conclusion.parts.some(follows)) return true;
    if (premise.label === "&&") return premise.parts.some(suffices);
    const [denied, toDeny] = [premise, conclusion].map(({ label, parts }) => label === "!" && parts[0]);
    if (denied && toDeny) return this.implies(toDeny, denied, depth);
    return premise.label === "false" || comparisonImplies(premise, conclusion);
  }
}

/** For each comparison, how its left side may stand to its right: below, level or above. */
const OUTCOMES: ReadonlyMap<string, readonly number[]> = new Map([
  ["<", [-1]],
  ["<=", [-1, 0]],
  ["==", [0]],
  ["!=", [-1, 1]],
]);

interface Comparison {
  readonly subject: Form;
  readonly other: Form;
  readonly outcomes: readonly number[];
}

function comparisonImplies(premise: Form, conclusion: Form): boolean {
  // NaN passes `!=` and nothing else, so no other comparison follows from it.
  if (premise.label === "!=") return false;
  const wanted = readingsOf(conclusion);
  return readingsOf(premise).some((given) =>
    wanted.some((each) => given.subject === each.subject && outcomesFollow(given, each)),
  );
}

function readingsOf({ label, parts: [left, right] }: Form): Comparison[] {
  const outcomes = OUTCOMES.get(label);
  if (!outcomes || !left || !right) return [];
  return [
    { subject: left, other: right, outcomes },
    { subject: right, other: left, outcomes: outcomes.map((outcome) => 0 - outcome) },
  ];
}

/** The subject may be a Float, so `x > 0` says nothing of `x >= 1`. */
function outcomesFollow(given: Comparison, wanted: Comparison): boolean {
  if (isOtherText(given, wanted)) return true;
  const gap = given.other === wanted.other ? 0 : gapBetween(given, wanted);
  if (gap === undefined) return false;
  const possible = (outcome: number): number[] =>
    gap === 0 ? [outcome] : outcome === 0 || outcome === gap ? [gap] : [-1, 0, 1];
  return given.outcomes.flatMap(possible).every((outcome) => wanted.outcomes.includes(outcome));
}

/** `x == "a"` implies `x != "b"`. */
function isOtherText(given: Comparison, wanted: Comparison): boolean {
  const areTexts = [given, wanted].every(({ other }) => other.label.startsWith("string "));
  const isUnequal = wanted.outcomes.includes(-1) && wanted.outcomes.includes(1);
  return areTexts && given.other !== wanted.other && given.outcomes.every((outcome) => outcome === 0) && isUnequal;
}

function gapBetween(given: Comparison, wanted: Comparison): number | undefined {
  const [left, right] = [given.other.number, wanted.other.number];
  if (left === undefined || right === undefined) return undefined;
  return left < right ? -1 : left > right ? 1 : 0;
}
