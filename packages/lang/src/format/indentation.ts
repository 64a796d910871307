/** How deep each line stands. Tokens must be given in order, since a line's depth follows from those above it. */
import type { Group, Piece } from "./pieces";

/** Depths of lines, for one pair of brackets. */
interface Frame {
  /** Where the closing bracket goes. */
  readonly base: number;
  /** The line on which the current item starts. */
  item: number;
  /** The line of the word that the next block belongs to, however many lines its condition takes. */
  head: number;
  /** Where an `else` that starts a line goes. */
  otherwise: number;
}

const BLOCK_OWNERS: ReadonlySet<string> = new Set(["if", "else", "match", "try", "=>", "->"]);

export class Indentation {
  readonly #frames = new Map<Group, Frame>();
  /** By each token's offset, the depth of its line. */
  readonly #depths = new Map<number, number>();

  /** The depth of a line that starts with this token. */
  of(piece: Piece): number {
    const frame = this.#frameOf(piece.group);
    if (piece.closes) return Math.max(frame.base, 0);
    if (piece.startsItem) return frame.base + 1;
    if (piece.token.text === "else" && piece.previous?.token.text === "}") return frame.otherwise;
    const expression = piece.extends ?? (piece.previous && infixExpressionOf(piece.previous));
    return (this.#depths.get(expression ?? -1) ?? frame.item) + 1;
  }

  /** The depth of a comment on a line of its own before this token. */
  ofCommentBefore(piece: Piece): number {
    return piece.closes ? this.#frameOf(piece.group).base + 1 : this.of(piece);
  }

  /** Notes that the token was printed on a line of this depth. */
  record({ token, group, opens, startsItem, breaks, previous }: Piece, depth: number): void {
    const frame = this.#frameOf(group);
    this.#depths.set(token.start, depth);
    if (startsItem) frame.item = depth;
    if (startsItem || BLOCK_OWNERS.has(token.text)) frame.head = depth;
    if (startsItem || (token.text === "if" && previous?.token.text !== "else")) {
      frame.otherwise = token.text === "if" && breaks > 0 ? depth : depth + 1;
    }
    if (opens) this.#frames.set(opens, frameAt(opens.kind === "block" ? frame.head : depth));
  }

  #frameOf(group: Group): Frame {
    const frame = this.#frames.get(group) ?? frameAt(-1);
    this.#frames.set(group, frame);
    return frame;
  }
}

function frameAt(base: number): Frame {
  return { base, item: base, head: base, otherwise: base };
}

/** The `?` of a suffix has no operand after it. */
function infixExpressionOf(piece: Piece): number | undefined {
  return piece.token.text === "?" ? undefined : piece.extends;
}
