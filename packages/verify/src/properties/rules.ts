/** The rules of `prove` sections. A stated rule never passes silently, so with no solver each is unproven. */
import { locate, type Program, sectionsOf } from "@soma/lang";
import type { Finding } from "../findings";

export function ruleFindings(program: Program, solverIsOff: boolean): Finding[] {
  const reason = solverIsOff
    ? "the solver is switched off"
    : "that takes a solver, and this version has none; `--no-solver` accepts rules as unproven";
  return [...program.cells.values()].flatMap((cell) =>
    sectionsOf(cell.syntax, "prove")
      .flatMap(({ rules }) => rules)
      .map(
        ({ name }): Finding => ({
          property: "rule",
          verdict: "unproven",
          cell: cell.name,
          subject: name.text,
          message: `\`${name.text}\` is not proven: ${reason}`,
          location: locate(name.span),
        }),
      ),
  );
}
