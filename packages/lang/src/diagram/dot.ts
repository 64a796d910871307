/** A Graphviz digraph. Every name is quoted, so none is read as a keyword. */
import { type Arrow, type Box, HIGHLIGHT, type Picture } from "./picture";

/** No state can have this name. */
const START = quote("(start)");

const MARKED = [`color="${HIGHLIGHT.line}"`, "penwidth=2"];

export function toDot({ title, initial, boxes, arrows }: Picture): string {
  const lines = [
    ['node [shape=box, style="rounded,filled", fillcolor=white, fontname=Helvetica]'],
    ["edge [fontname=Helvetica, fontsize=11]"],
    boxes.map(boxLine),
    initial === undefined
      ? []
      : [`${START} [shape=point, width=0.15, fillcolor=black]`, `${START} -> ${quote(initial)}`],
    arrows.map(arrowLine),
  ].flat();
  return `digraph ${quote(title)} {\n${lines.map((line) => `    ${line};\n`).join("")}}\n`;
}

function boxLine({ id, label, kind, highlighted }: Box): string {
  return withAttributes(quote(id), [
    kind === "final" ? ["peripheries=2"] : [],
    kind === "wildcard" ? [`label=${quote(label)}`, 'style="rounded,dashed"'] : [],
    highlighted ? [...MARKED, `fillcolor="${HIGHLIGHT.fill}"`] : [],
  ]);
}

function arrowLine({ from, to, label, wildcard, highlighted }: Arrow): string {
  return withAttributes(`${quote(from)} -> ${quote(to)}`, [
    // Graphviz sets a label hard against its line.
    label ? [`label=${quote(` ${label}`)}`] : [],
    wildcard ? ["style=dashed"] : [],
    highlighted ? [...MARKED, `fontcolor="${HIGHLIGHT.line}"`] : [],
  ]);
}

function withAttributes(statement: string, groups: readonly (readonly string[])[]): string {
  const attributes = groups.flat();
  return attributes.length === 0 ? statement : `${statement} [${attributes.join(", ")}]`;
}

/** Graphviz expands both backslash escapes and HTML entities in a label. */
function quote(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replace(/&(?=#?\w+;)/g, "&amp;")}"`;
}
