/**
 * Sums up all paths through one body, for any measure that can be put in sequence and joined at a branch.
 *
 * Each piece of code has a sum for the paths that run on past it and one for those that leave early. Keeping the two
 * apart is what lets `if cached { return a() }  return b()` come to either `a` or `b`, not to both.
 */
import type * as syntax from "../syntax/tree";
import { type CodeNode, childrenOf } from "../syntax/walk";

export interface PathMeasure<Sum extends object> {
  readonly nothing: Sum;
  inTurn(first: Sum, second: Sum): Sum;
  either(first: Sum, second: Sum): Sum;
  /** What a node does once its children have run. For a lambda, all that its body may come to. */
  own(node: CodeNode): Sum;
  /** `test` is that of a `while`. */
  repeated(loop: syntax.For | syntax.While, body: Sum, test: Sum): Sum;
  /** For a measure to which a `try` matters. */
  attempted?(body: Sum): Sum;
}

/** A side is absent where no path ends that way. */
interface Paths<Sum> {
  readonly onward?: Sum | undefined;
  /** By `return`, `break` or `continue`. */
  readonly leaving?: Sum | undefined;
}

export function sumOfPaths<Sum extends object>(block: syntax.Block, measure: PathMeasure<Sum>): Sum {
  return new PathWalk(measure).sumOf(block);
}

class PathWalk<Sum extends object> {
  readonly #empty: Paths<Sum>;

  constructor(private readonly measure: PathMeasure<Sum>) {
    this.#empty = { onward: measure.nothing };
  }

  sumOf(node: CodeNode): Sum {
    return this.#joined(this.#pathsOf(node));
  }

  #pathsOf(node: CodeNode | undefined): Paths<Sum> {
    if (!node) return this.#empty;
    const { measure } = this;
    switch (node.kind) {
      case "return":
      case "break":
      case "continue":
        return { leaving: this.#joined(this.#childPaths(node)) };
      case "if":
        return this.#branch(node.condition, node.consequent, node.otherwise);
      case "match":
        return this.#inTurn(this.#pathsOf(node.subject), this.#armPaths(node.arms));
      case "binary":
        // `&&`, `||` and `??` may skip their right side, and with it a `return` there.
        return this.#branch(node.left, node.right, undefined);
      case "require":
        return this.#branch(node.condition, node.detail, undefined);
      case "try": {
        // A path that was about to leave can raise instead, and then runs on having done as much.
        const body = this.sumOf(node.body);
        return { onward: measure.attempted?.(body) ?? body };
      }
      case "for": {
        const source = this.#pathsOf(node.source);
        return this.#inTurn(source, { onward: measure.repeated(node, this.sumOf(node.body), measure.nothing) });
      }
      case "while":
        return { onward: measure.repeated(node, this.sumOf(node.body), this.sumOf(node.condition)) };
      case "lambda":
        return { onward: measure.own(node) };
      default:
        return this.#inTurn(this.#childPaths(node), { onward: measure.own(node) });
    }
  }

  #childPaths(node: CodeNode): Paths<Sum> {
    return childrenOf(node).reduce((paths, child) => this.#inTurn(paths, this.#pathsOf(child)), this.#empty);
  }

  #branch(test: CodeNode, taken: CodeNode | undefined, otherwise: CodeNode | undefined): Paths<Sum> {
    return this.#inTurn(this.#pathsOf(test), this.#either(this.#pathsOf(taken), this.#pathsOf(otherwise)));
  }

  /** An arm is reached through the guards of all the arms before it. */
  #armPaths(arms: readonly syntax.Arm[]): Paths<Sum> {
    return arms.reduceRight((later: Paths<Sum>, { guard, body }) => {
      const taken = this.#inTurn(this.#pathsOf(guard), this.#either(this.#pathsOf(body), later));
      return guard ? this.#either(taken, later) : taken;
    }, this.#empty);
  }

  #inTurn(first: Paths<Sum>, second: Paths<Sum>): Paths<Sum> {
    const { onward } = first;
    if (!onward) return first;
    return {
      onward: second.onward && this.measure.inTurn(onward, second.onward),
      leaving: this.#eitherIfAny(first.leaving, second.leaving && this.measure.inTurn(onward, second.leaving)),
    };
  }

  #either(first: Paths<Sum>, second: Paths<Sum>): Paths<Sum> {
    return {
      onward: this.#eitherIfAny(first.onward, second.onward),
      leaving: this.#eitherIfAny(first.leaving, second.leaving),
    };
  }

  #joined({ onward, leaving }: Paths<Sum>): Sum {
    return this.#eitherIfAny(onward, leaving) ?? this.measure.nothing;
  }

  #eitherIfAny(first: Sum | undefined, second: Sum | undefined): Sum | undefined {
    return first && second ? this.measure.either(first, second) : (first ?? second);
  }
}
