/**
 * Strongly connected components, by Tarjan's algorithm with an explicit stack: a call chain may be
 * far longer than the host's. Each component comes after all those that it has an edge to.
 */

interface Visit<Node> {
  readonly node: Node;
  readonly order: number;
  /** The earliest node still open that this one is known to reach. */
  lowest: number;
  nextEdge: number;
  isOpen: boolean;
}

export function components<Node>(nodes: Iterable<Node>, edgesOf: (node: Node) => readonly Node[]): Node[][] {
  const found: Node[][] = [];
  const visits = new Map<Node, Visit<Node>>();
  const open: Visit<Node>[] = [];
  const path: Visit<Node>[] = [];
  const enter = (node: Node): void => {
    const visit = { node, order: visits.size, lowest: visits.size, nextEdge: 0, isOpen: true };
    visits.set(node, visit);
    open.push(visit);
    path.push(visit);
  };
  for (const root of nodes) {
    if (!visits.has(root)) enter(root);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const next = edgesOf(visit.node)[visit.nextEdge];
      const seen = next === undefined ? undefined : visits.get(next);
      if (next === undefined) {
        path.pop();
        if (visit.lowest === visit.order) found.push(close(open, visit));
      } else if (seen) {
        // A child's edge is looked at again once the child is done, which is when its `lowest` is final.
        if (seen.isOpen) visit.lowest = Math.min(visit.lowest, seen.lowest);
        visit.nextEdge++;
      } else {
        enter(next);
      }
    }
  }
  return found;
}

function close<Node>(open: Visit<Node>[], first: Visit<Node>): Node[] {
  const members = open.splice(open.lastIndexOf(first));
  for (const member of members) member.isOpen = false;
  return members.map(({ node }) => node);
}
