/** The peak cost of a cell: that of its dearest single handler or tick. */
import type { Body } from "../model/body";
import type { Cell, ResolvedProgram } from "../model/program";
import { type Span, textOf } from "../source/source-file";
import { type Amount, isFree, type Measure, NOTHING, type Obstacle, unknown } from "./amount";
import { bodyCost } from "./bodies";
import type { Meter } from "./meter";
import { uncountedLambda } from "./paths";

export interface CostEntry {
  /** As a message quotes it. */
  readonly name: string;
  readonly span: Span;
  readonly body: Body;
}

/** The obstacle may come from another entry than the dearest. */
export interface Peak extends Amount {
  readonly entry: CostEntry | undefined;
}

export class CellMeter {
  readonly #meter: Meter;
  #givenLambda: Amount | undefined;

  constructor(program: ResolvedProgram, measure: Measure) {
    this.#meter = { program, measure, bodies: new Map() };
  }

  peakOf(cell: Cell): Peak {
    let known = 0n;
    let entry: CostEntry | undefined;
    let obstacle: Obstacle | undefined;
    for (const candidate of entriesOf(cell)) {
      const cost = bodyCost(candidate.body, this.#meter);
      if (!entry || cost.known > known) [known, entry] = [cost.known, candidate];
      obstacle ??= cost.obstacle ?? this.#costOfGivenLambdas(candidate.body).obstacle;
    }
    return { known, entry, obstacle };
  }

  /** A handler that calls a lambda from its caller pays for whichever lambda of the program that may be. */
  #costOfGivenLambdas(body: Body): Amount {
    const { effects, lambdas } = this.#meter.program;
    if (!effects.get(body)?.callsUnknownLambda) return NOTHING;
    if (!this.#givenLambda) {
      const costly = [...lambdas].find(([, code]) => code.cell.kind !== "test" && !isFree(bodyCost(code, this.#meter)));
      this.#givenLambda = costly ? unknown(uncountedLambda(costly[0])) : NOTHING;
    }
    return this.#givenLambda;
  }
}

function entriesOf({ handlers, timers }: Cell): CostEntry[] {
  return [
    ...[...handlers.values()].map(({ name, syntax, body }) => ({ name: `\`${name}\``, span: syntax.name.span, body })),
    ...timers.map(({ syntax: { kind, period }, body }) => ({
      name: `the timer \`${kind} ${textOf(period.span)}\``,
      span: period.span,
      body,
    })),
  ];
}
