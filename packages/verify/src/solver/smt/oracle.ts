/** Puts questions to the solver, and trusts only an answer that is exactly what it should be. */
import type { Solver } from "../solver";
import { type Question, RESOURCE_LIMIT, scriptOf } from "./script";
import type { Term } from "./term";

/** A value as the solver prints it, with numbers and Bools converted. */
export type Printed = bigint | boolean | string | readonly Printed[];

export type Model = ReadonlyMap<Term, Printed>;

export type Answer =
  | { readonly kind: "impossible" }
  | { readonly kind: "possible"; readonly model: Model }
  /** The reason completes the words "it is not proven:". */
  | { readonly kind: "undecided"; readonly reason: string };

/** Z3 receives a script on its stack. */
const MAX_SCRIPT_LENGTH = 2_000_000;

/** No question of a proof asks for values, so a proof takes a bare `unsat`. */
const UNSAT_WITHOUT_VALUES = /^unsat\n\(error "line \d+ column \d+: model is not available"\)$/;

export class Oracle {
  /** Handlers that are alike ask alike. */
  readonly #outputs = new Map<string, string | Error>();

  constructor(
    private readonly solver: Solver,
    private readonly signal: { throwIfAborted(): void } | undefined,
  ) {}

  /** How many different questions the solver has been put. */
  get asked(): number {
    return this.#outputs.size;
  }

  async ask(question: Question): Promise<Answer> {
    this.signal?.throwIfAborted();
    if (question.assertions.includes(false)) return { kind: "impossible" };
    const script = scriptOf(question);
    if (script.length > MAX_SCRIPT_LENGTH) return undecided("the question is too large for the solver");
    const output = this.#outputs.get(script) ?? (await this.#evaluate(script));
    this.#outputs.set(script, output);
    if (output instanceof Error) return undecided(`the solver failed (${output.message})`);
    return answerIn(output.trim(), question.wanted ?? []);
  }

  async #evaluate(script: string): Promise<string | Error> {
    try {
      return await this.solver.evaluate(script);
    } catch (error) {
      return error instanceof Error ? error : new Error(String(error));
    }
  }
}

/** After an `(error …)` Z3 goes on without that command, and may answer about what is left. */
function answerIn(output: string, wanted: readonly Term[]): Answer {
  if (output === "unsat" || (wanted.length > 0 && UNSAT_WITHOUT_VALUES.test(output))) return { kind: "impossible" };
  if (/^unknown\b|resource limit|canceled/.test(output)) {
    return undecided(`the solver gave up within its limit of ${RESOURCE_LIMIT} steps`);
  }
  const [verdict, pairs = [], ...rest] = parse(output);
  if (
    verdict !== "sat" ||
    rest.length > 0 ||
    output.includes("(error") ||
    !isList(pairs) ||
    pairs.length !== wanted.length
  ) {
    return undecided(`the solver failed (${output.split("\n")[0] || "it gave no answer"})`);
  }
  const values = pairs.map((pair) => (isList(pair) ? pair[1] : undefined) ?? false);
  return { kind: "possible", model: new Map(wanted.map((term, at) => [term, values[at] as Printed])) };
}

function undecided(reason: string): Answer {
  return { kind: "undecided", reason };
}

export function isList(printed: Printed | undefined): printed is readonly Printed[] {
  return Array.isArray(printed);
}

function parse(output: string): Printed[] {
  const open: Printed[][] = [[]];
  for (const [token] of output.matchAll(/[()]|[^\s()]+/g)) {
    if (token === "(") open.push([]);
    else {
      const finished = token === ")" ? negated(open.pop() ?? []) : atomOf(token);
      open.at(-1)?.push(finished);
    }
  }
  return open[0] ?? [];
}

function atomOf(token: string): Printed {
  if (token === "true" || token === "false") return token === "true";
  return /^\d+$/.test(token) ? BigInt(token) : token;
}

function negated(list: readonly Printed[]): Printed {
  const [sign, magnitude] = list;
  return list.length === 2 && sign === "-" && typeof magnitude === "bigint" ? -magnitude : list;
}
