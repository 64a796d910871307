/** Changes of what callers and models are offered: signatures, tools, their capabilities and cost bounds. */
import { type Cell, type Handler, qualifiedName, textOf, typeText } from "@soma/lang";
import { sectionsOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { isPublic } from "../code/entry-points";
import type { Change } from "./change";
import type { Pair } from "./pair";

export function* surfaceChanges({ before, after }: Pair): Iterable<Change> {
  for (const was of [...before.cell.handlers.values()].filter(isPublic)) {
    const is = after?.cell.handlers.get(was.name);
    if (is && signatureOf(is) === signatureOf(was)) continue;
    const detail = is ? `signature changed from ${signatureOf(was)} to ${signatureOf(is)}` : "public handler removed";
    const place = { before: was.syntax.name.span, after: (is ?? after?.cell)?.syntax.name.span };
    yield { kind: "signature_changed", subject: qualifiedName(was), detail, ...place };
  }
  if (!after) return;
  yield* toolChanges(before.cell, after.cell);
  yield* costChanges(before.cell, after.cell);
}

/** Clients bind arguments by name, so the names are part of it. */
function signatureOf({ syntax, returns }: Handler): string {
  const parameters = syntax.parameters.map(({ name, type }) => `${name.text}: ${typeText(type)}`);
  return `(${parameters.join(", ")})${returns ? ` -> ${typeText(returns)}` : ""}`;
}

function* toolChanges(before: Cell, after: Cell): Iterable<Change> {
  const earlier = toolsOf(before);
  for (const [name, is] of toolsOf(after)) {
    const was = earlier.get(name);
    const place = { subject: `${after.name}.${name}`, before: was?.span, after: is.span };
    if (!was) yield { kind: "handler_exposed", ...place, detail: "now a tool that a model may call" };
    const [allowed, allows] = [capabilitiesOf(was), capabilitiesOf(is)];
    const added = allows.filter((capability) => !allowed.some((old) => covers(old, capability)));
    if (allowed.length === 0 || (allows.length > 0 && added.length === 0)) continue;
    const detail =
      allows.length === 0 ? "tool no longer confined by any capability" : `tool may now reach ${added.join(", ")}`;
    yield { kind: "capability_widened", ...place, detail };
  }
}

function toolsOf({ face }: Cell): Map<string, syntax.Signature> {
  return new Map(face.flatMap((member) => (member.kind === "tool" ? [[member.name.text, member]] : [])));
}

function capabilitiesOf(tool: syntax.Signature | undefined): string[] {
  const values = tool?.settings.flatMap(({ values }) => values) ?? [];
  return values.map((value) => (value.kind === "string" ? value.value : textOf(value.span)));
}

/** Evidently so only where the host is the same, and the path goes on from an open end. */
function covers(old: string, capability: string): boolean {
  if (old === capability || old === "net:*") return true;
  const open = old.startsWith("net:") ? old : /^\w+:\/\/[^/]*\/[^*]*(?=\*$)/.exec(old)?.[0];
  const hasPath = /^(net:)?(\w+:\/\/)?[^/]+\/(?!\/)/.test(old);
  return open !== undefined && capability.startsWith(hasPath ? open : `${open}/`);
}

function* costChanges(before: Cell, after: Cell): Iterable<Change> {
  const bounds = boundsOf(after);
  for (const [axis, was] of boundsOf(before)) {
    const is = bounds.get(axis);
    if (is && is.value <= was.value) continue;
    const detail = is ? `raised from ${textOf(was.span)} to ${textOf(is.span)}` : `of ${textOf(was.span)} removed`;
    const place = { before: was.span, after: (is ?? after.syntax.name).span };
    yield { kind: "cost_raised", subject: after.name, detail: `${axis} bound ${detail}`, ...place };
  }
}

/** Every bound that is stated must hold, so the lowest counts. */
function boundsOf(cell: Cell): Map<string, syntax.IntLiteral | syntax.FloatLiteral> {
  const bounds = new Map<string, syntax.IntLiteral | syntax.FloatLiteral>();
  for (const {
    name,
    values: [bound],
  } of sectionsOf(cell.syntax, "cost").flatMap(({ settings }) => settings)) {
    if (bound?.kind !== "int" && bound?.kind !== "float") continue;
    if (bound.value <= (bounds.get(name.text)?.value ?? Infinity)) bounds.set(name.text, bound);
  }
  return bounds;
}
