/** Events that no listener would receive. */
import type { Reporter } from "../diagnostics/reporter";
import type { EmitSite } from "../model/body";
import { acceptsArguments, qualifiedName, type ResolvedProgram } from "../model/program";
import { handlerMismatch, reportMismatch } from "./argument-counts";
import { codeWithin } from "./check";

export function checkEmits(program: ResolvedProgram, reporter: Reporter): void {
  for (const body of program.bodies) {
    if (body.emits.length === 0) continue;
    const caught = codeWithin(body, (node) => (node.kind === "try" ? node.body : undefined));
    for (const site of body.emits) {
      checkListenerExists(site, program, reporter);
      checkListenersAccept(site, caught.has(site.node), reporter);
    }
  }
}

function checkListenerExists({ node, listeners }: EmitSite, program: ResolvedProgram, reporter: Reporter): void {
  // With peers, the listener may be in another program.
  if (listeners.length > 0 || program.manifest.peers.size > 0) return;
  const { text, span } = node.event;
  const misspelt = { word: text, candidates: program.handlersByName.keys() };
  reporter.report("emit-without-listener", span, { name: text }, { misspelt });
}

/** Every listener is called, so one that refuses the arguments fails the emitter. */
function checkListenersAccept({ node, listeners }: EmitSite, caught: boolean, reporter: Reporter): void {
  const count = node.arguments.length;
  const refusing = listeners.find((listener) => !acceptsArguments(listener, count));
  const mismatch = refusing && handlerMismatch(refusing, count);
  if (!mismatch) return;
  if (listeners.some((listener) => acceptsArguments(listener, count))) {
    const values = { listener: qualifiedName(refusing), expected: mismatch.expected };
    const related = [{ message: "it is declared here", span: refusing.syntax.name.span }];
    reporter.report("emit-listener-refuses", node.event.span, values, { related });
  } else {
    reportMismatch(mismatch, { name: node.event, count, caught }, reporter);
  }
}
