/** What is around an offset in the tree, which the parser gives for unfinished text too. */
import { type Cell, type CodeNode, childrenOf, type Program, type SourceFile, type Span } from "@soma/lang";
import { namesBoundBy } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";

export interface Surroundings {
  readonly cell: Cell | undefined;
  readonly section: syntax.Section | undefined;
  /** The code that holds the offset, from the outside in. */
  readonly path: readonly CodeNode[];
  readonly variables: readonly syntax.Identifier[];
}

export function surroundingsOf(offset: number, file: SourceFile, program: Program): Surroundings {
  const holds = ({ span }: syntax.Node): boolean =>
    span.file === file && span.start <= offset && offset <= reachOf(span);
  const cell = [...program.cells.values()].findLast(({ syntax }) => holds(syntax) && !endsAt(syntax.span, offset));
  const section = cell?.syntax.sections.findLast((each) => holds(each) && !endsAt(each.span, offset));
  const body = program.bodies.find((each) => each.cell === cell && !each.parent && holds(each.block));
  const path: CodeNode[] = [];
  let node: CodeNode | undefined = section && body?.block;
  for (; node; node = childrenOf(node).findLast((child) => child && holds(child))) path.push(node);
  const assigned = body?.locals.filter(({ origin }) => origin === "parameter" || origin === "assignment") ?? [];
  const earlierRules = section?.kind === "rules" ? (cell?.testRules ?? []) : [];
  const variables = [
    ...earlierRules.flatMap(({ syntax }) => (syntax.kind === "let" && syntax.span.end < offset ? syntax.name : [])),
    ...assigned.map(({ declaration }) => declaration).filter(({ span }) => span.end < offset),
    ...path.flatMap((each) => declaredIn(each, offset)),
  ];
  return { cell, section, path, variables };
}

/** What has not been closed yet goes on over the white space after it. */
function reachOf({ file, end }: Span): number {
  if (/[)\]}"]/.test(file.text.charAt(end - 1))) return end;
  return end + (/^[ \t]*/.exec(file.text.slice(end, end + 200))?.[0].length ?? 0);
}

function endsAt({ file, end }: Span, offset: number): boolean {
  return end === offset && file.text[end - 1] === "}";
}

/** The variables that a node makes visible at an offset inside it. */
function declaredIn(node: CodeNode, offset: number): readonly syntax.Identifier[] {
  if (node.kind === "block") {
    return node.statements.flatMap((each) => (each.kind === "let" && reachOf(each.span) < offset ? each.name : []));
  }
  if (node.kind === "for") return node.body.span.start < offset ? [node.variable] : [];
  if (node.kind === "lambda") return node.parameter.span.end < offset ? [node.parameter] : [];
  if (node.kind !== "match") return [];
  const arm = node.arms.findLast(({ span }) => span.start < offset && offset <= reachOf(span));
  return arm?.patterns.flatMap(namesBoundBy) ?? [];
}
