/** Where a variable comes from, when that is outside its body: a lambda's, a guard's or a test rule's input. */
import type { Body, Edge, Local, Program, TransitionSite } from "@soma/lang";
import { outermostBody } from "@soma/lang/internal";
import type { Meaning } from "./meaning";

export class Variables {
  readonly #edges: ReadonlyMap<Body | undefined, Edge>;
  readonly #transitions: readonly TransitionSite[];

  constructor({ machines, calls }: Program) {
    this.#edges = new Map(machines.flatMap(({ edges }) => edges.map((edge) => [edge.guard, edge] as const)));
    this.#transitions = [...calls.values()].flatMap(({ transition }) => transition ?? []);
  }

  /** A guard's variable is declared by each caller that may take its edge. */
  behind(local: Local): Meaning[] {
    const { name, origin, body, captures, declaration } = local;
    const { cell } = body;
    if (captures) return this.behind(captures);
    if (origin !== "input") return [{ kind: "variable", declaration, cell }];
    const edge = this.#edges.get(body);
    if (edge) {
      const callers = this.#transitions.filter(
        ({ machine, to }) => machine === cell.machine && (to ?? edge.to) === edge.to,
      );
      const given = callers.flatMap(({ guardInputs }) => guardInputs.get(name) ?? []);
      // A guard that calls `transition` is an error, and would lead back here.
      return given.filter((each) => !this.#edges.has(outermostBody(each.body))).flatMap((each) => this.behind(each));
    }
    const earlier = cell.testRules.findLast(
      ({ syntax }) => syntax.kind === "let" && syntax.name.text === name && syntax.span.end <= declaration.span.start,
    )?.syntax;
    return earlier?.kind === "let" ? [{ kind: "variable", declaration: earlier.name, cell }] : [];
  }
}
