/** A search of some code that stops at the first find. */
import { type CodeNode, walk } from "@soma/lang";

type NodeTest = (node: CodeNode) => boolean;

export function contains(root: CodeNode, isWanted: NodeTest, mayEnter: NodeTest = () => true): boolean {
  let found = false;
  walk(root, (node) => {
    found ||= isWanted(node);
    return !found && mayEnter(node);
  });
  return found;
}

/** What a lambda holds does not run where it is written. */
export function containsOutsideLambdas(root: CodeNode, isWanted: NodeTest): boolean {
  return contains(root, isWanted, ({ kind }) => kind !== "lambda");
}
