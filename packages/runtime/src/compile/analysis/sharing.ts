/**
 * Which uses of a variable let someone else keep its List or Map. After such a use the variable must
 * copy before it next writes; after any other it may go on writing in place.
 *
 * A use as an argument is as bad as the callee's uses of that parameter, and a capture by a lambda that
 * ends with the call it is written in is as bad as the lambda's uses. Those flow through a worklist.
 */
import { type Body, type CallSite, type CodeNode, childrenOf, type Local, walk } from "@soma/lang";
import { acceptsArguments, lambdaArgumentOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import type { Facts } from "./facts";
import { reshapingOf, updateOf } from "./updates";

/** What may outlive a use: nothing of the value, some of its elements, or the value itself. */
export const NOTHING = 0;
export const ELEMENTS = 1;
export const WHOLE = 2;
export type Kept = typeof NOTHING | typeof ELEMENTS | typeof WHOLE;

/** Known outright, or whatever is kept of a callee's variable. */
type Demand = Kept | Local;

/** What builtins keep of their first argument. Any other builtin, and any other argument, may be kept whole. */
const FIRST_ARGUMENT: ReadonlyMap<string | undefined, Kept> = new Map([
  ...named(NOTHING, "len contains index_of sum product avg min max keys type_of is_type to_string to_json print"),
  ...named(ELEMENTS, "slice top bottom values entries join reverse map filter find any all count reduce"),
]);

export class Sharing {
  /** Variables that are written into, and among them those written more than one level down. */
  readonly edited = new Set<Local>();
  readonly editedDeeply = new Set<Local>();
  /** Variables that a handler or a lambda gets to see without a copy. */
  readonly lent = new Set<Local>();
  /** For each name or path that is read, and each input of a lambda. */
  readonly #demands = new Map<syntax.Expression | Local, Demand>();
  readonly #kept = new Map<Local, Kept>();
  readonly #dependants = new Map<Local, { readonly local: Local; readonly atMost: Kept }[]>();

  constructor(
    bodies: readonly Body[],
    private readonly facts: Facts,
  ) {
    for (const body of bodies) this.#visit(body.block, WHOLE);
    const pending = [...this.#kept.keys()];
    for (let source = pending.pop(); source; source = pending.pop()) {
      for (const { local, atMost } of this.#dependants.get(source) ?? []) {
        if (this.#keep(local, Math.min(this.#kept.get(source) ?? NOTHING, atMost) as Kept)) pending.push(local);
      }
    }
  }

  keptOf(use: syntax.Expression | Local): Kept {
    const demand = this.#demands.get(use) ?? NOTHING;
    return typeof demand === "number" ? demand : (this.#kept.get(demand) ?? NOTHING);
  }

  /** The variable at the start of `x[i].f`. */
  rootOf(node: syntax.Expression): Local | undefined {
    const step = this.facts.stepOf(node);
    return step ? this.rootOf(step.holder) : this.facts.localOf(node);
  }

  #visit(node: CodeNode, demand: Demand): void {
    if (node.kind === "assign") this.#visitAssignment(node);
    else if (node.kind === "for") this.#visitLoop(node);
    else if (node.kind === "lambda") this.#capture(node, false);
    else if (node.kind === "name") this.#use(node, this.facts.localOf(node), demand, WHOLE);
    else if (node.kind === "call" || node.kind === "field" || node.kind === "index") this.#visitAccess(node, demand);
    else this.#visitOperands(childrenOf(node), () => demandOnOperands(node, demand));
  }

  /** An operand that is evaluated before an assignment must survive it. */
  #visitOperands(nodes: readonly (CodeNode | undefined)[], demandAt: (index: number) => Demand): void {
    const lastAssigning = nodes.findLastIndex((node, index) => index > 0 && node && this.facts.assigns(node));
    for (const [index, node] of nodes.entries())
      if (node) this.#visit(node, index < lastAssigning ? WHOLE : demandAt(index));
  }

  #visitAccess(node: syntax.Call | syntax.Field | syntax.Index, demand: Demand): void {
    const site = this.facts.siteOf(node);
    const step = this.facts.stepOf(node);
    if (step) {
      const root = this.rootOf(node);
      this.#use(node, root, demand, ELEMENTS);
      // In `(x ?? [])[0]` no path says which variable the element is from, so the holder answers for it.
      const ofHolder = root || demand === NOTHING ? NOTHING : ELEMENTS;
      this.#visitOperands([step.holder, step.key], (index) => (index === 0 ? ofHolder : NOTHING));
    } else if (site) {
      this.#visitCall(site);
    } else {
      this.#visitOperands(childrenOf(node), () => (node.kind === "field" ? ELEMENTS : WHOLE));
    }
  }

  #visitCall(site: CallSite): void {
    const { target, arguments: args } = site;
    const builtin = this.facts.builtinOf(site);
    const lambda =
      builtin && !args.some((argument) => this.facts.assigns(argument)) ? lambdaArgumentOf(site) : undefined;
    // `map(k, lambda)` with a key that is no List stores the lambda, so it may outlive the call.
    const isShortLived = lambda?.kind === "lambda" && builtin !== "map";
    if (isShortLived) this.#capture(lambda, true);
    this.#visitOperands(
      isShortLived ? args.map((argument) => (argument === lambda ? undefined : argument)) : args,
      (index) => {
        if (target.kind === "value-method") return target.otherwise ? WHOLE : NOTHING;
        if (target.kind !== "handler") return (index === 0 ? FIRST_ARGUMENT.get(builtin) : undefined) ?? WHOLE;
        return acceptsArguments(target.handler, args.length) ? (target.handler.body.parameters[index] ?? WHOLE) : WHOLE;
      },
    );
  }

  #capture(lambda: syntax.Lambda, isShortLived: boolean): void {
    for (const input of this.facts.program.lambdas.get(lambda)?.inputs ?? []) {
      this.#use(input, input.captures, isShortLived ? input : WHOLE, WHOLE);
    }
  }

  #visitAssignment(node: syntax.Assign): void {
    const local = this.facts.localOf(node.target);
    const update = updateOf(node, this.facts);
    const updateArguments = update
      ? [update.current, ...update.links.flatMap((link) => link.arguments)]
      : reshapingOf(node, this.facts)?.site.arguments;
    const depth = node.path.length + (updateArguments ? 1 : 0);
    if (local && depth > 0) this.edited.add(local);
    if (local && depth > 1) this.editedDeeply.add(local);
    // If it is not a List, `x = list(x, …)` puts the old value inside the new one.
    if (local && (update?.name === "list" || node.operator)) this.#keep(local, node.path.length > 0 ? ELEMENTS : WHOLE);
    // `x += e` reads `x` first, and that value must survive an assignment in `e`.
    if (node.operator && depth === 0 && this.facts.assigns(node.value)) this.#use(node.target, local, WHOLE, WHOLE);
    const operands = [...node.path, ...(updateArguments ?? [node.value])];
    this.#visitOperands(operands, (index) => (index < depth ? NOTHING : WHOLE));
  }

  /** A loop walks a snapshot, which costs a copy only if its body writes to the variable. */
  #visitLoop({ source, body }: syntax.For): void {
    const root = this.rootOf(source);
    let isWritten = source.kind === "binary";
    walk(body, (node) => {
      isWritten ||= node.kind === "assign" && this.facts.localOf(node.target) === root;
      return !isWritten;
    });
    this.#visit(source, isWritten ? WHOLE : ELEMENTS);
    this.#visit(body, WHOLE);
  }

  #use(use: syntax.Expression | Local, local: Local | undefined, demand: Demand, atMost: Kept): void {
    if (!local) return;
    this.#demands.set(use, demand);
    if (typeof demand === "number") {
      this.#keep(local, Math.min(demand, atMost) as Kept);
      return;
    }
    this.lent.add(local);
    if (!this.#dependants.has(demand)) this.#dependants.set(demand, []);
    this.#dependants.get(demand)?.push({ local, atMost });
  }

  /** Says whether that is more than was known. */
  #keep(local: Local, kept: Kept): boolean {
    const isMore = kept > (this.#kept.get(local) ?? NOTHING);
    if (isMore) this.#kept.set(local, kept);
    return isMore;
  }
}

function demandOnOperands(node: CodeNode, demand: Demand): Demand {
  if (node.kind === "binary") return node.operator === "??" ? demand : node.operator === "+" ? WHOLE : NOTHING;
  return node.kind === "template" || node.kind === "unary" ? NOTHING : WHOLE;
}

function named(kept: Kept, builtins: string): [string, Kept][] {
  return builtins.split(" ").map((name) => [name, kept]);
}
