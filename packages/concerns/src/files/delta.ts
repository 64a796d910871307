/** The structural delta: what a changeset changes in meaning. Other tools supply it, as a file or through a source. */
import { type Problem, Refusal } from "../refusal";
import { Document, validatorOf } from "./document";
import { deltaSchema } from "./schemas";
import type { FileTree } from "./tree";

export interface StructuralChange {
  readonly kind: string;
  /** Relative to the repository root. */
  readonly path: string;
  readonly line?: number;
  readonly subject: string;
  readonly detail: string;
}

export interface StructuralDelta {
  readonly schemaVersion: 1;
  readonly changes: readonly StructuralChange[];
}

export interface DeltaRequest {
  /** The files that differ between the two trees. */
  readonly paths: readonly string[];
  /** Those that are regular files in both. Naming them spares a look at their folders. */
  readonly edited?: readonly string[];
  readonly base: FileTree;
  readonly head: FileTree;
  /** Set when `proof_lost` would be ignored, so that the source need not look for it. */
  readonly withoutProofs?: boolean;
}

/**
 * Computes a changeset's delta. It is asked at most once for each, and only when a `structure` trigger needs it.
 * The ledger is re-derived through it, so for the same trees it must always give the same kinds and paths.
 */
export type DeltaSource = (request: DeltaRequest) => StructuralDelta | Promise<StructuralDelta>;

const validate = validatorOf(deltaSchema);

export function readDelta(path: string, text: string): StructuralDelta | Problem[] {
  const document = Document.parse(path, text);
  if (!(document instanceof Document)) return [document];
  const problems = document.check(validate);
  if (problems.length > 0) return problems;
  const delta = document.value as StructuralDelta;
  // A path in another form would match no changed file, and its change would be dropped without a word.
  const misplaced = delta.changes.flatMap((change, index) => {
    const message = `path must be relative to the repository root, with '/' and no './', not '${change.path}'.`;
    return /^\.{0,2}\/|\\/.test(change.path) ? [document.problem(`/changes/${index}/path`, message)] : [];
  });
  return misplaced.length > 0 ? misplaced : delta;
}

/** Reads a delta from JSON text. `name` is how a refusal refers to it. */
export function parseDelta(text: string, name = "delta.json"): StructuralDelta {
  const delta = readDelta(name, text);
  if (Array.isArray(delta)) throw new Refusal("The structural delta is not valid.", delta);
  return delta;
}
