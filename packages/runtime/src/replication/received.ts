/**
 * Which letters a node has dealt with, for ever and in little room. The letters of one name that one process posts
 * are a *series*, numbered without gaps, so a few ranges say which have come. A restored or copied node cannot repeat
 * an id, since its process starts new series.
 */
import { randomUUID } from "node:crypto";
import type { Transaction } from "../state/transaction";
import type { TextMap } from "../storage/storage";

export interface LetterId {
  readonly series: string;
  /** Its place in the series, from 1. */
  readonly serial: number;
}

type Range = readonly [first: number, last: number];

export class Received {
  /** This process's series, by the name of the event. */
  readonly #own = new Map<string, string>();

  constructor(
    private readonly ranges: TextMap,
    private readonly transaction: Transaction,
  ) {}

  has({ series, serial }: LetterId): boolean {
    return this.#rangesOf(series).some(([first, last]) => first <= serial && serial <= last);
  }

  /** The id must be new. */
  add({ series, serial }: LetterId): void {
    const ranges = this.#rangesOf(series);
    const before = ranges.find(([, last]) => last === serial - 1);
    const after = ranges.find(([first]) => first === serial + 1);
    const others = ranges.filter((range) => range !== before && range !== after);
    const joined: Range = [before?.[0] ?? serial, after?.[1] ?? serial];
    this.transaction.write(() => this.ranges.set(series, JSON.stringify([...others, joined])));
  }

  /** The id for a letter that is being posted. It counts as received, since its listeners here run at once. */
  issue(name: string): LetterId {
    const known = this.#own.get(name);
    // If the record was erased, the count is lost with it, and so the series ends.
    const last = known === undefined ? undefined : this.#rangesOf(known)[0]?.[1];
    const id = known && last ? { series: known, serial: last + 1 } : { series: randomUUID(), serial: 1 };
    this.#own.set(name, id.series);
    this.add(id);
    return id;
  }

  #rangesOf(series: string): Range[] {
    return JSON.parse(this.transaction.essential(() => this.ranges.get(series)) ?? "[]");
  }
}
