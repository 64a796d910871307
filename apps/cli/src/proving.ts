/** What the verifier needs for rules and may not import itself: a solver, and a runtime on which to replay a run. */
import type { VerifyOptions } from "@soma/verify";
import type { Z3 } from "@soma/verify/z3";

export const replay: NonNullable<VerifyOptions["replay"]> = async (...run) =>
  (await import("@soma/runtime")).replay(...run);

/** Most programs ask the solver nothing, and should not wait for even its first module. */
export function lazyZ3(): Z3 {
  let solver: Promise<Z3> | undefined;
  return {
    async evaluate(script) {
      solver ??= import("@soma/verify/z3").then(({ z3 }) => z3());
      return (await solver).evaluate(script);
    },
    close: async () => (await solver)?.close(),
  };
}
