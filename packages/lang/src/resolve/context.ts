/** What the resolver carries from node to node. */
import type { Reporter } from "../diagnostics/reporter";
import type { Body, Resolution } from "../model/body";
import type { Mutable } from "../model/mutable";
import type { Cell, Declarations, Handler, Machine, Slot } from "../model/program";
import type { Scope } from "./scope";
import type { GuardVariables } from "./transitions";

export interface ProgramContext {
  readonly declarations: Declarations;
  readonly tables: Mutable<Resolution>;
  readonly reporter: Reporter;
  /** The first slot of each name, outside test cells. */
  readonly slotsByName: ReadonlyMap<string, Slot>;
  readonly guardVariables: Map<Machine, GuardVariables>;
  /** Filled when a cell first calls a model. */
  readonly tools: Map<Cell, readonly Handler[]>;
}

export interface Context extends ProgramContext {
  readonly cell: Cell;
  readonly scope: Scope;
  /** The kind of the outermost body, which a lambda shares with the code around it. */
  readonly place: Body["kind"];
  /** What catches an error raised here. */
  readonly catcher: "try" | "assert_fails" | undefined;
}
