/** Why a node cannot join, in words for whoever started it. Waiting would not help. */
export class ClusterError extends Error {
  override readonly name = "ClusterError";
}

/** How a warning ends when waiting may help. */
export const CARRYING_ON = "This node goes on serving, keeps what it has to send, and tries again";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
