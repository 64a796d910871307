/** How the groups of the builtin table are written: one row for each way of calling a builtin. */
import type { Builtin } from "./builtin";

/** What a row says beyond the defaults: no effects, any result type, not for `[native]` handlers. */
export interface Traits extends Partial<Pick<Builtin, "effects" | "returns" | "native">> {
  readonly aliases?: readonly string[];
}

/** In a signature, `name?` may be left out and `names…` stands for any number of arguments, none included. */
export type Row = readonly [signature: string, doc: string, traits?: Traits];

export interface Group {
  readonly title: string;
  readonly rows: readonly Row[];
}

export const INT: Traits = { returns: "Int" };
export const FLOAT: Traits = { returns: "Float" };
export const BOOL: Traits = { returns: "Bool" };
export const STRING: Traits = { returns: "String" };

export const NATIVE: Traits = { native: "also" };
export const NATIVE_INT: Traits = { native: "also", returns: "Int" };
export const NATIVE_FLOAT: Traits = { native: "also", returns: "Float" };
export const NATIVE_STRING: Traits = { native: "also", returns: "String" };
