/** The logic of a guard, which both searches share. They differ in what they make of the values in it. */
import type { Term } from "./terms";

/** A condition's truth, or nothing where it raises. */
type Truth = boolean | undefined;

/** `atom` gives the value of a comparison, or of anything else that stands as a condition. */
export function truthOf(term: Term, atom: (term: Term) => unknown): Truth {
  if (term.kind !== "!" && term.kind !== "&&" && term.kind !== "||") {
    const value = atom(term);
    return value === null ? false : typeof value === "boolean" ? value : undefined;
  }
  let truth: Truth;
  for (const operand of term.operands) {
    truth = truthOf(operand, atom);
    if (truth !== (term.kind === "&&")) break;
  }
  return term.kind === "!" && truth !== undefined ? !truth : truth;
}
