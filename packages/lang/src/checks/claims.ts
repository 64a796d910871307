/** Direct endpoints that a path claimed by `request` would hide. */

import type { Reporter } from "../diagnostics/reporter";
import { claimsPath } from "../http/claims";
import { httpSurfaceOf } from "../http/surface";
import type { ResolvedProgram } from "../model/program";

export function checkClaims(program: ResolvedProgram, reporter: Reporter): void {
  if (!program.handlersByName.has("request")) return;
  const { claims, endpoints } = httpSurfaceOf(program);
  for (const claim of claims) {
    for (const { name, syntax } of endpoints.values()) {
      if (!claimsPath(claim, `/${name}`) && !claim.text.startsWith(`/${name}/`)) continue;
      const related = [{ message: "it is declared here", span: syntax.name.span }];
      reporter.report("claim-hides-endpoint", claim.span, { name }, { related });
    }
  }
}
