/** Whether a `while` loop ends: its condition holds an Int below a fixed bound and each round raises it, or the reverse. */
import { type Local, walk } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { certainInts, estimate } from "../intervals/estimate";
import { difference, hull, type Interval, point, sum, UNBOUNDED } from "../intervals/interval";
import type { Knowledge } from "./knowledge";
import type { Counter, Run } from "./run";
import type { Term } from "./terms";

const MAX_DEPTH = 8;
const FALLS: Interval = { low: -Infinity, high: -1n };

interface Candidate extends Counter {
  /** Its value at the head of the loop. */
  readonly start: Term;
}

/** One comparison of the condition, read as a limit on one counter. */
interface Limit {
  readonly counter: Candidate;
  readonly isUpper: boolean;
  readonly flaw: string | undefined;
}

export class Progress {
  readonly counters: Candidate[] = [];
  readonly #known: Knowledge;
  readonly #limits: Limit[] = [];
  /** How far each counter moves in a round, over all the ways of ending one. */
  readonly #moves = new Map<Counter, Interval | undefined>();
  #mayRepeat = false;

  /** At the head of the loop. Terms up to `before` were made before it, and are the same in every round. */
  constructor(
    { condition }: syntax.While,
    assigned: ReadonlySet<Local>,
    private readonly before: number,
    { known, world }: Run,
  ) {
    this.#known = known;
    walk(condition, (node) => {
      const binding = node.kind === "name" ? world.program.bindings.get(node) : undefined;
      const local = binding?.kind === "local" && assigned.has(binding.local) ? binding.local : undefined;
      const start = local && known.get(local);
      if (!local || !start) return;
      // A loop has to find the same variable again in each pass, and the name's node serves.
      this.counters.push({ local, start, moved: node });
      known.set(node, known.terms.int(0n));
    });
  }

  /** The condition is known to hold. */
  beginRound({ operator, operands }: Term): void {
    const [lesser, greater] = operands;
    if (!lesser || !greater) return;
    if (operator === "&&") for (const operand of operands) this.beginRound(operand);
    if (operator !== "<" && operator !== "<=") return;
    for (const counter of this.counters) {
      this.#addLimit(counter, lesser, greater, true);
      this.#addLimit(counter, greater, lesser, false);
    }
  }

  endRound(): void {
    this.#mayRepeat = true;
    for (const counter of this.counters)
      this.#moves.set(counter, hull(this.#moves.get(counter), movedSoFar(counter, this.#known)));
  }

  /** Why the loop is not shown to end, if it is not. */
  obstacle(): string | undefined {
    if (!this.#mayRepeat) return undefined;
    const flaws = this.#limits.map(({ counter, isUpper, flaw }) => {
      const { low, high } = this.#moves.get(counter) ?? UNBOUNDED;
      if (flaw || (isUpper ? low > 0 : high < 0)) return flaw;
      return `\`${counter.local.name}\` does not ${isUpper ? "rise" : "fall"} on every path through the body`;
    });
    if (flaws.includes(undefined)) return undefined;
    return flaws[0] ?? "its condition does not compare a counter with a bound by `<`, `<=`, `>` or `>=`";
  }

  #addLimit(counter: Candidate, side: Term, bound: Term, isUpper: boolean): void {
    const known = this.#known;
    const { name } = counter.local;
    const offset = changeFrom(counter.start, side, known);
    const isLimited = (interval: Interval | undefined, high: boolean): boolean =>
      !interval || (high ? interval.high < Infinity : interval.low > -Infinity);
    if (side !== counter.start && !(offset && isLimited(offset, !isUpper))) return;
    let flaw: string | undefined;
    if (!offset) flaw = `\`${name}\` is not known to be an Int`;
    else if (bound.newest > this.before) flaw = `the bound of \`${name}\` may change while the loop runs`;
    else if (!isLimited(known.estimateOf(bound).floats, isUpper))
      flaw = `the bound of \`${name}\` may be an infinite Float`;
    this.#limits.push({ counter, isUpper, flaw });
  }
}

/** Called just before a local is assigned. */
export function recordMove(local: Local, value: Term, { known, counters }: Run): void {
  for (const counter of counters) {
    if (counter.local !== local) continue;
    const before = known.get(local);
    const step = (before && changeFrom(before, value, known)) ?? UNBOUNDED;
    known.set(counter.moved, known.terms.unknown(estimate({ ints: sum(movedSoFar(counter, known), step) })));
  }
}

/** What `term - origin` may be, if both are Ints and the one is computed from the other. */
export function changeFrom(origin: Term, term: Term, known: Knowledge, depth = 0): Interval | undefined {
  const start = certainInts(known.estimateOf(origin));
  if (!start || depth > MAX_DEPTH) return undefined;
  if (term === origin) return point(0n);
  const { operator, operands } = term;
  const [a, b] = operands;
  const [left, right] = operands.map((operand) => certainInts(known.estimateOf(operand)));
  if (!a || !b || !left || !right) return undefined;
  if (operator === "idiv" || operator === "floor_div")
    return a === origin && start.low > 0 && right.low > 1 ? FALLS : undefined;
  if (operator === "%" || operator === "mod") return b === origin && start.low > 0 ? FALLS : undefined;
  if (operator !== "+" && operator !== "-") return undefined;
  const viaLeft = changeFrom(origin, a, known, depth + 1);
  if (viaLeft) return (operator === "+" ? sum : difference)(viaLeft, right);
  const viaRight = operator === "+" ? changeFrom(origin, b, known, depth + 1) : undefined;
  return viaRight && sum(viaRight, left);
}

function movedSoFar({ moved }: Counter, known: Knowledge): Interval {
  const term = known.get(moved);
  return (term && known.estimateOf(term).ints) ?? UNBOUNDED;
}
