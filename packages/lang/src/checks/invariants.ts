/** Invariants that read what a write cannot tell them. What they may not do is in `purity.ts`. */
import type { Reporter } from "../diagnostics/reporter";
import { withLambdas } from "../model/body";
import type { Invariant, ResolvedProgram } from "../model/program";
import { walk } from "../syntax/walk";

export function checkInvariants(program: ResolvedProgram, reporter: Reporter): void {
  for (const cell of program.cells.values()) {
    for (const invariant of cell.invariants) {
      if (invariant.namesSeveralSlots) checkKeyedReads(invariant, reporter);
      if (invariant.uses.has("status") && !cell.machine) reportStatus(invariant, program, reporter);
    }
  }
}

/** The invariant guards every slot it names, so each of them is the second slot for some write. */
function checkKeyedReads({ body }: Invariant, reporter: Reporter): void {
  for (const { node, slot, operation } of withLambdas(body).flatMap(({ slotAccesses }) => slotAccesses)) {
    if (operation === "get" && node.kind === "call") {
      reporter.report("invariant-reads-other-key", node.span, { name: slot.name });
    }
  }
}

function reportStatus({ condition }: Invariant, program: ResolvedProgram, reporter: Reporter): void {
  let reported = false;
  walk(condition, (node) => {
    const binding = node.kind === "name" ? program.bindings.get(node) : undefined;
    if (reported || binding?.kind !== "write" || binding.fact !== "status") return;
    reporter.report("invariant-status-without-machine", node.span, {});
    reported = true;
  });
}
