/**
 * What a node has to tell other nodes, stored in the transaction that causes it. Every runtime keeps it, so that a
 * write made by `soma run`, or while no network is there, is sent later by whichever process is connected.
 * It knows no transport. Unless they say otherwise, methods here and in its parts need `transact` around them.
 */
import type { Program } from "@soma/lang";
import { replicatedSlotsOf } from "@soma/lang/internal";
import type { Engine } from "../engine/engine";
import { Home } from "./home";
import { Mailbox } from "./mailbox";
import { Replica } from "./replica";

export function needsJournal(program: Program): boolean {
  return program.manifest.peers.size > 0 || replicatedSlotsOf(program).length > 0;
}

export class Journal {
  readonly home: Home;
  readonly replicas: readonly Replica[];
  /** Only a program with `[peers]` has one. */
  readonly mailbox: Mailbox | undefined;
  readonly #listeners = new Set<() => void>();

  /** Creates collections, so it needs a transaction that then commits. */
  constructor(engine: Engine) {
    const { program, transaction } = engine;
    const announce = (): void => {
      for (const listener of this.#listeners) listener();
    };
    const onAddition = (): void => transaction.afterCommit(announce);
    this.home = new Home(program, transaction);
    this.replicas = replicatedSlotsOf(program).map((slot) => new Replica(slot, engine, this.home, onAddition));
    this.mailbox = program.manifest.peers.size > 0 ? new Mailbox(engine, this.home, onAddition) : undefined;
  }

  /** How many keys and events wait to be sent. */
  get depth(): number {
    return this.replicas.reduce((sum, replica) => sum + replica.unsentCount, this.mailbox?.unsentCount ?? 0);
  }

  /** Hears when this process has committed something to send. It needs no transaction. What it gives stops that. */
  watch(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
