/** The properties that `soma.toml` states, one for each key. */
import type { ManifestName, VerifySettings } from "@soma/lang";
import { listed } from "../listed";

export type Claim = WholeMachineClaim | StateClaim;

interface WholeMachineClaim {
  readonly kind: "eventually" | "never" | "always";
  readonly subject: undefined;
  readonly states: ReadonlySet<string>;
  /** Every name in it, as written. */
  readonly names: readonly ManifestName[];
}

interface StateClaim extends Omit<WholeMachineClaim, "kind" | "subject"> {
  readonly kind: "after_never" | "after_eventually" | "requires" | "requires_all";
  readonly subject: string;
}

export function claimsOf({ eventually, never, always, after, before }: VerifySettings): Claim[] {
  const claims: Claim[] = [
    aboutMachine("eventually", eventually),
    aboutMachine("never", never),
    aboutMachine("always", always),
    ...after.flatMap((table) => [
      aboutState("after_never", table.state, table.never),
      aboutState("after_eventually", table.state, table.eventually),
    ]),
    ...before.flatMap((table) => [
      aboutState("requires", table.state, table.requires),
      aboutState("requires_all", table.state, table.requiresAll),
    ]),
  ];
  return claims.filter(({ states }) => states.size > 0);
}

export function rulesOut({ kind, states }: Claim, state: string): boolean {
  return kind === "never" ? states.has(state) : kind === "always" && !states.has(state);
}

/** The claim as a sentence that is true if it holds. */
export function describeClaim(claim: Claim): string {
  const anyOf = listed([...claim.states], "or");
  switch (claim.kind) {
    case "eventually":
      return `every path reaches ${anyOf}`;
    case "never":
      return `no path reaches ${anyOf}`;
    case "always":
      return `the machine is only ever in ${anyOf}`;
    case "after_never":
      return `no path leads from \`${claim.subject}\` to ${anyOf}`;
    case "after_eventually":
      return `every path from \`${claim.subject}\` reaches ${anyOf}`;
    case "requires":
      return `every path to \`${claim.subject}\` passes through ${anyOf}`;
    case "requires_all":
      return `every path to \`${claim.subject}\` passes through ${listed([...claim.states], "and")}`;
  }
}

function aboutMachine(kind: WholeMachineClaim["kind"], names: readonly ManifestName[]): Claim {
  return { kind, subject: undefined, states: new Set(names.map(({ text }) => text)), names };
}

function aboutState(kind: StateClaim["kind"], subject: ManifestName, names: readonly ManifestName[]): Claim {
  return { kind, subject: subject.text, states: new Set(names.map(({ text }) => text)), names: [subject, ...names] };
}
