/** What a generated program's run says about each of its lines, and whether that contradicts a verdict. */
import { SomaError } from "@soma/runtime";
import type { Finding } from "../src";

export interface Event {
  readonly line: number;
  readonly outcome: string;
}

/** Each change that passed or was refused, caught refusals included, and each loop that ran on and on. */
export class Events {
  readonly all: Event[] = [];
  #line = 0;

  /** Takes what the program prints. */
  write = (text: string) => {
    const [word, ...rest] = text.trim().split(" ");
    if (word !== "caught") this.#line = Number(rest[0]);
    if (word !== "at")
      this.all.push({ line: this.#line, outcome: word === "caught" ? rest.join(" ") : (word as string) });
  };

  /** Takes what a call rejects with. */
  fail = (error: unknown) => {
    if (!(error instanceof SomaError) || error.kind === "internal") throw error;
    this.all.push({ line: this.#line, outcome: `${error.kind} ${error.message}` });
  };
}

const quotedIn = ({ message }: Finding) => [...message.matchAll(/`([^`]*)`/g)].map((match) => match[1] as string);

export function contradicts({ outcome }: Event, here: readonly Finding[]) {
  const about = (property: string, isMeant: (finding: Finding) => boolean) =>
    here.filter((finding) => finding.property === property && isMeant(finding));
  const allProven = (findings: Finding[]) => findings.every(({ verdict }) => verdict === "proven");
  if (outcome === "endless") return about("termination", () => true).length === 0;
  if (outcome === "passed") return here.some(({ message }) => /always violates|no run gets there/.test(message));
  if (outcome.includes("[immutable]"))
    return here.some((one) => one.property === "invariant" && one.verdict === "proven");
  if (outcome.startsWith("invariant ")) {
    const [, source = ""] = /(?:': |evaluated: )(.*?)(?: — | \([a-z].*\)$)/.exec(outcome) ?? [];
    const conjuncts = source.split(" && ");
    return allProven(about("invariant", (finding) => quotedIn(finding).some((code) => conjuncts.includes(code))));
  }
  const guard = /^guard_failed .*`(.*)`/.exec(outcome)?.[1];
  // Where the guard is unproven at another place, this one has no finding.
  const judged = about("guard", (finding) => quotedIn(finding)[0] === guard);
  return (
    judged.length > 0 &&
    allProven(judged) &&
    outcome.includes(quotedIn(judged[0] as Finding)[1]?.split(" -> ")[1] ?? "")
  );
}
