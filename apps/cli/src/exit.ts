/** The exit codes that every command shares. */
export const Exit = {
  passed: 0,
  failed: 1,
  /** A usage error, or input that the command refuses to judge. */
  refused: 2,
  notEvaluated: 3,
} as const;

export type ExitCode = (typeof Exit)[keyof typeof Exit];
