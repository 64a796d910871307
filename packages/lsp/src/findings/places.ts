/** A finding says where it starts. An editor underlines a range, so this finds the code that starts there. */
import type { Program, Span } from "@soma/lang";
import { isSlotWrite } from "@soma/lang/internal";
import type { Finding } from "@soma/verify";
import type { Analysis } from "../workspace/analysis";
import { offsetOf } from "../workspace/positions";

export interface Placed {
  readonly finding: Finding;
  readonly span: Span;
}

/** A finding about another program's file is left to that program. */
export function placeFindings(findings: readonly Finding[], { program, sources }: Analysis): Placed[] {
  const files = new Map([...sources.values()].map((file) => [file.path, file]));
  const subjects = new Map(subjectsIn(program).map((span) => [`${span.file.path}:${span.start}`, span]));
  return findings.flatMap((finding) => {
    const file = files.get(finding.location.file);
    if (!file) return [];
    const start = offsetOf(finding.location, file);
    const word = /^("[^"\n]*"|\w+|\S?)/.exec(file.text.slice(start, start + 200))?.[0] ?? "";
    return { finding, span: subjects.get(`${file.path}:${start}`) ?? { file, start, end: start + word.length } };
  });
}

/** What findings are about, where that is more than a word. */
function subjectsIn({ machines, calls, slotAccesses }: Program): Span[] {
  return [
    ...machines.flatMap(({ edges }) => edges.map(({ syntax }) => ({ ...syntax.span, end: syntax.to.span.end }))),
    ...[...calls.values()].filter(({ transition }) => transition).map(({ node }) => node.span),
    ...[...slotAccesses.values()].filter(isSlotWrite).map(({ node }) => node.span),
  ];
}
