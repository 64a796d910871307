/** All that a piece of code may change, for when it is not followed step by step. */
import { type Body, type CodeNode, type Local, type Program, walk } from "@soma/lang";
import { isSlotWrite } from "@soma/lang/internal";
import { CallGraph, type Code, SOME_LAMBDA } from "../../code/call-graph";
import { endsAStep } from "../../code/step-boundaries";
import type { Place } from "../values/tables";

export interface Footprint {
  readonly places: ReadonlySet<Place>;
  readonly bodies: readonly Body[];
  /** Whether, in a task, a step may end inside it. */
  readonly endsAStep: boolean;
  /** The variables of its own body that it assigns. */
  readonly locals: ReadonlySet<Local>;
}

export class Footprints {
  readonly graph: CallGraph;

  constructor(private readonly program: Program) {
    this.graph = new CallGraph(program);
  }

  ofCode(code: readonly Code[]): Footprint {
    const bodies = [...this.graph.reachedFrom(code)].filter((each) => each !== SOME_LAMBDA);
    const calls = bodies.flatMap((body) => body.calls);
    const places = new Set<Place>([
      ...bodies.flatMap(({ slotAccesses }) => slotAccesses.filter(isSlotWrite).map(({ slot }) => slot)),
      ...calls.flatMap(({ transition }) => transition?.machine ?? []),
    ]);
    return { places, bodies, endsAStep: calls.some(endsAStep), locals: new Set() };
  }

  ofNodes(nodes: readonly CodeNode[]): Footprint {
    const { slotAccesses, calls, emits, bindings } = this.program;
    const code: Code[] = [];
    const places = new Set<Place>();
    const locals = new Set<Local>();
    let isBoundary = false;
    const visit = (node: CodeNode): void => {
      const access = node.kind === "assign" || node.kind === "call" ? slotAccesses.get(node) : undefined;
      if (access && isSlotWrite(access)) places.add(access.slot);
      const binding = node.kind === "assign" ? bindings.get(node.target) : undefined;
      if (binding?.kind === "local") locals.add(binding.local);
      if (node.kind === "emit") code.push(...(emits.get(node)?.listeners ?? []).map(({ body }) => body));
      const site = node.kind === "call" ? calls.get(node) : undefined;
      if (site?.transition) places.add(site.transition.machine);
      if (site) code.push(...this.graph.runBy(site));
      isBoundary ||= site !== undefined && endsAStep(site);
    };
    for (const node of nodes) walk(node, visit);
    const reached = this.ofCode(code);
    for (const place of reached.places) places.add(place);
    return { places, bodies: reached.bodies, endsAStep: isBoundary || reached.endsAStep, locals };
  }
}
