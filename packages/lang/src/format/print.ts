/** Writes tokens and comments out as lines. */
import { columnsOf } from "../source/width";
import { Indentation } from "./indentation";
import { commentText, INDENT, tokenText } from "./long-text";
import type { Piece, Spaced } from "./pieces";
import { hasSpaceBefore } from "./spaces";

interface Line {
  readonly depth: number;
  code: string;
  /** A `//` comment after the code. */
  remark?: string;
}

export function print(pieces: readonly Piece[]): string {
  const indentation = new Indentation();
  const lines: Line[] = [];
  const lineFor = ({ breaks }: Spaced, depth: number): Line => {
    const last = lines.at(-1);
    if (last && breaks === 0) return last;
    if (last && breaks > 1) lines.push({ depth: 0, code: "" });
    const line = { depth, code: "" };
    lines.push(line);
    return line;
  };
  for (const piece of pieces) {
    for (const comment of piece.comments) {
      const line = lineFor(comment, indentation.ofCommentBefore(piece));
      const text = commentText(comment.span, line.code === "" ? line.depth : undefined);
      if (line.code !== "" && text.startsWith("//")) line.remark = text;
      else append(line, text, comment !== piece.comments[0] || !followsBracket(piece));
    }
    if (piece.token.kind === "end") break;
    const line = lineFor(piece, indentation.of(piece));
    const isSpaced = piece.comments.length > 0 ? !/^[,)\]]$/.test(piece.token.text) : hasSpaceBefore(piece);
    append(line, tokenText(piece, line.depth), isSpaced);
    indentation.record(piece, line.depth);
  }
  return runsOf(lines).flatMap(aligned).join("");
}

function followsBracket({ previous }: Piece): boolean {
  return previous?.token.text === "(" || previous?.token.text === "[";
}

function append(line: Line, text: string, isSpaced: boolean): void {
  line.code += isSpaced && line.code !== "" ? ` ${text}` : text;
}

/** Neighbouring lines of one depth that all end in a remark are a run. Any other line is one by itself. */
function runsOf(lines: readonly Line[]): Line[][] {
  const canAlign = ({ remark, code }: Line): boolean => remark !== undefined && !code.includes("\n");
  const runs: Line[][] = [];
  for (const [index, line] of lines.entries()) {
    const above = lines[index - 1];
    if (above?.depth === line.depth && canAlign(above) && canAlign(line)) runs.at(-1)?.push(line);
    else runs.push([line]);
  }
  return runs;
}

function aligned(run: readonly Line[]): string[] {
  const widths = run.map(({ code }) => (run.length > 1 ? columnsOf(code) : 0));
  const widest = widths.reduce((a, b) => Math.max(a, b));
  return run.map(({ depth, code, remark }, index) => {
    const padding = " ".repeat(widest - (widths[index] ?? 0) + 1);
    return `${INDENT.repeat(depth)}${code}${remark === undefined ? "" : padding + remark}\n`;
  });
}
