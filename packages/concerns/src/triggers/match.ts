/** What a trigger found, as reports show it. */

export interface Match {
  readonly path: string;
  /** In the old file for a removed line, else in the new one. Null when the file as a whole matched. */
  readonly line: number | null;
  /** The line, the code, the structural change, or what happened to the file. Long text is cut. */
  readonly text: string;
  readonly kind: "added" | "removed" | "code" | "structure" | "file";
}

/** A file that a line trigger would have read, and could not. */
export interface Unscanned {
  readonly path: string;
  readonly reason: "binary" | "oversized" | "Git LFS" | "symlink" | "submodule" | "unknown language";
}

/** What one trigger makes of one file: its matches, or why it could not look. */
export type Finding = Match[] | Unscanned["reason"];

const MAX_TEXT = 300;

export function match(kind: Match["kind"], path: string, line: number | null, text: string): Match {
  // A cut must not split a surrogate pair.
  return { path, line, text: text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT).toWellFormed()}…` : text, kind };
}
