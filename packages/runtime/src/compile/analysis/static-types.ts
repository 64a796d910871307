/**
 * What is sure about the type of each variable, expression and handler result. It lets Floats stay
 * unboxed and spares tests. A variable has one type for its whole life: the join of all that it is given.
 * Everything starts at `never` and only rises, so the worklist ends, and recursion gets its best type.
 */
import { type Body, type CallSite, type Local, walk } from "@soma/lang";
import { acceptsArguments } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import type { Facts } from "./facts";

/** `number` is an Int or a Float. `never` is the type of code that does not finish normally. */
export type StaticType = "never" | "int" | "float" | "number" | "bool" | "string" | "any";

type Typed = syntax.Expression | syntax.Block;

/** A variable, or the result of a body. */
type Holder = Local | Body;

interface Flow {
  readonly into: Holder;
  readonly type: () => StaticType;
}

const DECLARED: ReadonlyMap<string | undefined, StaticType> = new Map([
  ["Int", "int"],
  ["Float", "float"],
  ["Bool", "bool"],
  ["String", "string"],
]);

export function declaredType(name: string | undefined): StaticType {
  return DECLARED.get(name) ?? "any";
}

export function isNumeric(type: StaticType): boolean {
  return type === "int" || type === "float" || type === "number";
}

function join(a: StaticType, b: StaticType): StaticType {
  if (a === b || b === "never") return a;
  return a === "never" ? b : isNumeric(a) && isNumeric(b) ? "number" : "any";
}

export function arithmeticType(operator: syntax.ArithmeticOperator, a: StaticType, b: StaticType): StaticType {
  if (a === "never" || b === "never") return "never";
  if (operator === "+" && (a === "string" || b === "string")) return a === b ? a : "any";
  if (!isNumeric(a) || !isNumeric(b)) return "any";
  if (a === "float" || b === "float") return "float";
  return a === "int" && b === "int" && operator !== "/" ? "int" : "number";
}

export class StaticTypes {
  readonly #types = new Map<Holder, StaticType>();
  readonly #readers = new Map<Holder, Set<Flow>>();
  readonly #pending = new Set<Flow>();
  /** Valid while nothing rises: for one flow during solving, and for good afterwards. */
  readonly #known = new Map<Typed, StaticType>();
  #current: Flow | undefined;

  constructor(
    bodies: readonly Body[],
    private readonly facts: Facts,
  ) {
    for (const cell of facts.program.cells.values()) {
      for (const { syntax, body } of cell.handlers.values()) {
        for (const [index, local] of body.parameters.entries()) {
          this.#flow(local, () => declaredType(syntax.parameters[index]?.type.name));
        }
      }
    }
    for (const body of bodies) this.#collect(body);
    this.#solve();
  }

  ofLocal(local: Local): StaticType {
    return local.mayBeUnset ? "any" : this.#read(local);
  }

  of(node: Typed): StaticType {
    const type = this.#known.get(node) ?? this.#infer(node);
    this.#known.set(node, type);
    return type;
  }

  #solve(): void {
    // A set visits what is added to it while it is being walked.
    for (const flow of this.#pending) {
      this.#pending.delete(flow);
      this.#current = flow;
      const before = this.#types.get(flow.into) ?? "never";
      const after = join(before, flow.type());
      this.#known.clear();
      if (after === before) continue;
      this.#types.set(flow.into, after);
      for (const reader of this.#readers.get(flow.into) ?? []) this.#pending.add(reader);
    }
    this.#current = undefined;
  }

  #flow(into: Holder | undefined, type: () => StaticType): void {
    if (into) this.#pending.add({ into, type });
  }

  #read(holder: Holder): StaticType {
    if (this.#current) this.#readers.set(holder, (this.#readers.get(holder) ?? new Set<Flow>()).add(this.#current));
    return this.#types.get(holder) ?? "never";
  }

  #collect(body: Body): void {
    const { locals } = this.facts.program;
    for (const local of body.locals) {
      const { captures, origin } = local;
      if (captures) this.#flow(local, () => this.ofLocal(captures));
      else if (origin === "input" || origin === "pattern" || (origin === "parameter" && body.kind !== "handler")) {
        this.#flow(local, () => "any");
      }
    }
    this.#flow(body, () => this.of(body.block));
    walk(body.block, (node) => {
      if (node.kind === "let") this.#flow(locals.get(node.name), () => this.of(node.value));
      if (node.kind === "assign") this.#flow(this.facts.localOf(node.target), () => this.#assigned(node));
      if (node.kind === "for")
        this.#flow(locals.get(node.variable), () => (this.facts.rangeOf(node.source) ? "int" : "any"));
      if (node.kind === "return") this.#flow(body, () => (node.value ? this.of(node.value) : "any"));
      return node.kind !== "lambda";
    });
  }

  #assigned({ target, path, operator, value }: syntax.Assign): StaticType {
    if (path.length > 0) return "any";
    return operator ? arithmeticType(operator, this.of(target), this.of(value)) : this.of(value);
  }

  #infer(node: Typed): StaticType {
    const access = node.kind === "block" ? undefined : this.facts.program.slotAccesses.get(node);
    if (access) return access.operation === "size" ? "int" : access.operation === "has" ? "bool" : "any";
    switch (node.kind) {
      case "int":
      case "float":
      case "bool":
      case "string":
        return node.kind;
      case "template":
        return "string";
      case "name": {
        const local = this.facts.localOf(node);
        return local ? this.ofLocal(local) : "any";
      }
      case "unary":
        return node.operator === "!" ? "bool" : arithmeticType("-", "int", this.of(node.operand));
      case "binary":
        return this.#ofBinary(node);
      case "call":
        return this.#ofCall(this.facts.siteOf(node));
      case "if":
        return join(this.of(node.consequent), node.otherwise ? this.of(node.otherwise) : "any");
      case "match":
        return node.arms.reduce(
          (type, arm) => join(type, this.of(arm.body)),
          mayGiveUnit(node) ? "any" : ("never" as StaticType),
        );
      case "block":
        return this.#ofLast(node.statements.at(-1));
      default:
        return "any";
    }
  }

  #ofLast(statement: syntax.Statement | undefined): StaticType {
    if (statement?.kind === "expression") return this.of(statement.expression);
    return statement?.kind === "return" || statement?.kind === "break" || statement?.kind === "continue"
      ? "never"
      : "any";
  }

  #ofBinary({ operator, left, right }: syntax.Binary): StaticType {
    if (operator === "&&" || operator === "||") return "bool";
    const [a, b] = [this.of(left), this.of(right)];
    if (operator === "??") return a;
    if (isArithmetic(operator)) return arithmeticType(operator, a, b);
    // A vector compared with a number gives a mask.
    const mayBeMask = (x: StaticType, y: StaticType): boolean => x === "any" && (y === "any" || isNumeric(y));
    return left.kind !== "unit" && right.kind !== "unit" && (mayBeMask(a, b) || mayBeMask(b, a)) ? "any" : "bool";
  }

  #ofCall(site: CallSite | undefined): StaticType {
    if (site?.target.kind === "handler") {
      const { handler } = site.target;
      const runsBody = acceptsArguments(handler, site.arguments.length) && !this.facts.test?.standIn(handler);
      return runsBody ? this.#read(handler.body) : "any";
    }
    const name = this.facts.builtinOf(site);
    if (name === undefined || site?.target.kind !== "builtin") return "any";
    if (name === "fail") return "never";
    if (!["abs", "min", "max", "clamp"].includes(name)) return declaredType(site.target.builtin.returns);
    // These give an Int for Ints and a Float if any argument is one, like `+`.
    return site.arguments.reduce<StaticType>((type, argument) => arithmeticType("-", type, this.of(argument)), "int");
  }
}

export function isArithmetic(operator: syntax.BinaryOperator): operator is syntax.ArithmeticOperator {
  return operator === "+" || operator === "-" || operator === "*" || operator === "/" || operator === "%";
}

export function matchesOnlyVariants({ arms }: syntax.Match): boolean {
  return arms.length > 0 && arms.every(({ patterns }) => patterns.every(({ kind }) => kind === "variant"));
}

function mayGiveUnit(node: syntax.Match): boolean {
  const catchesAll = ({ guard, patterns }: syntax.Arm): boolean =>
    !guard && patterns.some(({ kind }) => kind === "wildcard" || kind === "binding");
  return !matchesOnlyVariants(node) && !node.arms.some(catchesAll);
}
