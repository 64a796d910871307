/** The cost of the dearest path through one body. */
import { sumOfPaths } from "../effects/paths";
import type * as syntax from "../syntax/tree";
import type { CodeNode } from "../syntax/walk";
import { type Amount, dearer, NOTHING, type Obstacle, plus, times } from "./amount";
import { callCost } from "./calls";
import { literalLength } from "./literals";
import { costOf, type Meter } from "./meter";

export function dearestPath(block: syntax.Block, meter: Meter): Amount {
  return sumOfPaths(block, {
    nothing: NOTHING,
    inTurn: plus,
    either: dearer,
    own: (node) => ownCost(node, meter),
    repeated: (loop, body, test) => {
      const count = iterationsOf(loop, meter);
      return plus(times(test, typeof count === "bigint" ? count + 1n : count), times(body, count));
    },
  });
}

function ownCost(node: CodeNode, meter: Meter): Amount {
  if (node.kind === "lambda") return lambdaCost(node, meter);
  const site = node.kind === "call" ? meter.program.calls.get(node) : undefined;
  if (site) return callCost(site, meter);
  const listeners = node.kind === "emit" ? meter.program.emits.get(node)?.listeners : undefined;
  return listeners?.map(({ body }) => costOf(body, meter)).reduce(plus, NOTHING) ?? NOTHING;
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
