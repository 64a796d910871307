/** What model calls remember within one invocation. No rollback changes it. */
import type { Cell } from "@soma/lang";
import { Budget, type Ceiling } from "./budget";
import type { Message } from "./model";

export interface Conversation {
  /** The latest that the program gave. */
  readonly system: string | undefined;
  readonly messages: readonly Message[];
}

/** For each tool that a model is calling and that declares capabilities, those. Every one must allow an access. */
export type Confinement = readonly (readonly string[])[];

/** The horde for which code runs, and how many hordes started by tasks lie above that code. */
export interface HordePlace {
  readonly ceiling: Ceiling;
  readonly level: number;
}

export class Session {
  conversations = new Map<Cell, Conversation>();

  constructor(
    public confinement: Confinement = [],
    readonly horde: HordePlace | undefined = undefined,
    public budget = new Budget(),
  ) {}

  /** A voter spends its caller's tokens under its caller's limits, and starts with no conversation. */
  forVoter(): Session {
    return new Session(this.confinement, this.horde, this.budget);
  }
}
