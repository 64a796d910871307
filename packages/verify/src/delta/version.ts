/** One version of a program, with the forms of its code. */

import type { Body, Program } from "@soma/lang";
import { components, withLambdas } from "@soma/lang/internal";
import { builtinNameOf, CallGraph, type Code } from "../code/call-graph";
import { contains } from "../code/contains";
import { remembered } from "../collections";
import { isLoop, mayReturn, valueIn } from "./branches";
import type { Form, Forms } from "./form";
import { type Givens, handlerCallAt, Reading, type Surroundings } from "./reading";

/** A helper is written out where it is called, unless that takes more readings of it and its own helpers than this. */
const MAX_READINGS = 32;

export class Version {
  readonly #results = new Map<Body, Form>();
  readonly #cycles = new Map<readonly Body[], Form>();
  #refusing: ReadonlySet<Code> | undefined;

  constructor(
    readonly program: Program,
    readonly forms: Forms,
  ) {}

  /** A condition is only as strong as the helpers that it asks, so what they give is part of its form. */
  read(body: Body, givens?: Givens): Reading {
    return this.#read(body, givens, () => true);
  }

  /** A test says what the program's handlers must do, whatever their code. Only its own helpers are part of it. */
  readTest(body: Body, givens?: Givens): Reading {
    return this.#read(body, givens, (callee) => callee.cell.kind === "test");
  }

  readByName(body: Body): Reading {
    return this.#read(body, undefined, () => false);
  }

  /** Whether it has a `require`, an `ensure` or a `fail`, itself or in what it calls. */
  mayRefuse(body: Body): boolean {
    this.#refusing ??= new CallGraph(this.program).reaching(this.program.bodies.filter(refuses));
    return this.#refusing.has(body);
  }

  #read(body: Body, givens: Givens | undefined, follows: (callee: Body) => boolean): Reading {
    const cycle = this.#cycleOf(body);
    const resultOf: Surroundings["resultOf"] = (callee, call) =>
      follows(callee) && !cycle.includes(callee) ? this.#resultOf(callee, call) : undefined;
    return new Reading({ forms: this.forms, program: this.program, resultOf }, body, givens);
  }

  #resultOf(callee: Body, call: Givens): Form | undefined {
    if (this.#isSmall(callee)) return this.#valueOf(callee, call);
    // The deepest helpers come first, since a chain of them may be longer than the host's stack.
    const edges = new Map<Body, Body[]>();
    const pending = (body: Body): Body[] => (this.#results.has(body) ? [] : helpersOf(body));
    for (const body of components([callee], (each) => remembered(edges, each, pending)).flat())
      remembered(this.#results, body, () => this.#codeOf(body));
    return this.forms.make("apply", [this.#results.get(callee) as Form, ...(call.parameters ?? [])]);
  }

  /** Handlers that call one another do so by name, so the code of them all is part of each. */
  #codeOf(body: Body): Form {
    const together = remembered(this.#cycles, this.#cycleOf(body), (cycle) => {
      const values = cycle.filter(({ kind }) => kind === "handler").map((each) => this.#valueOf(each));
      return this.forms.make(
        "cycle",
        values.sort((a, b) => a.id - b.id),
      );
    });
    return this.forms.make("code", [this.#valueOf(body), together]);
  }

  /** Variables stand for their values, so only the statements that can give the result count; in a test, every step does. */
  #valueOf(body: Body, givens?: Givens): Form {
    const isTest = body.cell.kind === "test";
    const reading = isTest ? this.readTest(body, givens) : this.read(body, givens);
    const statements = body.block.statements.filter(
      (statement, index, all) => isTest || index === all.length - 1 || mayReturn(statement),
    );
    const parts = statements.map((statement) => reading.formOf(valueIn(statement)));
    const [only] = parts;
    return only && parts.length === 1 ? only : this.forms.make(`steps ${statements.map(({ kind }) => kind)}`, parts);
  }

  #isSmall(body: Body): boolean {
    const readings = [body];
    for (const each of readings) {
      if (readings.length > MAX_READINGS) return false;
      const callees = helpersOf(each);
      // Code with a loop is read twice.
      readings.push(...callees, ...(contains(each.block, isLoop) ? callees : []));
    }
    return true;
  }

  #cycleOf(body: Body): readonly Body[] {
    return this.program.effects.get(body)?.cycle ?? [];
  }
}

function refuses({ block, calls }: Body): boolean {
  return (
    calls.some((site) => builtinNameOf(site) === "fail") ||
    contains(block, ({ kind }) => kind === "require" || kind === "ensure")
  );
}

/** The handlers that it calls by name; for a test, only those of test cells. */
function helpersOf(body: Body): Body[] {
  return withLambdas(body)
    .flatMap(({ calls }) => calls.flatMap((site) => handlerCallAt(site)?.handler.body ?? []))
    .filter(({ cell }) => body.cell.kind !== "test" || cell.kind === "test");
}
