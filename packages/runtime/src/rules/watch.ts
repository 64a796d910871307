/** One commit, from its start to the moment before it is made, as the rules see it. */
import { type Body, type Handler, locate, type Rule } from "@soma/lang";
import { isRouter } from "@soma/lang/internal";
import type { Engine } from "../engine/engine";
import { SomaError } from "../errors";
import type { Violation } from "./rule-book";
import { Snapshot } from "./snapshot";

export class Watch {
  /** The rules that bind the handler which is running, each with what its `old` reads. */
  readonly #bound = new Map<Rule, Snapshot>();
  /** The handlers that the entry point's own body has called, if it routes. */
  readonly #called = new Set<Handler>();
  /** By handlers that ran earlier in this commit. */
  readonly #earlier: Violation[] = [];

  constructor(
    private readonly engine: Engine,
    private readonly entry: Body,
    private readonly rules: readonly Rule[],
  ) {
    this.handOver(entry);
  }

  noteCall(caller: Body, callee: Handler): void {
    if (caller === this.entry) this.#called.add(callee);
  }

  /** Another entry point goes on in this commit. A rule's `except` lets off only the share of one that it lists. */
  handOver(next: Body): void {
    const exempt = this.rules.filter(({ except }) => [...except].some(({ body }) => body === next));
    this.#earlier.push(...this.#violationsOf(exempt));
    for (const rule of exempt) this.#bound.delete(rule);
    this.#bind(this.rules.filter((rule) => !exempt.includes(rule) && !this.#bound.has(rule)));
  }

  /** What follows belongs to the next commit. */
  restart(): void {
    this.#bind([...this.#bound.keys()]);
    this.#called.clear();
  }

  *violations(): Generator<Violation> {
    yield* this.#earlier;
    yield* this.#violationsOf(this.rules);
  }

  /** Raises `rule` if committing now would break any, and names each. */
  enforce(): void {
    const violations = [...this.violations()];
    const [first] = violations;
    if (!first) return;
    const error = new SomaError("rule", violations.map(({ message }) => message).join("; "));
    error.location = locate(first.rule.syntax.name.span);
    throw error;
  }

  *#violationsOf(rules: readonly Rule[]): Generator<Violation> {
    for (const rule of rules) {
      const past = this.#bound.get(rule);
      if (!past || [...this.#called].some((handler) => rule.except.has(handler))) continue;
      const violation = this.engine.rules.violationOf(rule, rule.kind === "step" ? past : undefined);
      if (violation) yield violation;
    }
  }

  #bind(rules: readonly Rule[]): void {
    const stepRules = rules.filter(({ kind }) => kind === "step");
    const past = new Snapshot(stepRules, this.engine.state);
    for (const rule of rules) this.#bound.set(rule, past);
  }
}

/** A test cell's own handler stands for a client that makes several calls, so it is excepted as a router is. */
export function routes({ cell }: Body, handler: Handler | undefined): boolean {
  return handler !== undefined && (isRouter(handler) || cell.kind === "test");
}
