/** Verifies small programs given as text. */
import { check, memoryFiles } from "@soma/lang";
import { expect } from "vitest";
import { type Property, type Report, type VerifyOptions, verify } from "../src";

/** `SOMA_LONG_TESTS=1` runs twenty times as many random cases. */
export const runs = (quick: number) => (process.env.SOMA_LONG_TESTS ? quick * 20 : quick);

export function cell(name: string, ...lines: string[]) {
  return [`cell ${name} {`, "    state flow {", ...lines.map((line) => `        ${line}`), "    }", "}", ""].join("\n");
}

export const machine = (...lines: string[]) => cell("App", ...lines);

export function programOf(source: string, manifest = "", path = "app.cell") {
  const { program, diagnostics } = check(path, memoryFiles({ [path]: source, "soma.toml": manifest }));
  const errors = diagnostics.filter(({ severity }) => severity === "error").map(({ message }) => message);
  expect(errors, source).toEqual([]);
  return program;
}

export function verifyText(source: string, manifest = "", options: VerifyOptions = {}) {
  return verify(programOf(source, manifest), options);
}

/** For tests of the graph alone, whose machines have no handlers to take their edges. */
export async function verifyMachines(...args: Parameters<typeof verifyText>): Promise<Report> {
  const report = await verifyText(...args);
  return { ...report, findings: report.findings.filter(({ property }) => property !== "refinement") };
}

export function findingOf({ findings }: Report, property: Property) {
  const matching = findings.filter((finding) => finding.property === property);
  expect(matching).toHaveLength(1);
  return matching[0] as (typeof findings)[number];
}

/** The verdicts of one property in source order, without a solver. `subject` narrows them to one handler. */
export async function verdictsOn(property: Property, source: string, subject?: string) {
  const { findings } = await verifyText(source, "", { solver: false });
  return findings
    .filter((finding) => finding.property === property && (subject === undefined || finding.subject === subject))
    .toSorted((a, b) => a.location.line - b.location.line || a.location.column - b.location.column)
    .map(({ verdict }) => verdict)
    .join(" ");
}
