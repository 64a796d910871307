/** Properties of `soma.toml` that no longer bind a machine as they did. */
import type { Program } from "@soma/lang";
import { allStatesOf } from "@soma/lang/internal";
import { type Claim, claimsOf } from "../properties/claims";
import { Scope } from "../properties/scope";
import type { Change } from "./change";
import type { Pair, Side } from "./pair";

export function* propertyChanges({ before, after }: Pair): Iterable<Change> {
  const kept = after ? claimsOn(after) : [];
  const own = (claim: Claim): string[] => ownStates(claim, after);
  for (const claim of claimsOn(before)) {
    const had = ownStates(claim, before);
    const peers = kept.filter(({ subject }) => subject === claim.subject);
    const same = peers.find(({ kind }) => kind === claim.kind);
    const difference = isEach(claim) ? dropped(claim, had, peers, own) : added(claim, had, peers, own);
    if (difference.length === 0) continue;
    const how = same
      ? `${isEach(claim) ? "no longer lists" : "now also accepts"} ${difference.join(", ")}`
      : absence(claim, after);
    const place =
      (same ?? statedIn(after?.version.program, claim))?.names[0] ?? after?.version.program.manifest.verify.cells[0];
    const detail = `property ${keyOf(claim)} ${how}`;
    yield {
      kind: "property_weakened",
      subject: before.cell.name,
      detail,
      before: claim.names[0]?.span,
      after: place?.span,
    };
  }
}

function claimsOn({ cell: { machine }, version: { program } }: Side): Claim[] {
  const scope = new Scope(program, () => []);
  return claimsOf(program.manifest.verify).filter((claim) => machine && scope.applies(claim, machine));
}

/** A state that the machine lacks says nothing about it: one soma.toml may serve several machines. */
function ownStates({ states }: Claim, side: Side | undefined): string[] {
  const declared = side?.cell.machine && allStatesOf(side.cell.machine);
  return [...states].filter((state) => declared?.has(state));
}

/** Whether the claim is about each of its states, so that a longer list says more. Otherwise a shorter one does. */
function isEach({ kind }: Claim): boolean {
  return kind === "never" || kind === "after_never" || kind === "requires_all";
}

type Own = (claim: Claim) => string[];

function dropped(claim: Claim, had: readonly string[], peers: readonly Claim[], own: Own): string[] {
  const isSoleRequirement = (peer: Claim): boolean =>
    claim.kind === "requires_all" && peer.kind === "requires" && own(peer).length === 1;
  const listed = new Set(
    peers.filter((peer) => peer.kind === claim.kind || isSoleRequirement(peer)).flatMap(({ states }) => [...states]),
  );
  return (claim.kind === "requires_all" ? [...claim.states] : had).filter((state) => !listed.has(state));
}

function added(claim: Claim, had: readonly string[], peers: readonly Claim[], own: Own): string[] {
  const isRequiredAnyway = (peer: Claim): boolean =>
    claim.kind === "requires" && peer.kind === "requires_all" && own(peer).some((state) => claim.states.has(state));
  if (peers.some(isRequiredAnyway)) return [];
  const same = peers.find(({ kind }) => kind === claim.kind);
  return same ? own(same).filter((state) => !had.includes(state)) : [...claim.states];
}

function statedIn(program: Program | undefined, { kind, subject }: Claim): Claim | undefined {
  return program && claimsOf(program.manifest.verify).find((each) => each.kind === kind && each.subject === subject);
}

function absence(claim: Claim, after: Side | undefined): string {
  const list = `= [${[...claim.states].join(", ")}]`;
  return statedIn(after?.version.program, claim) ? `${list} no longer applies to it` : `${list} removed`;
}

function keyOf({ kind, subject }: Claim): string {
  if (subject === undefined) return kind;
  return kind.startsWith("after_") ? `after.${subject}.${kind.slice("after_".length)}` : `before.${subject}.${kind}`;
}
