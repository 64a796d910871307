/** `soma test-provider`: the storage provider contract, a line for each case. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { printable } from "@soma/lang/internal";
import { SomaError } from "@soma/runtime";
import { type CaseResult, fileProvider, httpProvider, type Provider, runContract } from "@soma/runtime/providers";
import { Exit, type ExitCode } from "../exit";
import { outputColours, print, printJson, Refusal } from "../output";

interface ProviderFlags {
  json?: boolean;
}

export async function testProvider(target: string, flags: ProviderFlags): Promise<ExitCode> {
  if (target !== "file") {
    const provider = serviceAt(target);
    return report(() => provider, flags);
  }
  const folder = mkdtempSync(join(tmpdir(), "soma-provider-"));
  return report(() => fileProvider(folder), flags).finally(() => rmSync(folder, { recursive: true }));
}

function serviceAt(url: string): Provider {
  try {
    return httpProvider(url);
  } catch (error) {
    if (error instanceof SomaError) throw new Refusal(`${error.message}. Give such a URL, or \`file\``, Exit.refused);
    throw error;
  }
}

async function report(open: () => Provider, { json }: ProviderFlags): Promise<ExitCode> {
  const { green, red } = outputColours();
  const cases: CaseResult[] = [];
  for await (const result of runContract(open)) {
    cases.push(result);
    const { name, message } = result;
    if (!json) print(message === undefined ? `${green("✓")} ${name}` : `${red("✗")} ${name}: ${printable(message)}`);
  }
  const passed = cases.filter((each) => each.passed).length;
  const failed = cases.length - passed;
  if (json) printJson({ ok: failed === 0, passed, failed, cases });
  else if (failed === 0) print(`${green("PROVIDER OK")} — ${passed} passed`);
  else print(`${red("PROVIDER FAILED")} — ${failed} failed, ${passed} passed`);
  return failed === 0 ? Exit.passed : Exit.failed;
}
