/** What a diagram of a machine shows, whatever its format. */
import { allStatesOf, finalStatesOf } from "../model/machine-states";
import type { Edge, Machine } from "../model/program";
import { oneLineTextOf } from "../source/source-file";

export interface Highlight {
  readonly path: readonly string[];
  /** The state to which the last one leads back. */
  readonly loopsTo?: string | undefined;
}

export interface Additions {
  readonly states: readonly string[];
  readonly edges: readonly (readonly [from: string, to: string])[];
}

export interface Picture {
  readonly title: string;
  readonly initial: string | undefined;
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
}

export interface Box {
  /** A state's name, or `*` and a number for the source of a wildcard. */
  readonly id: string;
  readonly label: string;
  readonly kind: "state" | "final" | "wildcard";
  readonly highlighted: boolean;
}

export interface Arrow {
  readonly from: string;
  readonly to: string;
  /** Its steps in the highlighted path, then its guard; empty with neither. */
  readonly label: string;
  readonly wildcard: boolean;
  readonly highlighted: boolean;
}

export const HIGHLIGHT = { line: "#c62828", fill: "#fde7e7" } as const;

/** Up to this many states, `*` is an arrow from each. Beyond, those would bury the rest, so it is one box. */
const MAX_STATES_TO_EXPAND = 12;

const MAX_LABEL_LENGTH = 200;

export function pictureOf(machine: Machine, highlight: Highlight | undefined): Picture {
  const states = [...allStatesOf(machine).keys()];
  const finals = finalStatesOf(machine);
  const marked = new Set(highlight?.path);
  const steps = stepsOf(highlight);
  const expands = states.length <= MAX_STATES_TO_EXPAND;
  const boxes = states.map(
    (id): Box => ({ id, label: id, kind: finals.has(id) ? "final" : "state", highlighted: marked.has(id) }),
  );
  const arrows = machine.edges.flatMap((edge, index) => {
    if (edge.from !== undefined) return [arrowOf(edge, edge.from, steps)];
    const walked = [...(steps.get(edge.to)?.keys() ?? [])].filter((from) => !edge.except.has(from));
    const sources = expands ? states.filter((state) => state !== edge.to && !edge.except.has(state)) : [`*${index}`];
    if (!expands) boxes.push(wildcardBox(edge, `*${index}`));
    return [...new Set([...sources, ...walked])].map((from) => arrowOf(edge, from, steps));
  });
  return { title: `${machine.cell.name}.${machine.name}`, initial: machine.initial, boxes, arrows };
}

export function withAdditions(picture: Picture, added: Additions | undefined): Picture {
  if (!added) return picture;
  const [states, edges] = [new Set(added.states), new Set(added.edges.map(([from, to]) => `${from} ${to}`))];
  const markBox = (box: Box): Box => (states.has(box.id) ? { ...box, highlighted: true } : box);
  const markArrow = (arrow: Arrow): Arrow =>
    edges.has(`${arrow.from} ${arrow.to}`)
      ? { ...arrow, label: `(new) ${arrow.label}`.trim(), highlighted: true }
      : arrow;
  return { ...picture, boxes: picture.boxes.map(markBox), arrows: picture.arrows.map(markArrow) };
}

/** The numbers of a path's steps, by target and then by source. */
type Steps = Map<string, Map<string, number[]>>;

function stepsOf({ path, loopsTo }: Highlight = { path: [] }): Steps {
  const steps: Steps = new Map();
  path.forEach((from, index) => {
    const to = path[index + 1] ?? loopsTo;
    if (to === undefined) return;
    const sources = steps.get(to) ?? new Map<string, number[]>();
    steps.set(to, sources.set(from, [...(sources.get(from) ?? []), index + 1]));
  });
  return steps;
}

/** Takes its steps out of `steps`, since a run uses only the first edge between two states. */
function arrowOf({ from: source, to, syntax: { guard } }: Edge, from: string, steps: Steps): Arrow {
  const numbers = steps.get(to)?.get(from);
  steps.get(to)?.delete(from);
  const parts = [numbers && `(${numbers.join(", ")})`, guard && `if ${oneLineTextOf(guard.span)}`];
  const label = printable(parts.filter(Boolean).join(" "));
  return { from, to, label, wildcard: source === undefined, highlighted: numbers !== undefined };
}

function wildcardBox({ except }: Edge, id: string): Box {
  const label = except.size === 0 ? "any state" : printable(`any state except ${[...except].join(", ")}`);
  return { id, label, kind: "wildcard", highlighted: false };
}

/** No format can carry a control character, and a very long label would crowd out the picture. */
function printable(text: string): string {
  const cut = text.length > MAX_LABEL_LENGTH ? `${text.slice(0, MAX_LABEL_LENGTH)}…` : text;
  return cut.toWellFormed().replace(/[\p{Cc}\u2028\u2029\uFFFE\uFFFF]/gu, " ");
}
