/** The variables in sight at one point of a body. */
import type { Body, Local } from "../model/body";
import type { Mutable } from "../model/mutable";
import type { Identifier } from "../syntax/code";

export class Scope {
  /** Innermost last. The first holds the body-wide variables: inputs, and those made by assignment. Most have none. */
  readonly #blocks: (Map<string, Local> | undefined)[] = [undefined];

  constructor(
    readonly body: Mutable<Body>,
    /** For a lambda, the scope in which it is written; for a test rule, the names of the earlier `let`s. */
    private readonly outside?: Scope | ReadonlySet<string>,
  ) {}

  /** How many blocks are open. */
  get depth(): number {
    return this.#blocks.length - 1;
  }

  get outermost(): Scope {
    return this.outside instanceof Scope ? this.outside.outermost : this;
  }

  inBlock(resolve: () => void): void {
    this.#blocks.push(undefined);
    resolve();
    this.#blocks.pop();
  }

  declare(declaration: Identifier, origin: Local["origin"], mayBeUnset = false, captures?: Local): Local {
    const local = { name: declaration.text, body: this.body, origin, declaration, captures, mayBeUnset };
    const depth = origin === "input" || origin === "assignment" ? 0 : this.depth;
    this.#blocks[depth] = (this.#blocks[depth] ?? new Map<string, Local>()).set(local.name, local);
    this.body.locals.push(local);
    if (origin === "parameter") this.body.parameters.push(local);
    if (origin === "input") this.body.inputs.push(local);
    return local;
  }

  /** Finding a variable outside the body makes it one of the body's inputs. */
  find(name: Identifier): Local | undefined {
    for (let depth = this.depth; depth >= 0; depth--) {
      const local = this.#blocks[depth]?.get(name.text);
      if (local) return local;
    }
    if (!(this.outside instanceof Scope)) return this.outside?.has(name.text) ? this.demand(name) : undefined;
    const captured = this.outside.find(name);
    return captured && this.#capture(name, captured);
  }

  /** Makes `name` an input of the outermost body, which whoever runs that body may or may not supply. */
  demand(name: Identifier): Local {
    if (this.outside instanceof Scope) return this.#capture(name, this.outside.demand(name));
    return this.declare(name, "input", true);
  }

  *names(): Iterable<string> {
    for (const block of this.#blocks.toReversed()) yield* block?.keys() ?? [];
    yield* this.outside instanceof Scope ? this.outside.names() : (this.outside ?? []);
  }

  #capture(name: Identifier, captured: Local): Local {
    return this.declare(name, "input", captured.mayBeUnset, captured);
  }
}
