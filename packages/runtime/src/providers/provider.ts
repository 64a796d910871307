/** What a storage provider offers. It has no transactions: each call stands alone. */
import { SomaError } from "../errors";
import type { Value } from "../values/value";

export interface Provider {
  slot(cell: string, field: string): ProviderSlot;
}

/**
 * A slot is used either as a Map or as a List. A call rejects with a `SomaError`: of kind `type` for what cannot be
 * stored, and then nothing was written, or of kind `storage`.
 */
export interface ProviderSlot {
  /** Undefined when the key is absent; null is a stored `()`. */
  get(key: string): Promise<Value | undefined>;
  has(key: string): Promise<boolean>;
  set(key: string, value: Value): Promise<void>;
  /** Whether the key was there. */
  delete(key: string): Promise<boolean>;
  keys(): Promise<string[]>;
  /** In the order of `keys`. */
  values(): Promise<Value[]>;

  append(value: Value): Promise<void>;
  /** Drops the last item, if there is one. */
  unappend(): Promise<void>;
  list(): Promise<Value[]>;
  replaceList(items: readonly Value[]): Promise<void>;

  /** How many keys, or how many items. */
  len(): Promise<number>;
}

export function storageError(what: string, cause: unknown): SomaError {
  // `fetch` says only "fetch failed", and puts the system's error in `cause`.
  const fault = cause instanceof TypeError && cause.cause instanceof Error ? cause.cause : cause;
  const { message, code } = fault as NodeJS.ErrnoException;
  return new SomaError("storage", `${what}: ${message || code}`, { cause });
}
