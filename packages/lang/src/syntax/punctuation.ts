/** What the parser learns about tokens and the tree does not keep. The formatter asks for it. All are offsets. */
import type { ListShape } from "./parser/lists";

export interface Punctuation {
  /** The brackets that open a list: `<` in a type, but not in a comparison. */
  readonly lists: Map<number, ListShape>;
  /** The first token of each statement, argument or other item of a list. */
  readonly items: Set<number>;
  /** The tokens that extend an expression, as `-` and `[` may, each with the start of that expression. */
  readonly operators: Map<number, number>;
}
