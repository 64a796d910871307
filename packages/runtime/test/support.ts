/** Every test of the runtime runs a small program, given as text, through the public interface. */
import { check, memoryFiles, renderDiagnostic } from "@soma/lang";
import { type Host, openRuntime, type RuntimeOptions, runTests, SomaError } from "../src";

export function programOf(source: string) {
  const { program, diagnostics } = check("app.cell", memoryFiles({ "app.cell": source }));
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  if (!program.valid) throw new Error(errors.map((error) => renderDiagnostic(error)).join("\n\n"));
  return program;
}

export function open(source: string, options?: RuntimeOptions) {
  return openRuntime(programOf(source), options);
}

/** What a call gives, or `raises KIND: message`. */
export function outcomeOf<Result>(call: Promise<Result>) {
  return call.catch((error) => {
    if (error instanceof SomaError && error.kind !== "internal") return `raises ${error.kind}: ${error.message}`;
    throw error instanceof SomaError ? error.cause : error;
  });
}

export interface EvaluateOptions {
  /** More cells. */
  readonly declarations?: string;
  /** More sections of the cell that holds the handler. */
  readonly sections?: string;
  readonly native?: boolean;
  readonly host?: Partial<Host>;
}

/** The text of the value of a handler with this body, or `raises KIND: message`. */
export async function evaluate(body: string, { declarations = "", sections = "", native, host }: EvaluateOptions = {}) {
  const source = `cell App {
    on subject() ${native ? "[native]" : ""} {\n${body}\n}
    on shown() { return "{subject()}" }
    ${sections}
  }
  ${declarations}`;
  const app = await open(source, { host });
  return (await outcomeOf(app.call("App.shown"))) as string;
}

/** The rules of the program's test cells that fail, each with its reason. */
export async function failures(source: string) {
  const results = await runTests(programOf(source));
  if (results.length === 0) throw new Error("the program asserts nothing");
  return results.filter(({ passed }) => !passed).map(({ rule, message }) => `${rule} — ${message}`);
}
