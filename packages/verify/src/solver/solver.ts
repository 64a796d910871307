/** What the verifier asks of an SMT solver. `@soma/verify/z3` has one. */

export interface Solver {
  /** Runs an SMT-LIB script in a fresh context, and gives all that it printed. A rejection proves nothing. */
  evaluate(script: string): Promise<string>;
}

export interface Progress {
  /** Such as "proving conserved for transfer". */
  readonly activity: string;
  /** How many the solver has answered so far. */
  readonly questions: number;
}
