/** A cell in two versions of a program. */
import type { Cell } from "@soma/lang";
import type { Version } from "./version";

export interface Side {
  readonly version: Version;
  readonly cell: Cell;
}

/** `after` is absent if the cell is gone. */
export interface Pair {
  readonly before: Side;
  readonly after: Side | undefined;
}
