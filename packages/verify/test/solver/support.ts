/** Verifies with the real Z3, one worker for each test file, and replays on the real runtime. */
import { replay, runTests } from "@soma/runtime";
import { afterAll, expect } from "vitest";
import type { CallsCounterexample, Finding, VerifyOptions } from "../../src";
import { z3 } from "../../src/z3";
import { programOf, verifyText } from "../support";

export const solver = z3();
afterAll(() => solver.close());

export function solve(source: string, manifest = "", options: VerifyOptions = {}) {
  return verifyText(source, manifest, { solver, replay, ...options });
}

/** The finding about each rule, by name. */
export async function rulesOf(source: string, manifest = "", options: VerifyOptions = {}) {
  const { findings } = await solve(source, manifest, options);
  return Object.fromEntries(findings.filter(({ property }) => property === "rule").map((each) => [each.subject, each]));
}

/** Slots are written as `name: Type`, and are all persistent. */
export function app(slots: string[], ...sections: string[]) {
  const memory = slots.map((line) => (/^invariant|\]$/.test(line) ? line : `${line} [persistent]`));
  return `cell App {\nmemory {\n${memory.join("\n")}\n}\n${sections.join("\n")}\n}\n`;
}

export function callsOf({ counterexample }: Finding) {
  return counterexample as CallsCounterexample;
}

export async function expectProven(source: string, manifest = "") {
  const rules = Object.values(await rulesOf(source, manifest));
  expect(rules.length).toBeGreaterThan(0);
  expect(rules.filter(({ verdict }) => verdict !== "proven")).toEqual([]);
}

/** Also pastes the test that it is given, if any: that must fail for this rule alone. */
export async function expectFailed(source: string, rule = "r") {
  const finding = (await rulesOf(source))[rule];
  expect(finding.verdict, finding.message).toBe("failed");
  const counterexample = callsOf(finding);
  if (counterexample.test) expect(await failuresOfTest(source, counterexample)).toHaveLength(1);
  return counterexample;
}

export async function expectUnproven(source: string, reason: RegExp, rule = "r", manifest = "") {
  const finding = (await rulesOf(source, manifest))[rule];
  expect(finding).toMatchObject({ verdict: "unproven", message: expect.stringMatching(reason) });
}

export async function failuresOfTest(source: string, { test }: CallsCounterexample) {
  const results = await runTests(programOf(`${source}\n${test}`));
  return results.filter(({ passed }) => !passed);
}
