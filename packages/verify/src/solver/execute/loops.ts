/** `for` and `while`. A short loop is unrolled while the fuel lasts; any other is followed for one arbitrary iteration. */
import type { Local } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { and, atMost, less, not, within } from "../smt/logic";
import { type Term, variable } from "../smt/term";
import { listOf } from "../values/containers";
import { is, isAny, make, part, UNIT } from "../values/value";
import { readEntry, readLength } from "./access";
import { evaluate } from "./expressions";
import { repeat } from "./havoc";
import { condition } from "./operators";
import type { Run } from "./run";
import { readWhole } from "./slots";
import type { Arrival } from "./state";
import { executeBlock } from "./statements";

const MAX_KNOWN_ROUNDS = 16n;
const MAX_BOUNDED_ROUNDS = 8n;

/** A search leaves out the runs in which any other loop goes round more often. */
const SEARCHED_ROUNDS = 3n;

/** Readies the iteration of that number, and says whether there is one. */
type Begin = (round: Term) => Term;

export function executeFor(node: syntax.For, run: Run): Term {
  const items = itemsOf(node.source, run);
  const length = readLength(items, run);
  if (node.bound !== undefined) run.raise(less(node.bound, length), "loop_bound");
  const begin: Begin = (round) => {
    const isWithin = within(round, 0n, length);
    const item = readEntry(items, round, run);
    run.bind(run.program.locals.get(node.variable) as Local, item);
    return isWithin;
  };
  const isShort = typeof length === "bigint" && length <= MAX_KNOWN_ROUNDS;
  loop(node, isShort ? length : undefined, begin, run);
  return variable("Val");
}

export function executeWhile(node: syntax.While, run: Run): void {
  const begin: Begin = (round) => {
    const goesOn = condition(node.condition, run);
    if (node.bound !== undefined) run.raise(and(goesOn, atMost(node.bound, round)), "loop_bound");
    return goesOn;
  };
  loop(node, undefined, begin, run);
}

function loop(node: syntax.For | syntax.While, known: bigint | undefined, begin: Begin, run: Run): void {
  const breaks: Arrival[] = [];
  const iterate = (round: Term, isLast: boolean): void => {
    run.leave(breaks, not(begin(round)));
    const continues: Arrival[] = [];
    if (isLast) run.assume(false);
    run.within({ loop: { breaks, continues } }, () => executeBlock(node.body, run));
    run.gather(continues);
  };
  const bounded = node.bound !== undefined && node.bound <= MAX_BOUNDED_ROUNDS ? node.bound : undefined;
  const rounds = known ?? bounded ?? (run.script && SEARCHED_ROUNDS);
  for (let round = 0n; !run.isDead; round++) {
    if (rounds === undefined || !run.hasFuel) {
      const footprint = run.setting.footprints.ofNodes(node.kind === "for" ? [node.body] : [node.condition, node.body]);
      const what = rounds === undefined ? "a loop of unknown length" : "a loop in code this large";
      repeat(what, node.span, footprint, () => iterate(variable("Int"), false), run);
    } else iterate(round, round === rounds);
  }
  run.gather(breaks);
}

/** What `for` walks, as a List's `Ref`. */
function itemsOf(node: syntax.Expression, run: Run): Term {
  const access = run.program.slotAccesses.get(node);
  const isSlot =
    access?.operation === "content" && (node.kind !== "name" || run.program.bindings.get(node)?.kind === "slot");
  const source = isSlot ? readWhole(access, "entries", run) : evaluate(node, run);
  const unknownItems = (): Term => {
    const items = variable("Ref");
    run.noteGap("a loop over a Map or a String", node.span, [items]);
    return make("list", items);
  };
  const items = run.cases([
    [is("list", source), () => source],
    [is(UNIT, source), () => make("list", listOf([]))],
    [isAny(["map", "text"], source), unknownItems],
  ]);
  return part("list", items);
}
