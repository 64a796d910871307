/** The words of the language that completion offers, by where they can stand. */
import type { Slot } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";

function words(text: string): readonly string[] {
  return text.split(" ");
}

export const FILE_WORDS = words("cell use agent type test");
export const CELL_WORDS = words("on memory state face prove rules variants every after cost scale interior runtime");
export const CODE_WORDS = words(
  "let if else for in while match try return break continue require ensure emit true false",
);
export const TYPES = words("Int Float String Bool List Map Any");
export const GUARD_FACTS = words("_id _from _to");
export const ANNOTATIONS = words("task native deterministic");
export const PROPERTIES = words("persistent ephemeral immutable consistent eventual local");

export const SECTION_WORDS: Readonly<Partial<Record<syntax.Section["kind"], readonly string[]>>> = {
  face: words("signal tool await given promise"),
  memory: words("invariant"),
  machine: words("initial final except guard"),
  prove: words("forall except old"),
  rules: words("assert assert_fails matching let mock property forall ensures"),
  cost: words("tokens latency usd"),
  scale: words("replicas tolerance shard consistency cpu memory disk"),
  interior: words("cell"),
  runtime: words("start connect"),
};

/** One spelling of each. */
export const SLOT_METHODS: Readonly<Record<Slot["shape"], readonly string[]>> = {
  map: ["get(key)", "set(key, value)", "has(key)", "delete(key)", "len", "keys", "values", "entries"],
  list: [
    "push(value)",
    "get(index)",
    "set(index, value)",
    "has(value)",
    "delete(index)",
    "len",
    "values",
    "first",
    "last",
  ],
};
