/** What an audit reports. Entries with one fault make one finding, so a report stays short at any size of data. */
import { printable } from "@soma/lang/internal";
import { preview } from "../values/display";

type DataFindingKind =
  | "unknown_state"
  | "renamed_machine"
  | "removed_edge"
  | "wrong_type"
  | "invariant"
  | "switched_shape"
  | "rule"
  | "unchecked_rule"
  | "dropped";

export interface DataFinding {
  readonly kind: DataFindingKind;
  readonly cell: string;
  /** The name of the slot, machine or rule. */
  readonly subject: string;
  /** How many entries or instances have the fault. A rule is evaluated only as far as its first breach. */
  readonly count: number;
  /** The first few of their keys or ids. */
  readonly examples: readonly string[];
  /** One line, safe to print, that says what is wrong. */
  readonly message: string;
}

const EXAMPLES = 5;

/** Counts the keys that share a fault, and keeps the first few. */
export class Tally {
  count = 0;
  readonly examples: string[] = [];

  add(key: string | number): void {
    if (this.count++ < EXAMPLES) this.examples.push(String(key));
  }

  /** Such as `7 instances ("a", "b", "c", "d", "e", …)`. */
  describe(singular: string, plural: string): string {
    const shown = this.examples.map((key) => `"${preview(key)}"`);
    if (this.count > shown.length) shown.push("…");
    return `${counted(this.count, singular, plural)} (${shown.join(", ")})`;
  }
}

/** A tally for each fault that has been seen. */
export class Tallies<Fault> extends Map<Fault, Tally> {
  add(fault: Fault, key: string | number): void {
    const tally = this.get(fault) ?? new Tally();
    this.set(fault, tally);
    tally.add(key);
  }
}

export function counted(count: number, singular: string, plural: string): string {
  return `${count} ${count === 1 ? singular : plural}`;
}

export function finding(
  kind: DataFindingKind,
  cell: string,
  subject: string,
  { count, examples }: Pick<DataFinding, "count" | "examples">,
  message: string,
): DataFinding {
  return { kind, cell, subject, count, examples, message: printable(message) };
}
