/**
 * The cost of the dearest path through one body.
 *
 * Each piece of code has a cost for the paths that run on past it and a cost for those that leave early. Keeping
 * the two apart is what lets `if cached { return a() }  return b()` cost the dearer of `a` and `b`, not their sum.
 */
import type * as syntax from "../syntax/tree";
import { type CodeNode, childrenOf } from "../syntax/walk";
import { type Amount, dearer, NOTHING, type Obstacle, plus, times } from "./amount";
import { callCost } from "./calls";
import { literalLength } from "./literals";
import { costOf, type Meter } from "./meter";

/** A side is absent where no path ends that way. */
interface Paths {
  readonly onward: Amount | undefined;
  /** By `return`, `break` or `continue`. */
  readonly leaving: Amount | undefined;
}

const FREE: Paths = { onward: NOTHING, leaving: undefined };

export function dearestPath(block: syntax.Block, meter: Meter): Amount {
  return dearestOf(pathsOf(block, meter));
}

function pathsOf(node: CodeNode | undefined, meter: Meter): Paths {
  if (!node) return FREE;
  switch (node.kind) {
    case "return":
    case "break":
    case "continue":
      return { onward: undefined, leaving: dearestOf(childPaths(node, meter)) };
    case "if":
      return sequence(
        pathsOf(node.condition, meter),
        either(pathsOf(node.consequent, meter), pathsOf(node.otherwise, meter)),
      );
    case "match":
      return sequence(pathsOf(node.subject, meter), armPaths(node.arms, meter));
    case "binary":
      // `&&`, `||` and `??` may skip their right side, and with it a `return` there.
      return sequence(pathsOf(node.left, meter), either(pathsOf(node.right, meter), FREE));
    case "require":
      return sequence(pathsOf(node.condition, meter), either(pathsOf(node.detail, meter), FREE));
    case "try":
      // A path that was about to leave can raise instead, and then runs on having spent as much.
      return costing(dearestPath(node.body, meter));
    case "for":
    case "while":
      return loopPaths(node, meter);
    case "lambda":
      return costing(lambdaCost(node, meter));
    default:
      return sequence(childPaths(node, meter), costing(ownCost(node, meter)));
  }
}

function childPaths(node: CodeNode, meter: Meter): Paths {
  return childrenOf(node).reduce((paths, child) => sequence(paths, pathsOf(child, meter)), FREE);
}

function ownCost(node: CodeNode, meter: Meter): Amount {
  const site = node.kind === "call" ? meter.program.calls.get(node) : undefined;
  if (site) return callCost(site, meter);
  const listeners = node.kind === "emit" ? meter.program.emits.get(node)?.listeners : undefined;
  return listeners?.map(({ body }) => costOf(body, meter)).reduce(plus, NOTHING) ?? NOTHING;
}

/** An arm is reached through the guards of all the arms before it. */
function armPaths(arms: readonly syntax.Arm[], meter: Meter): Paths {
  return arms.reduceRight((later: Paths, { guard, body }) => {
    const taken = sequence(pathsOf(guard, meter), either(pathsOf(body, meter), later));
    return guard ? either(taken, later) : taken;
  }, FREE);
}

function loopPaths(loop: syntax.For | syntax.While, meter: Meter): Paths {
  const count = iterationsOf(loop, meter);
  const iterations = times(dearestPath(loop.body, meter), count);
  if (loop.kind === "for") return sequence(pathsOf(loop.source, meter), costing(iterations));
  const tests = times(dearestOf(pathsOf(loop.condition, meter)), typeof count === "bigint" ? count + 1n : count);
  return costing(plus(tests, iterations));
}

function iterationsOf(loop: syntax.For | syntax.While, { program }: Meter): bigint | Obstacle {
  const length = loop.kind === "for" ? literalLength(loop.source, program) : undefined;
  const count =
    length !== undefined && loop.bound !== undefined && loop.bound < length ? loop.bound : (length ?? loop.bound);
  return (
    count ?? {
      reason: `a costly \`${loop.kind}\` loop runs an unknown number of times`,
      remedy: `Write it as \`${loop.kind} [loop_bound(N)] …\``,
      span: (loop.kind === "for" ? loop.source : loop.condition).span,
    }
  );
}

function lambdaCost(lambda: syntax.Lambda, meter: Meter): Amount {
  return times(costOf(meter.program.lambdas.get(lambda), meter), uncountedLambda(lambda));
}

export function uncountedLambda({ span }: syntax.Lambda): Obstacle {
  return {
    reason: "a costly lambda can be called any number of times",
    remedy: "Use a `for [loop_bound(N)]` loop in its place",
    span,
  };
}

function costing(amount: Amount): Paths {
  return { onward: amount, leaving: undefined };
}

function sequence(first: Paths, second: Paths): Paths {
  const { onward } = first;
  if (!onward) return first;
  return {
    onward: second.onward && plus(onward, second.onward),
    leaving: dearerIfAny(first.leaving, second.leaving && plus(onward, second.leaving)),
  };
}

function either(first: Paths, second: Paths): Paths {
  return { onward: dearerIfAny(first.onward, second.onward), leaving: dearerIfAny(first.leaving, second.leaving) };
}

function dearestOf({ onward, leaving }: Paths): Amount {
  return dearerIfAny(onward, leaving) ?? NOTHING;
}

function dearerIfAny(first: Amount | undefined, second: Amount | undefined): Amount | undefined {
  return first && second ? dearer(first, second) : (first ?? second);
}
