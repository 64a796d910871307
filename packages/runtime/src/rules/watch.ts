/** One commit, from its start to the moment before it is made, as the rules see it. */
import { type Body, type Handler, isRouter, locate, type Rule } from "@soma/lang";
import type { Engine } from "../engine/engine";
import { SomaError } from "../errors";
import type { Violation } from "./rule-book";
import { Snapshot } from "./snapshot";

export class Watch {
  #past: Snapshot;
  /** The handlers that the entry point's own body has called, if it routes. */
  readonly #called = new Set<Handler>();
  readonly #rules: readonly Rule[];

  constructor(
    private readonly engine: Engine,
    private readonly entry: Body,
    rules: readonly Rule[],
  ) {
    this.#rules = rules.filter(({ except }) => ![...except].some(({ body }) => body === entry));
    this.#past = this.#snapshot();
  }

  noteCall(caller: Body, callee: Handler): void {
    if (caller === this.entry) this.#called.add(callee);
  }

  /** What follows belongs to the next commit. */
  restart(): void {
    this.#past = this.#snapshot();
    this.#called.clear();
  }

  *violations(): Generator<Violation> {
    for (const rule of this.#rules) {
      if ([...this.#called].some((handler) => rule.except.has(handler))) continue;
      const violation = this.engine.rules.violationOf(rule, rule.kind === "step" ? this.#past : undefined);
      if (violation) yield violation;
    }
  }

  /** Raises `rule` if committing now would break one. */
  enforce(): void {
    const [violation] = this.violations();
    if (!violation) return;
    const error = new SomaError("rule", violation.message);
    error.location = locate(violation.rule.syntax.name.span);
    throw error;
  }

  #snapshot(): Snapshot {
    return new Snapshot(
      this.#rules.filter(({ kind }) => kind === "step"),
      this.engine.state,
    );
  }
}

/** A test cell's own handler stands for a client that makes several calls, so it is excepted as a router is. */
export function routes({ cell }: Body, handler: Handler | undefined): boolean {
  return handler !== undefined && (isRouter(handler) || cell.kind === "test");
}
