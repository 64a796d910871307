/** Places a picture's boxes and arrows, with dagre's layered layout. */
import { Graph, layout } from "@dagrejs/dagre";
import { columnsOf } from "../source/width";
import type { Arrow, Box, Picture } from "./picture";

/** The layout takes much more than linear time, and a larger picture could not be read anyway. */
const MAX_BOXES = 100;
const MAX_ARROWS = 200;

export class DiagramTooLargeError extends RangeError {
  override readonly name = "DiagramTooLargeError";
}

/** The text is monospaced, so its size is known without a browser to measure it. */
export const FONT = { size: 13, characterWidth: 7.9, lineHeight: 16 } as const;

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Lines of text in a rectangle, which is given by its centre. */
export interface Frame extends Point {
  readonly width: number;
  readonly height: number;
  readonly lines: readonly string[];
}

interface PlacedArrow {
  readonly arrow: Arrow;
  readonly points: readonly Point[];
  readonly frame: Frame;
}

export interface Layout {
  /** Given by its top left corner. */
  readonly bounds: { readonly x: number; readonly y: number; readonly width: number; readonly height: number };
  readonly start: Point | undefined;
  readonly boxes: readonly { readonly box: Box; readonly frame: Frame }[];
  readonly arrows: readonly PlacedArrow[];
}

export const START_RADIUS = 6;

const START = "(start)";
const MAX_LINE_LENGTH = 28;
const MARGIN = 20;
const LOOP_WIDTH = 26;

export function layOut(picture: Picture): Layout {
  refuseIfTooLarge(picture);
  const { initial } = picture;
  const entry: Arrow[] =
    initial === undefined ? [] : [{ from: START, to: initial, label: "", wildcard: false, highlighted: false }];
  // Dagre writes the positions into these objects.
  const start = { x: 0, y: 0, width: 2 * START_RADIUS, height: 2 * START_RADIUS };
  const boxes = picture.boxes.map((box) => ({ box, frame: frameOf(box.label, { x: 16, y: 10 }) }));
  const routed = [...entry, ...picture.arrows].map((arrow) => ({
    arrow,
    frame: { ...frameOf(arrow.label, { x: 3, y: 1 }), labelpos: "c" as const, points: [] as Point[] },
  }));
  const graph = new Graph({ multigraph: true }).setGraph({ nodesep: 36, edgesep: 28, ranksep: 44 });
  if (entry.length > 0) graph.setNode(nodeOf(START), start);
  for (const { box, frame } of boxes) graph.setNode(nodeOf(box.id), frame);
  routed.forEach(({ arrow, frame }, index) => {
    graph.setEdge(nodeOf(arrow.from), nodeOf(arrow.to), frame, `e${index}`);
  });
  layout(graph);
  const arrows = withLoopsRedrawn(
    routed.map(({ arrow, frame }) => ({ arrow, frame, points: frame.points })),
    boxes,
  );
  const frames = [start, ...boxes.map(({ frame }) => frame), ...arrows.map(({ frame }) => frame)];
  const corners = [...frames.flatMap(cornersOf), ...arrows.flatMap(({ points }) => points)];
  return { bounds: boundsOf(corners), start: entry.length > 0 ? start : undefined, boxes, arrows };
}

function refuseIfTooLarge({ title, boxes, arrows }: Picture): void {
  if (boxes.length <= MAX_BOXES && arrows.length <= MAX_ARROWS) return;
  throw new DiagramTooLargeError(
    `${title} has ${boxes.length} states and ${arrows.length} arrows, but an SVG takes at most ` +
      `${MAX_BOXES} and ${MAX_ARROWS}; use the dot format, and Graphviz to draw it`,
  );
}

/** Dagre leaves room for an arrow from a box to itself, on the right, but its points for one miss the box. */
function withLoopsRedrawn(arrows: readonly PlacedArrow[], boxes: Layout["boxes"]): PlacedArrow[] {
  const loopless = new Set(boxes.map(({ box }) => box.id));
  return arrows.map((placed) => {
    const { arrow, frame } = placed;
    const owner = boxes.find(({ box }) => box.id === arrow.from && box.id === arrow.to);
    if (!owner) return placed;
    // The labels of any further loops stay where dagre put them, so that they do not cover each other.
    const x = loopless.delete(arrow.from)
      ? owner.frame.x + (owner.frame.width + frame.width) / 2 + LOOP_WIDTH
      : frame.x;
    return { arrow, frame: { ...frame, x }, points: loopBeside(owner.frame) };
  });
}

function loopBeside({ x, y, width }: Frame): Point[] {
  const side = x + width / 2;
  return [
    { x: side, y: y - 6 },
    { x: side + LOOP_WIDTH, y: y - 16 },
    { x: side + LOOP_WIDTH, y: y + 16 },
    { x: side, y: y + 6 },
  ];
}

function cornersOf({ x, y, width, height }: Omit<Frame, "lines">): Point[] {
  return [-0.5, 0.5].map((half) => ({ x: x + half * width, y: y + half * height }));
}

/** The size that dagre reports leaves out arrows that swing wide of the boxes. */
function boundsOf(points: readonly Point[]): Layout["bounds"] {
  const extent = (axis: keyof Point): [number, number] => {
    const least = Math.floor(points.reduce((low, point) => Math.min(low, point[axis]), Infinity)) - MARGIN;
    return [least, Math.ceil(points.reduce((high, point) => Math.max(high, point[axis]), least)) + MARGIN - least];
  };
  const [[x, width], [y, height]] = [extent("x"), extent("y")];
  return { x, y, width, height };
}

/** Dagre keeps its nodes in plain objects, where a state called `__proto__` or `constructor` would not be safe. */
function nodeOf(id: string): string {
  return `:${id}`;
}

function frameOf(text: string, padding: Point): Frame {
  const lines = wrap(text);
  if (lines.length === 0) return { x: 0, y: 0, width: 0, height: 0, lines };
  const width = Math.max(...lines.map((line) => columnsOf(line))) * FONT.characterWidth + 2 * padding.x;
  return { x: 0, y: 0, width, height: lines.length * FONT.lineHeight + 2 * padding.y, lines };
}

function wrap(text: string): string[] {
  const lines: string[] = [];
  for (const word of text === "" ? [] : text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < MAX_LINE_LENGTH) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}
