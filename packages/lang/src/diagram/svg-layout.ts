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

export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly start: Point | undefined;
  readonly boxes: readonly { readonly box: Box; readonly frame: Frame }[];
  readonly arrows: readonly { readonly arrow: Arrow; readonly points: readonly Point[]; readonly frame: Frame }[];
}

export const START_RADIUS = 6;

const START = "(start)";
const MAX_LINE_LENGTH = 28;

export function layOut({ title, initial, boxes, arrows }: Picture): Layout {
  if (boxes.length > MAX_BOXES || arrows.length > MAX_ARROWS) {
    throw new DiagramTooLargeError(
      `${title} has ${boxes.length} states and ${arrows.length} arrows, but an SVG takes at most ` +
        `${MAX_BOXES} and ${MAX_ARROWS}; use the dot format, and Graphviz to draw it`,
    );
  }
  const entry: Arrow[] =
    initial === undefined ? [] : [{ from: START, to: initial, label: "", wildcard: false, highlighted: false }];
  // Dagre writes the positions into these objects.
  const canvas = { nodesep: 36, ranksep: 44, marginx: 20, marginy: 20, width: 0, height: 0 };
  const start = { x: 0, y: 0, width: 2 * START_RADIUS, height: 2 * START_RADIUS };
  const placedBoxes = boxes.map((box) => ({ box, frame: frameOf(box.label, { x: 16, y: 10 }) }));
  const placedArrows = [...entry, ...arrows].map((arrow) => ({
    arrow,
    frame: { ...frameOf(arrow.label, { x: 3, y: 1 }), labelpos: "c" as const, points: [] as Point[] },
  }));
  const graph = new Graph({ multigraph: true }).setGraph(canvas);
  if (entry.length > 0) graph.setNode(nodeOf(START), start);
  for (const { box, frame } of placedBoxes) graph.setNode(nodeOf(box.id), frame);
  placedArrows.forEach(({ arrow, frame }, index) => {
    graph.setEdge(nodeOf(arrow.from), nodeOf(arrow.to), frame, `e${index}`);
  });
  layout(graph);
  return {
    width: canvas.width,
    height: canvas.height,
    start: entry.length > 0 ? start : undefined,
    boxes: placedBoxes,
    arrows: placedArrows.map(({ arrow, frame }) => ({ arrow, frame, points: frame.points })),
  };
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
