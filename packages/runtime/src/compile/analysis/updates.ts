/** Recognises `x = push(x, …)` and its like, which can change `x` in place. */
import type { CallSite } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { IN_PLACE, type InPlace } from "../../builtins/in-place";
import type { UpdateName } from "../../engine/editor";
import type { Facts } from "./facts";

export interface Update {
  readonly name: UpdateName;
  /** The first argument, which reads the place being assigned. */
  readonly current: syntax.Expression;
  /** The calls, innermost first: `m |> with(a, 1) |> with(b, 2)` is one update. */
  readonly links: readonly Link[];
}

interface Link {
  readonly call: syntax.Expression;
  /** All but the first. */
  readonly arguments: readonly syntax.Expression[];
}

const UPDATES: ReadonlySet<string | undefined> = new Set<UpdateName>(["push", "list", "with", "without"]);

export function updateOf(node: syntax.Assign, facts: Facts): Update | undefined {
  const update = node.operator ? undefined : callOf(node.value, facts);
  if (!update || !facts.localOf(node.target)) return undefined;
  // `x = list(x, a)` appends only in exactly that form; anywhere else `list` nests.
  if (update.name === "list" && (node.path.length > 0 || update.current.kind !== "name")) return undefined;
  return readsPlace(withoutEmptyFallback(update.current, facts), node.target, node.path, facts) ? update : undefined;
}

/** An update of a whole variable that only some arguments allow in place. Otherwise it is an ordinary call. */
export interface Reshaping {
  readonly site: CallSite;
  readonly inPlace: InPlace;
}

export function reshapingOf({ operator, target, path, value }: syntax.Assign, facts: Facts): Reshaping | undefined {
  const site = facts.siteOf(value);
  const inPlace = IN_PLACE.get(facts.builtinOf(site));
  if (!site || !inPlace || operator || path.length > 0 || facts.assigns(value)) return undefined;
  return isSameValue(site.arguments[0] as syntax.Expression, target, facts) ? { site, inPlace } : undefined;
}

function callOf(call: syntax.Expression, facts: Facts): Update | undefined {
  const site = facts.siteOf(call);
  const name = facts.builtinOf(site) as UpdateName;
  const [current, ...args] = site?.arguments ?? [];
  if (!current || !UPDATES.has(name) || (name === "with" && args.length % 2 === 1)) return undefined;
  const inner = name === "list" ? undefined : callOf(current, facts);
  // `with` takes several pairs except on a List, which a String key rules out.
  const continuesChain = inner?.name === name && (name !== "with" || inner.links[0]?.arguments[0]?.kind === "string");
  const link = { call, arguments: args };
  return continuesChain ? { ...inner, links: [...inner.links, link] } : { name, current, links: [link] };
}

/** `groups[k] ?? []` */
function withoutEmptyFallback(node: syntax.Expression, facts: Facts): syntax.Expression {
  if (node.kind !== "binary" || node.operator !== "??") return node;
  const site = facts.siteOf(node.right);
  const isEmptyCall = ["list", "map"].includes(facts.builtinOf(site) ?? "") && site?.arguments.length === 0;
  return isEmptyCall || (node.right.kind === "list" && node.right.items.length === 0) ? node.left : node;
}

function readsPlace(
  node: syntax.Expression,
  root: syntax.Name,
  path: readonly syntax.Expression[],
  facts: Facts,
): boolean {
  const step = path.at(-1);
  if (!step) return isSameValue(node, root, facts);
  const read = facts.stepOf(node);
  const isSameStep = read?.key
    ? isSameValue(read.key, step, facts)
    : node.kind === "field" && step.kind === "string" && step.value === node.name.text;
  return read !== undefined && isSameStep && readsPlace(read.holder, root, path.slice(0, -1), facts);
}

/** Whether two expressions evidently have one value and no effect. */
function isSameValue(a: syntax.Expression, b: syntax.Expression, facts: Facts): boolean {
  if (a.kind === "name") return facts.localOf(a) !== undefined && facts.localOf(a) === facts.localOf(b);
  if (a.kind === "string" || a.kind === "int") return b.kind === a.kind && a.value === b.value;
  const [first, second] = [recipeOf(a, facts), recipeOf(b, facts)];
  if (!first || a.kind !== b.kind || first.length !== second?.length) return false;
  return first.every((part, index) => {
    const other = second[index];
    return typeof part === "object" && typeof other === "object" ? isSameValue(part, other, facts) : part === other;
  });
}

/** The words and operands that alone decide an expression's value; absent if more may play a part. */
function recipeOf(node: syntax.Expression, facts: Facts): readonly (string | syntax.Expression)[] | undefined {
  if (node.kind === "field") return [node.name.text, node.receiver];
  if (node.kind === "index") return [node.receiver, node.index];
  if (node.kind === "binary") return [node.operator, node.left, node.right];
  if (node.kind === "template") return node.parts;
  const site = facts.siteOf(node);
  const name = facts.builtinOf(site);
  const isPure = site?.target.kind === "builtin" && site.target.builtin.effects.length === 0;
  return name && isPure ? [name, ...site.arguments] : undefined;
}
