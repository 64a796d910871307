/** One version of a program, with the forms of its code. */
import type { Body, Program } from "@soma/lang";
import type { Form, Forms } from "./form";
import { type Givens, Reading, type Surroundings } from "./reading";

/** How far the code of helpers is followed into that of their helpers. */
const MAX_NESTING = 32;

export class Version {
  readonly #code = new Map<Body, Form>();
  #nesting = 0;

  constructor(
    readonly program: Program,
    readonly forms: Forms,
  ) {}

  /** A condition is only as strong as the helpers that it asks, so those that change nothing are part of its form. */
  read(body: Body, givens?: Givens): Reading {
    const codeOf = (callee: Body): Form | undefined => (this.#isQuery(callee) ? this.codeOf(callee) : undefined);
    return new Reading({ forms: this.forms, program: this.program, codeOf }, body, givens);
  }

  /** A test says what the program's handlers must do, whatever their code. Only its own helpers are part of it. */
  readTest(body: Body, givens?: Givens): Reading {
    const surroundings: Surroundings = {
      forms: this.forms,
      program: this.program,
      codeOf: (callee) => (callee.cell.kind === "test" ? this.codeOf(callee) : undefined),
    };
    return new Reading(surroundings, body, givens);
  }

  /** Nothing for a recursive handler, which has no finite form. */
  codeOf(body: Body): Form | undefined {
    if (this.program.effects.get(body)?.cycle.length || this.#nesting >= MAX_NESTING) return undefined;
    this.#nesting++;
    const code =
      this.#code.get(body) ?? (body.cell.kind === "test" ? this.readTest(body) : this.read(body)).formOf(body.block);
    this.#nesting--;
    this.#code.set(body, code);
    return code;
  }

  #isQuery(body: Body): boolean {
    const effects = this.program.effects.get(body);
    return effects?.writes.size === 0 && effects.transitions.size === 0;
  }
}
