/** What the rules demand of a commit, and whom their `except` lets off. */
import type { CallSite, Handler, Rule, Span } from "@soma/lang";
import { calledHandler, isRouter } from "@soma/lang/internal";
import { and, not, or } from "../smt/logic";
import type { Claim } from "./journal";
import type { Run } from "./run";
import type { State } from "./state";

/** What one of several entry points did in a commit that they make together. */
export interface Share extends Pick<State, "before" | "store"> {
  readonly handler: Handler;
}

/** A commit is exempt if its entry point is listed, or if the router's own body called a listed handler. */
export function commit(boundary: Span | undefined, run: Run): void {
  const { state, context } = run;
  for (const claim of run.setting.claims) {
    const { except } = claim.rule;
    if (context.entry && except.has(context.entry)) continue;
    const isExempt = or(...[...except].map((handler) => state.called.get(handler) ?? false));
    demand(claim, { ...state, when: and(state.when, not(isExempt)) }, boundary, run);
  }
}

/** Only the share of a listed handler is exempt, or it would let off whatever runs beside it. */
export function commitShares(shares: readonly Share[], run: Run): void {
  for (const claim of run.setting.claims) {
    for (const { before, store } of boundBy(claim.rule, shares)) {
      demand(claim, { ...run.state, before, store }, undefined, run);
    }
  }
}

/** Step rules do not compose, so shares that follow each other are judged as one. */
function boundBy({ except }: Rule, shares: readonly Share[]): Share[] {
  const bound: Share[] = [];
  let isOpen = false;
  for (const share of shares) {
    const isBound = !except.has(share.handler);
    if (isBound) bound.push({ ...share, before: ((isOpen && bound.pop()) || share).before });
    isOpen = isBound;
  }
  return bound;
}

export function noteRoute(site: CallSite, run: Run): void {
  const { entry, stack } = run.context;
  const callee = calledHandler(site);
  if (!callee || site.body !== entry?.body || stack.length > 1 || !isRouter(entry)) return;
  run.update({ called: new Map(run.state.called).set(callee, true) });
}

export function demand(claim: Claim, state: State, boundary: Span | undefined, { journal }: Run): void {
  if (state.when !== false) journal.ruleGoals.push({ claim, state, boundary, origins: journal.origins.length });
}
