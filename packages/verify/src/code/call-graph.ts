/**
 * Which code may run which. It adds to the front end's graph the calls of lambdas whose origin is not known:
 * each may run any lambda that the program passes around as a value.
 */
import {
  type Body,
  type CallSite,
  callsUnknownLambda,
  lambdaArgumentOf,
  type Program,
  staticTargetOf,
} from "@soma/lang";

/** Stands between the calls of unknown lambdas and the lambdas, which keeps the number of edges linear. */
export const SOME_LAMBDA = "some lambda";

export type Code = Body | typeof SOME_LAMBDA;

export class CallGraph {
  readonly #callees = new Map<Code, readonly Code[]>();
  readonly #callers = new Map<Code, Code[]>();

  constructor(private readonly program: Program) {
    const usedInPlace = new Set([...program.calls.values()].map(lambdaArgumentOf));
    const passedAround = [...program.lambdas].filter(([node]) => !usedInPlace.has(node)).map(([, body]) => body);
    this.#callees.set(SOME_LAMBDA, passedAround);
    for (const body of program.bodies) {
      const known = program.effects.get(body)?.callees ?? [];
      this.#callees.set(body, body.calls.some(callsUnknownLambda) ? [...known, SOME_LAMBDA] : known);
    }
    for (const code of this.#callees.keys()) this.#callers.set(code, []);
    for (const [code, callees] of this.#callees) for (const callee of callees) this.#callers.get(callee)?.push(code);
  }

  /** A lambda counts as run by the body in which it is written. */
  calleesOf(code: Code): readonly Code[] {
    return this.#callees.get(code) ?? [];
  }

  /** The handlers and lambdas that one call may run. Guards and invariants, which change nothing, are left out. */
  runBy(site: CallSite): Code[] {
    const target = staticTargetOf(site.target);
    const argument = lambdaArgumentOf(site);
    const inPlace = argument?.kind === "lambda" ? this.program.lambdas.get(argument) : undefined;
    const code: Code[] = target?.kind === "handler" ? [target.handler.body] : site.dispatches.map(({ body }) => body);
    if (inPlace) code.push(inPlace);
    if (callsUnknownLambda(site)) code.push(SOME_LAMBDA);
    return code;
  }

  /** These, and all that they may run. */
  reachedFrom(starts: Iterable<Code>): Set<Code> {
    return closure(starts, this.#callees);
  }

  /** These, and all that may run one of them. */
  reaching(ends: Iterable<Code>): Set<Code> {
    return closure(ends, this.#callers);
  }
}

/** The builtin that a call reaches, if no variable takes it first. */
export function builtinNameOf({ target }: CallSite): string | undefined {
  const reached = staticTargetOf(target);
  return reached?.kind === "builtin" ? reached.builtin.name : undefined;
}

function closure(starts: Iterable<Code>, edges: ReadonlyMap<Code, readonly Code[]>): Set<Code> {
  const reached = new Set(starts);
  // A set visits what is added to it while it is being walked.
  for (const code of reached) for (const next of edges.get(code) ?? []) reached.add(next);
  return reached;
}
