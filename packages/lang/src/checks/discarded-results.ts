/** Calls written as if they changed their argument or sent an answer, when all they do is return a value. */

import type { Reporter } from "../diagnostics/reporter";
import type { ResolvedProgram } from "../model/program";
import type * as syntax from "../syntax/tree";
import { localOf } from "./check";

/** Not every pure builtin: `from_json` or `parse_date` may be called just to see whether it raises. */
const COPYING_BUILTINS: ReadonlySet<string> = new Set([
  "concat",
  "distinct",
  "filter",
  "flatten",
  "lowercase",
  "merge",
  "push",
  "replace",
  "reverse",
  "slice",
  "sort",
  "sort_by",
  "trim",
  "uppercase",
  "with",
  "without",
]);

const RESPONSE_BUILTINS: ReadonlySet<string> = new Set(["html", "redirect", "refusal", "response"]);

export function checkDiscardedCall(call: syntax.Call, program: ResolvedProgram, reporter: Reporter): void {
  const site = program.calls.get(call);
  if (site?.target.kind !== "builtin") return;
  const { name } = site.target.builtin;
  if (RESPONSE_BUILTINS.has(name)) reporter.report("response-discarded", call.name.span, { name });
  if (COPYING_BUILTINS.has(name)) {
    const variable = localOf(site.arguments[0], program)?.name ?? "value";
    const rest = site.arguments.length > 1 ? ", …" : "";
    reporter.report("result-discarded", call.name.span, { name, variable, rest });
  }
}
