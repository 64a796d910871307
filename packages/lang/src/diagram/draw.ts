/** A machine in the format asked for. */
import type { Machine } from "../model/program";
import { toDot } from "./dot";
import { toMermaid } from "./mermaid";
import { type Additions, type Highlight, pictureOf, withAdditions } from "./picture";
import { type Counts, toSvg } from "./svg";
import { layOut } from "./svg-layout";

export type DiagramFormat = "mermaid" | "dot" | "svg";

export interface DiagramOptions {
  /** A path to mark and number, such as a counterexample of the verifier. */
  readonly highlight?: Highlight | undefined;
  /** States and edges to mark as new, for the review of a change. */
  readonly added?: Additions | undefined;
}

/** Throws a `DiagramTooLargeError` for an SVG of a machine too large to lay out quickly. */
export function drawMachine(
  machine: Machine,
  format: DiagramFormat,
  { highlight, added }: DiagramOptions = {},
): string {
  const picture = withAdditions(pictureOf(machine, highlight), added);
  switch (format) {
    case "mermaid":
      return toMermaid(picture);
    case "dot":
      return toDot(picture);
    case "svg":
      return toSvg(picture);
  }
}

/** Lays a machine out once, which is the slow part, for SVGs that differ only in the numbers on its states. */
export function countingDiagram(machine: Machine): (counts: Counts) => string {
  const picture = pictureOf(machine, undefined);
  const layout = layOut(picture);
  return (counts) => toSvg(picture, layout, counts);
}
