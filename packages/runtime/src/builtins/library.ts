/** Every builtin that needs nothing of a program's state, gathered for one runtime. */
import { BUILTINS } from "@soma/lang";
import { BIT_BUILTINS } from "./bits";
import { BUFFER_BUILTINS } from "./buffers";
import { consoleBuiltins } from "./console";
import { conversionBuiltins } from "./conversions";
import { fileBuiltins } from "./files";
import { httpBuiltins } from "./http/client";
import type { BuiltinContext, Implementations, SuspendingImplementations } from "./implementation";
import { integerBuiltins } from "./integers";
import { lambdaBuiltins, suspendingLambdaBuiltins } from "./lambdas";
import { listBuiltins } from "./lists";
import { mapBuiltins } from "./maps";
import { MATRIX_BUILTINS } from "./matrices";
import { numberBuiltins } from "./numbers";
import { regexBuiltins } from "./regex/builtins";
import { RESPONSE_BUILTINS } from "./responses";
import { ROW_BUILTINS } from "./rows";
import { SECRET_BUILTINS } from "./secrets";
import { STATISTICS_BUILTINS } from "./statistics";
import { stringBuiltins } from "./strings";
import { SUMMARY_BUILTINS } from "./summaries";
import { TEMPLATE_BUILTINS } from "./templates";
import { timeBuiltins, waitingBuiltins } from "./time";

export interface Builtins {
  readonly plain: Implementations;
  /** Those that wait, and a second version of each that calls a lambda. */
  readonly suspending: SuspendingImplementations;
}

export function createBuiltins(context: BuiltinContext): Builtins {
  return {
    plain: withAliases({
      ...conversionBuiltins(context),
      ...stringBuiltins(context),
      ...TEMPLATE_BUILTINS,
      ...regexBuiltins(context),
      ...numberBuiltins(context),
      ...integerBuiltins(context),
      ...BIT_BUILTINS,
      ...STATISTICS_BUILTINS,
      ...listBuiltins(context),
      ...mapBuiltins(context),
      ...lambdaBuiltins(context),
      ...ROW_BUILTINS,
      ...SUMMARY_BUILTINS,
      ...MATRIX_BUILTINS,
      ...timeBuiltins(context),
      ...consoleBuiltins(context),
      ...fileBuiltins(context),
      ...SECRET_BUILTINS,
      ...RESPONSE_BUILTINS,
      ...BUFFER_BUILTINS,
    }),
    suspending: { ...waitingBuiltins(context), ...httpBuiltins(context), ...suspendingLambdaBuiltins(context) },
  };
}

function withAliases(implementations: Implementations): Implementations {
  const all = { ...implementations };
  for (const { name, aliasOf } of BUILTINS.values()) {
    const usual = aliasOf && implementations[aliasOf];
    if (usual) all[name] = usual;
  }
  return all;
}
