/** A standalone SVG. It has no ids, styles or scripts, so any number of them can stand inside one page. */
import { type Arrow, type Box, HIGHLIGHT, type Picture } from "./picture";
import { FONT, type Frame, type Layout, layOut, type Point, START_RADIUS } from "./svg-layout";

const INK = "#263238";
const PAPER = "#ffffff";
const STATE_FILL = "#f1f5f9";
const BADGE = "#0f766e";
const DASHED = { "stroke-dasharray": "5 4" } as const;
const ARROWHEAD = { length: 9, halfWidth: 4 } as const;

type Attributes = Readonly<Record<string, string | number>>;

/** A number to show on each of some states. */
export type Counts = ReadonlyMap<string, number>;

export function toSvg(picture: Picture, layout: Layout = layOut(picture), counts?: Counts): string {
  const { bounds, start, boxes, arrows } = layout;
  const { x, y, width, height } = bounds;
  const children = [
    element("title", {}, escapeXml(picture.title)),
    element("rect", { ...bounds, fill: PAPER }),
    ...(start ? [element("circle", { cx: start.x, cy: start.y, r: START_RADIUS, fill: INK })] : []),
    ...arrows.map(({ arrow, points }) => drawLine(arrow, points)),
    ...arrows.filter(({ arrow }) => arrow.label !== "").map(({ arrow, frame }) => drawLabel(arrow, frame)),
    ...boxes.map(({ box, frame }) => drawBox(box, frame)),
    ...boxes.flatMap(({ box, frame }) => drawBadge(counts?.get(box.id), frame) ?? []),
  ];
  const attributes = {
    xmlns: "http://www.w3.org/2000/svg",
    role: "img",
    width,
    height,
    viewBox: `${x} ${y} ${width} ${height}`,
    "font-family": "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace",
    "font-size": FONT.size,
    "text-anchor": "middle",
  };
  return `${element("svg", attributes, `\n${children.map((child) => `  ${child}\n`).join("")}`)}\n`;
}

function drawBox({ kind, highlighted }: Box, frame: Frame): string {
  const fill = highlighted ? HIGHLIGHT.fill : kind === "wildcard" ? PAPER : STATE_FILL;
  const outline = { ...strokeOf(highlighted), ...(kind === "wildcard" && DASHED) };
  const outer = element("rect", { ...rectangleOf(frame, 0), rx: 9, fill, ...outline });
  const inner = kind === "final" ? element("rect", { ...rectangleOf(frame, 4), rx: 6, fill: "none", ...outline }) : "";
  return element("g", {}, outer + inner + drawText(frame, INK));
}

/** On the box's corner, where it needs no room of its own. */
function drawBadge(count: number | undefined, box: Frame): string | undefined {
  if (count === undefined) return undefined;
  const text = count.toLocaleString("en-US", { notation: "compact" });
  const width = text.length * FONT.characterWidth + 12;
  const frame = { x: box.x + box.width / 2 - 6, y: box.y - box.height / 2, width, height: 19, lines: [text] };
  return element("g", {}, element("rect", { ...rectangleOf(frame, 0), rx: 9.5, fill: BADGE }) + drawText(frame, PAPER));
}

function drawLabel({ highlighted }: Arrow, frame: Frame): string {
  const backdrop = element("rect", { ...rectangleOf(frame, 0), fill: PAPER, "fill-opacity": 0.9 });
  return element("g", {}, backdrop + drawText(frame, highlighted ? HIGHLIGHT.line : INK));
}

function drawText({ x, y, lines }: Frame, fill: string): string {
  const firstBaseline = y - ((lines.length - 1) * FONT.lineHeight) / 2 + FONT.size * 0.35;
  return lines
    .map((line, index) => element("text", { x, y: firstBaseline + index * FONT.lineHeight, fill }, escapeXml(line)))
    .join("");
}

function drawLine({ wildcard, highlighted }: Arrow, points: readonly Point[]): string {
  const [before, tip] = points.slice(-2);
  if (!before || !tip) return "";
  const stroke = strokeOf(highlighted);
  const line = element("path", { d: curveThrough(points), fill: "none", ...stroke, ...(wildcard && DASHED) });
  return element("g", {}, line + element("polygon", { points: arrowhead(before, tip), fill: stroke.stroke }));
}

/** Straight from each end, and rounded at every bend between. */
function curveThrough(points: readonly Point[]): string {
  const commands = points.map((point, index) => {
    const [previous, next] = [points[index - 1], points[index + 1]];
    if (!previous || !next) return `${previous ? "L" : "M"}${pair(point)}`;
    return `L${pair(midpoint(previous, point))} Q${pair(point)} ${pair(midpoint(point, next))}`;
  });
  return commands.join(" ");
}

function arrowhead(before: Point, tip: Point): string {
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
  const corner = (side: number): Point => ({
    x: tip.x - ARROWHEAD.length * Math.cos(angle) + side * ARROWHEAD.halfWidth * Math.sin(angle),
    y: tip.y - ARROWHEAD.length * Math.sin(angle) - side * ARROWHEAD.halfWidth * Math.cos(angle),
  });
  return [tip, corner(1), corner(-1)].map(pair).join(" ");
}

function strokeOf(highlighted: boolean): { readonly stroke: string; readonly "stroke-width": number } {
  return highlighted ? { stroke: HIGHLIGHT.line, "stroke-width": 2 } : { stroke: INK, "stroke-width": 1.2 };
}

function rectangleOf({ x, y, width, height }: Frame, inset: number): Attributes {
  return { x: x - width / 2 + inset, y: y - height / 2 + inset, width: width - 2 * inset, height: height - 2 * inset };
}

function midpoint(a: Point, b: Point): Point {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}

function pair({ x, y }: Point): string {
  return `${round(x)},${round(y)}`;
}

function round(value: number): number {
  return Math.round(value * 10) / 10;
}

/** Users' text is only ever `content`, which the caller escapes. */
function element(name: string, attributes: Attributes, content = ""): string {
  const written = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${typeof value === "number" ? round(value) : value}"`,
  );
  return `<${name}${written.join("")}${content === "" ? "/>" : `>${content}</${name}>`}`;
}

function escapeXml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
