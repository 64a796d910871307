/** Which lambdas become values, and so may be called from anywhere. One that a builtin only calls does not. */
import { type Body, type CallSite, type Local, type Program, walk } from "@soma/lang";
import { lambdaArgumentOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";

const LISTINGS: ReadonlySet<string> = new Set(["keys", "values", "entries"]);
const GIVE_LISTS: ReadonlySet<string> = new Set([...LISTINGS, "filter", "list", "range", "sort_by", "split"]);

export function lambdasPassedAround(program: Program): Body[] {
  const lists = listParameters(program);
  // With anything but a List first, `map` builds a Map, which holds the lambda.
  const mayKeep = ({ node, arguments: [first] }: CallSite): boolean =>
    node.name.text === "map" && !isList(first, lists, program);
  const usedInPlace = new Set([...program.calls.values()].filter((site) => !mayKeep(site)).map(lambdaArgumentOf));
  return [...program.lambdas].filter(([node]) => !usedInPlace.has(node)).map(([, body]) => body);
}

/** Those that are declared a List, and never assigned. */
function listParameters({ handlersByName, bindings }: Program): Set<Local> {
  const lists = new Set<Local>();
  for (const { syntax, body } of [...handlersByName.values()].flat()) {
    if (body.lambdas.length === 0) continue;
    for (const [at, local] of body.parameters.entries())
      if (syntax.parameters[at]?.type.name === "List") lists.add(local);
    walk(body.block, (node) => {
      const assigned = node.kind === "assign" ? bindings.get(node.target) : undefined;
      if (assigned?.kind === "local") lists.delete(assigned.local);
    });
  }
  return lists;
}

function isList(node: syntax.Expression | undefined, lists: ReadonlySet<Local>, program: Program): boolean {
  if (!node) return false;
  const binding = node.kind === "name" ? program.bindings.get(node) : undefined;
  if (binding?.kind === "local") return lists.has(binding.local);
  const access = program.slotAccesses.get(node);
  if (access) return access.operation === "content" ? access.slot.shape === "list" : LISTINGS.has(access.operation);
  const target = node.kind === "call" ? program.calls.get(node)?.target : undefined;
  return target?.kind === "builtin" ? GIVE_LISTS.has(target.builtin.name) : node.kind === "list";
}
