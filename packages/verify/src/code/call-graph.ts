/**
 * Which code may run which. It adds to the front end's graph the calls of lambdas whose origin is not known:
 * each may run any lambda that the program passes around as a value.
 */
import { type Body, type CallSite, type Local, type Program, walk } from "@soma/lang";
import { callsUnknownLambda, components, lambdaArgumentOf, staticTargetOf } from "@soma/lang/internal";
import { lambdasPassedAround } from "./lambda-values";

/** Stands between the calls of unknown lambdas and the lambdas, which keeps the number of edges linear. */
export const SOME_LAMBDA = "some lambda";

export type Code = Body | typeof SOME_LAMBDA;

export class CallGraph {
  readonly #callees = new Map<Code, readonly Code[]>();
  readonly #callers = new Map<Code, Code[]>();
  readonly #named: ReadonlyMap<Local, Body>;
  #components: Code[][] | undefined;

  constructor(private readonly program: Program) {
    this.#named = namedLambdas(program);
    this.#callees.set(SOME_LAMBDA, lambdasPassedAround(program));
    for (const body of program.bodies) {
      const known = program.effects.get(body)?.callees ?? [];
      const called = body.calls.filter(callsUnknownLambda).flatMap((site) => this.#lambdasCalledBy(site));
      this.#callees.set(body, called.length > 0 ? [...new Set([...known, ...called])] : known);
    }
    for (const code of this.#callees.keys()) this.#callers.set(code, []);
    for (const [code, callees] of this.#callees) for (const callee of callees) this.#callers.get(callee)?.push(code);
  }

  /** The groups of code that may run one another, each after all those that it may run. */
  get components(): readonly (readonly Code[])[] {
    this.#components ??= components(this.#callees.keys(), (code) => this.calleesOf(code));
    return this.#components;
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
    if (callsUnknownLambda(site)) code.push(...this.#lambdasCalledBy(site));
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

  #lambdasCalledBy(site: CallSite): Code[] {
    const lambdaIn = (local: Local | undefined): Code => (local && this.#named.get(local)) ?? SOME_LAMBDA;
    const called = site.target.kind === "local" ? [lambdaIn(site.target.local)] : [];
    const argument = lambdaArgumentOf(site);
    if (!argument || argument.kind === "lambda") return called;
    const binding = argument.kind === "name" ? this.program.bindings.get(argument) : undefined;
    return [...called, lambdaIn(binding?.kind === "local" ? binding.local : undefined)];
  }
}

/** The builtin that a call reaches, if no variable takes it first. */
export function builtinNameOf({ target }: CallSite): string | undefined {
  const reached = staticTargetOf(target);
  return reached?.kind === "builtin" ? reached.builtin.name : undefined;
}

/** The variables that hold one lambda all their lives: `let f = x => …`, and the copies of it that lambdas capture. */
function namedLambdas({ bodies, lambdas, locals, bindings }: Program): Map<Local, Body> {
  const named = new Map<Local, Body>();
  // A lambda's body comes after the body in which it is written.
  for (const { block, inputs, lambdas: own } of bodies) {
    for (const input of inputs) {
      const captured = input.captures && named.get(input.captures);
      if (captured) named.set(input, captured);
    }
    if (own.length === 0 && inputs.length === 0) continue;
    walk(block, (node) => {
      const lambda = node.kind === "let" && node.value.kind === "lambda" ? lambdas.get(node.value) : undefined;
      if (lambda && node.kind === "let") named.set(locals.get(node.name) as Local, lambda);
      const assigned = node.kind === "assign" ? bindings.get(node.target) : undefined;
      if (assigned?.kind === "local") named.delete(assigned.local);
      return node.kind !== "lambda";
    });
  }
  return named;
}

function closure(starts: Iterable<Code>, edges: ReadonlyMap<Code, readonly Code[]>): Set<Code> {
  const reached = new Set(starts);
  // A set visits what is added to it while it is being walked.
  for (const code of reached) for (const next of edges.get(code) ?? []) reached.add(next);
  return reached;
}
