/** JSON read with its positions, to take a value out exactly as it was written. */
import { parse, type ValueNode } from "@humanwhocodes/momoa";

export type SourceNode = ValueNode;

export function parseSource(text: string): SourceNode {
  return parse(text).body;
}

/** Of members with the same key the last counts, as in `JSON.parse`. */
export function memberOf(node: SourceNode | undefined, key: string): SourceNode | undefined {
  if (node?.type !== "Object") return undefined;
  return node.members.findLast(({ name }) => name.type === "String" && name.value === key)?.value;
}

export function elementsOf(node: SourceNode | undefined): SourceNode[] | undefined {
  return node?.type === "Array" ? node.elements.map(({ value }) => value) : undefined;
}

export function sourceOf({ loc }: SourceNode, text: string): string {
  return text.slice(loc.start.offset, loc.end.offset);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
