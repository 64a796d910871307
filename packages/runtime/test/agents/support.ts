/** Programs that think, through the real client, with a provider on loopback. */
import { check, memoryFiles } from "@soma/lang";
import { openModels } from "@soma/llm";
import { onTestFinished } from "vitest";
import { type Format, type Step, startProvider } from "../../../llm/test/provider";
import type { RuntimeOptions } from "../../src";
import { hostProgram } from "../../src/hosting";
import { outcomeOf, programOf } from "../support";

interface Options extends RuntimeOptions {
  format?: Format;
  otherwise?: Step;
}

export async function thinking(source: string, steps: Step[] = [], { format, otherwise, ...options }: Options = {}) {
  programOf(source);
  const provider = await startProvider(steps, otherwise);
  const files = { "app.cell": source, "soma.toml": `[agent]\n${provider.toml(format)}\nretries = 0` };
  const { program } = check("app.cell", memoryFiles(files));
  const logged: string[] = [];
  const host = { log: (line: string) => logged.push(line), ...options.host };
  const app = await hostProgram(program, { models: openModels({ env: {} }), ...options, host });
  onTestFinished(() => app.close());
  return { app, provider, logged, call: (name: string, ...args: unknown[]) => outcomeOf(app.call(name, ...args)) };
}

export function tool(name: string, args: object | string = {}) {
  return { calls: [{ name, arguments: args }] };
}

/** A reply that is held back until `give` is called. */
export function held(reply = "late") {
  let give = () => {};
  const answer = new Promise<string>((resolve) => {
    give = () => resolve(reply);
  });
  return { step: () => answer, give };
}
