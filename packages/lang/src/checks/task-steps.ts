/** What a task does on one side of a model call and counts on at the other, though each side commits by itself. */

import type { Reporter } from "../diagnostics/reporter";
import { components } from "../effects/components";
import { type PathMeasure, sumOfPaths } from "../effects/paths";
import {
  type Body,
  builtinOf,
  type CallSite,
  calledHandler,
  isSlotWrite,
  isThinking,
  type SlotAccess,
} from "../model/body";
import type { ResolvedProgram } from "../model/program";
import type { Span } from "../source/source-file";
import type { CodeNode } from "../syntax/walk";
import { inlineCallees } from "./thinking";
import { either, inTurn, NO_TRAIL, reading, type Trail, writing } from "./trail";

/** Gives the trail of each task, and of all that it calls. A recursive call leaves none. */
export function checkSteps(
  tasks: readonly Body[],
  program: ResolvedProgram,
  reporter: Reporter,
): ReadonlyMap<Body, Trail> {
  const steps = new Steps(program, reporter);
  for (const body of components(tasks, inlineCallees()).flat()) {
    steps.trails.set(body, sumOfPaths(body.block, steps));
  }
  return steps.trails;
}

type Warning = "task-stale-read" | "task-transition-early" | "task-try-committed" | "task-ensure-committed";

class Steps implements PathMeasure<Trail> {
  readonly trails = new Map<Body, Trail>();
  readonly nothing = NO_TRAIL;
  readonly either = either;
  /** A helper's fault shows again in each caller, and a loop's in each turn. */
  readonly #reported = new Map<Warning, Set<Span>>();

  constructor(
    private readonly program: ResolvedProgram,
    private readonly reporter: Reporter,
  ) {}

  inTurn(first: Trail, second: Trail): Trail {
    if (second.pause && first.transition) {
      this.#warn("task-transition-early", first.transition, "the step commits here", second.pause);
    }
    for (const [change, ensure] of [
      [first.committed, second.ensure],
      [first.change, second.lateEnsure],
    ]) {
      if (change && ensure) this.#warn("task-ensure-committed", ensure, "this is committed by then", change);
    }
    for (const [reads, writes] of [
      [first.staleReads, second.blindWrites],
      [first.reads, second.lateWrites],
    ] as const) {
      for (const [slot, write] of writes) {
        const read = reads.get(slot);
        if (read) this.#warn("task-stale-read", write, "it was read here", read, slot.name);
      }
    }
    return inTurn(first, second);
  }

  own(node: CodeNode): Trail {
    const { calls, emits, lambdas, slotAccesses } = this.program;
    const { span } = node;
    const access = (slotAccesses as ReadonlyMap<CodeNode, SlotAccess>).get(node);
    if (access) return trailOf(access);
    if (node.kind === "ensure") return { ...NO_TRAIL, ensure: span };
    if (node.kind === "lambda") return this.#anyNumberOf(this.#trailOf(lambdas.get(node)));
    if (node.kind === "emit") {
      const listeners = emits.get(node)?.listeners.map(({ body }) => this.#trailOf(body)) ?? [];
      return listeners.reduce((sum, trail) => this.inTurn(sum, trail), { ...NO_TRAIL, change: span });
    }
    const site = node.kind === "call" ? calls.get(node) : undefined;
    return site ? this.#callTrail(site) : NO_TRAIL;
  }

  repeated(_: unknown, body: Trail, test: Trail): Trail {
    return this.inTurn(test, this.#anyNumberOf(this.inTurn(body, test)));
  }

  attempted(body: Trail): Trail {
    const { committed, pause } = body;
    if (committed && pause) this.#warn("task-try-committed", committed, "a step commits here", pause);
    return body;
  }

  #callTrail(site: CallSite): Trail {
    const { span } = site.node.name;
    const builtin = builtinOf(site)?.name;
    if (isThinking(site) || builtin === "vote") return { ...NO_TRAIL, pause: span };
    if (site.transition) return { ...NO_TRAIL, change: span, transition: span };
    return builtin === "remember" ? { ...NO_TRAIL, change: span } : this.#trailOf(calledHandler(site)?.body);
  }

  #trailOf(body: Body | undefined): Trail {
    return (body && this.trails.get(body)) ?? NO_TRAIL;
  }

  /** Two turns show all that one turn does to the next. */
  #anyNumberOf(turn: Trail): Trail {
    return either(NO_TRAIL, this.inTurn(turn, turn));
  }

  #warn(code: Warning, span: Span, message: string, other: Span, slot = ""): void {
    const reported = this.#reported.get(code) ?? new Set();
    if (!reported.has(span)) this.reporter.report(code, span, { slot }, { related: [{ message, span: other }] });
    this.#reported.set(code, reported.add(span));
  }
}

function trailOf(access: SlotAccess): Trail {
  const { slot, node } = access;
  if (!isSlotWrite(access)) return reading(slot, node.span);
  const write = writing(slot, node.span);
  return node.kind === "assign" && node.operator ? inTurn(reading(slot, node.span), write) : write;
}
