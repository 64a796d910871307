/** How the package declines to judge: an error that names the cause and the fix. */
import { distance } from "fastest-levenshtein";
import { printable } from "./text";

/** Something wrong in a file that a person wrote. */
export interface Problem {
  /** Relative to the repository root. */
  readonly path: string;
  readonly line: number | null;
  readonly key: string | null;
  readonly message: string;
}

/** The input cannot be judged. It is never a pass: the command line exits 2. Its message is safe to print. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  /** The message without its list of problems. */
  readonly reason: string;
  readonly problems: readonly Problem[];

  constructor(reason: string, problems: readonly Problem[] = []) {
    super([reason, ...problems.map((problem) => `- ${describeProblem(problem)}`)].map(printable).join("\n"));
    this.reason = reason;
    this.problems = problems;
  }
}

export function fileProblem(path: string, message: string, line: number | null = null): Problem {
  return { path, line, key: null, message };
}

export function describeProblem({ path, line, message }: Problem): string {
  return `${path}${line === null ? "" : `:${line}`}: ${message}`;
}

/** For work whose refusal must not stop the rest. Any other error is a fault, and is thrown. */
export function orRefusal<T>(work: Promise<T>): Promise<T | Refusal> {
  return work.catch((error: unknown) => {
    if (error instanceof Refusal) return error;
    throw error;
  });
}

/** A sentence to append to a message, or nothing when no candidate is close. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const [nearest] = candidates
    .map((candidate) => ({ candidate, edits: distance(word.toLowerCase(), candidate.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits);
  return nearest && nearest.edits <= Math.max(2, word.length / 3) ? ` Did you mean '${nearest.candidate}'?` : "";
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

/** For `.catch`: a file that is not there is undefined. */
export function ifMissing(error: unknown): undefined {
  if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
  throw error;
}
