/** Small programs for the tests of soundness, where beside one that must lose its proof stands one that keeps it. */
import { expect } from "vitest";
import { app, rulesOf } from "./support";

export const [A, B] = ["a: Map<String, Int>", "b: Map<String, Int>"];
export const rule = (text: string) => `prove { r: ${text} }`;
export const NATURAL = rule("forall k: (a.get(k) ?? 0) >= 0");
export const CONSERVED = rule("sum(a.values) == old(sum(a.values)) except [mint]");
const MINT = "on mint(k: String, n: Int) { _add(k, n) }\non _add(k: String, n: Int) { a.set(k, (a.get(k) ?? 0) + n) }";

/** One handler, under a rule that it breaks by storing a negative number. */
export const storing = (parameters: string, body: string) => app([A, B], NATURAL, `on f(${parameters}) {\n${body}\n}`);
export const conserving = (...sections: string[]) => app([A], CONSERVED, MINT, ...sections);
export const asAgent = (source: string) => source.replace("cell App", "cell agent App");

/** With nothing to replay on there is no search, which is slow and cannot give a proof. */
export async function expectNoProof(source: string, manifest = "") {
  expect((await rulesOf(source, manifest, { replay: undefined })).r.verdict).not.toBe("proven");
}
