/** Small random machines with random properties, as data and as text. */
import fc from "fast-check";
import { machine } from "./support";

export interface RandomEdge {
  from: string;
  to: string;
  except: string[];
  /** `onlyFrom` is a guard that holds for that one source. */
  guard: "none" | "open" | "closed" | { onlyFrom: string };
}

export interface RandomMachine {
  initial: string;
  edges: RandomEdge[];
  /** The variants of its type, if it has one. */
  variants: string[] | undefined;
  finals: string[] | undefined;
}

export interface RandomProperties {
  eventually: string[];
  never: string[];
  always: string[];
  after: { state: string; never: string[]; eventually: string[] };
  before: { state: string; requires: string[] | undefined; requiresAll: string[] | undefined };
}

const NAMES = ["A", "B", "C", "D", "E", "F", "G"];

export function mentioned({ initial, edges }: RandomMachine) {
  return [...new Set([initial, ...edges.flatMap(({ from, to }) => (from === "*" ? [to] : [from, to]))])];
}

export const leaves = ({ from, to, except }: RandomEdge, state: string) =>
  from === "*" ? state !== to && !except.includes(state) : from === state;

function machinesOver(names: string[]) {
  const name = fc.constantFrom(...names);
  const edge = fc.record({
    from: fc.oneof({ arbitrary: name, weight: 9 }, { arbitrary: fc.constant("*"), weight: 1 }),
    to: name,
    except: fc.subarray(names),
    guard: fc.oneof(
      { arbitrary: fc.constant("none" as const), weight: 6 },
      fc.constant("open" as const),
      fc.constant("closed" as const),
      fc.record({ onlyFrom: name }),
    ),
  });
  const edges = fc.array(edge, { minLength: 1, maxLength: 2 * names.length, size: "max" });
  return fc.tuple(edges, fc.boolean(), fc.option(fc.subarray(names), { freq: 2 })).map(([edges, typed, listed]) => {
    const draft: RandomMachine = { initial: "A", edges, variants: typed ? names : undefined, finals: undefined };
    const states = mentioned(draft);
    draft.edges = edges.map((e) => ({
      ...e,
      except: e.from === "*" ? e.except.filter((s) => states.includes(s)) : [],
    }));
    draft.finals = listed?.filter((state) => states.includes(state) && !draft.edges.some((e) => leaves(e, state)));
    return draft;
  });
}

function propertiesOver(states: string[]): fc.Arbitrary<RandomProperties> {
  const some = fc.shuffledSubarray(states, { minLength: 1, maxLength: Math.min(2, states.length) });
  const maybe = (list: fc.Arbitrary<string[]>) => fc.oneof(fc.constant([]), list);
  const state = fc.constantFrom(...states);
  return fc.record({
    eventually: some,
    never: maybe(some),
    always: maybe(fc.subarray(states, { minLength: Math.max(1, states.length - 2) })),
    after: fc.record({ state, never: some, eventually: some }),
    before: fc
      .tuple(state, some, fc.boolean())
      .map(([state, list, all]) => ({ state, requires: all ? undefined : list, requiresAll: all ? list : undefined })),
  });
}

export const randomCases = fc
  .integer({ min: 2, max: NAMES.length })
  .chain((count) => machinesOver(NAMES.slice(0, count)))
  .chain((machine) => fc.tuple(fc.constant(machine), propertiesOver(machine.variants ?? mentioned(machine))));

function guardText({ guard }: RandomEdge) {
  if (guard === "none") return "";
  const condition = guard === "open" ? "n > 3" : guard === "closed" ? "n > 3 && n < 2" : `_from == "${guard.onlyFrom}"`;
  return ` { guard { ${condition} } }`;
}

export function sourceOf({ initial, edges, variants, finals }: RandomMachine) {
  const text = machine(
    `initial: ${initial}`,
    ...(finals ? [`final: [${finals}]`] : []),
    ...edges.map((e) => `${e.from} -> ${e.to}${e.except.length > 0 ? ` except [${e.except}]` : ""}${guardText(e)}`),
  );
  if (!variants) return text;
  return `cell type Phase { variants { ${variants.join(" ")} } }\n${text.replace("state flow", "state flow: Phase")}`;
}

export function manifestOf({ eventually, never, always, after, before }: RandomProperties) {
  const keys = (lists: Record<string, string[] | undefined>) =>
    Object.entries(lists).flatMap(([key, list]) => (list?.length ? [`${key} = ${JSON.stringify(list)}`] : []));
  return [
    "[verify]",
    ...keys({ eventually, never, always }),
    `[verify.after.${after.state}]`,
    ...keys({ never: after.never, eventually: after.eventually }),
    `[verify.before.${before.state}]`,
    ...keys({ requires: before.requires, requires_all: before.requiresAll }),
  ].join("\n");
}
