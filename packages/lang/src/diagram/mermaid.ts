/** A Mermaid state diagram. It cannot colour an arrow, so there a highlighted path shows by its numbers. */
import { HIGHLIGHT, type Picture } from "./picture";

/** Names that Mermaid would read as a keyword, as one of its own nodes, or as Markdown. */
const NEEDS_ALIAS =
  /^(_|\*|state|note|class|style|scale|click|href|default|acc(title|descr)|(hide|as|end)$|root)|direction/i;

/** All but a few harmless characters; an underscore unless it is inside a word; the space of `direction TB`. */
const NEEDS_ESCAPE = /[^\p{L}\p{N} _=!>.,()+\-/?|]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|(?<=direction) /giu;

export function toMermaid({ initial, boxes, arrows }: Picture): string {
  const aliased = boxes.filter(({ id }) => NEEDS_ALIAS.test(id));
  const aliases = new Map(aliased.map(({ id }, index) => [id, `_${index + 1}`]));
  const idOf = (id: string): string => aliases.get(id) ?? id;
  const connected = new Set([initial, ...arrows.flatMap(({ from, to }) => [from, to])]);
  const highlighted = boxes.filter((box) => box.highlighted).map(({ id }) => idOf(id));
  const lines = [
    aliased.map(({ id, label }) => `state "${escapeText(label)}" as ${idOf(id)}`),
    boxes.filter(({ id }) => !connected.has(id) && !aliases.has(id)).map(({ id }) => id),
    initial === undefined ? [] : [`[*] --> ${idOf(initial)}`],
    arrows.map(({ from, to, label }) => `${idOf(from)} --> ${idOf(to)}${label && `: ${escapeText(label)}`}`),
    boxes.filter(({ kind }) => kind === "final").map(({ id }) => `${idOf(id)} --> [*]`),
    highlighted.length === 0 ? [] : highlightLines(highlighted),
  ].flat();
  return `stateDiagram-v2\n${lines.map((line) => `    ${line}\n`).join("")}`;
}

function highlightLines(ids: readonly string[]): string[] {
  return [
    `classDef highlighted fill:${HIGHLIGHT.fill},stroke:${HIGHLIGHT.line},stroke-width:2px,color:#000`,
    `class ${ids.join(",")} highlighted`,
  ];
}

function escapeText(text: string): string {
  return text.replace(NEEDS_ESCAPE, (character) => `#${character.codePointAt(0)};`);
}
