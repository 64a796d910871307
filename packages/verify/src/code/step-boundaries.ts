/** Where a `[task]` commits its step and lets other invocations run: at each model round and each `vote`. */
import type { Body, CallSite, EmitSite, Program } from "@soma/lang";
import { builtinNameOf, type CallGraph, type Code } from "./call-graph";
import { programCells, routinesOf } from "./entry-points";

const ENDS_A_STEP: ReadonlySet<string | undefined> = new Set(["think", "think_json", "vote"]);

export class StepBoundaries {
  readonly #inTask: ReadonlySet<Code>;
  readonly #endingAStep: ReadonlySet<Code>;

  constructor(
    program: Program,
    private readonly graph: CallGraph,
  ) {
    const tasks = programCells(program).flatMap((cell) => routinesOf(cell).filter(({ isTask }) => isTask));
    this.#inTask = graph.reachedFrom(tasks.map(({ body }) => body));
    this.#endingAStep = graph.reaching(program.bodies.filter(({ calls }) => calls.some(endsAStep)));
  }

  /** Whether some `[task]` entry point may run the body. Under a plain entry point nothing is a boundary. */
  mayRunInTask(body: Body): boolean {
    return this.#inTask.has(body);
  }

  /** Whether, in some run, a step ends during this call or `emit`, however deep. */
  mayBeCrossedAt(site: CallSite | EmitSite): boolean {
    if (!this.mayRunInTask(site.body)) return false;
    if ("listeners" in site) return site.listeners.some(({ body }) => this.#endingAStep.has(body));
    return endsAStep(site) || this.graph.runBy(site).some((code) => this.#endingAStep.has(code));
  }
}

/** Whether the call itself is a boundary, when a task makes it. */
export function endsAStep(site: CallSite): boolean {
  return ENDS_A_STEP.has(builtinNameOf(site));
}
