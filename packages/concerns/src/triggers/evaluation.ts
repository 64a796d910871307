/** What the triggers of one concern found in one changeset. */
import type { ChangedFile } from "../diff/file";
import type { Concern } from "../files/concern";
import { Refusal } from "../refusal";
import type { Finding, Match, Unscanned } from "./match";

export class Evaluation {
  readonly unscanned: Unscanned[] = [];
  /** Set when the concern could not be evaluated. Its matches then mean nothing. */
  refusal: Refusal | undefined;
  /** Several triggers may find the same thing. */
  #matches: Map<string, Match> | undefined;

  constructor(readonly concern: Concern) {}

  /** The concern fired when there is at least one. */
  get matches(): Match[] {
    return this.#matches ? [...this.#matches.values()] : [];
  }

  add(file: ChangedFile, found: Finding): void {
    if (typeof found === "string") {
      this.unscanned.push({ path: file.path, reason: found });
      return;
    }
    for (const each of found) {
      this.#matches ??= new Map();
      this.#matches.set(`${each.kind} ${each.line} ${each.path}\0${each.text}`, each);
    }
  }

  /** Any error but a refusal is a fault, and is thrown. */
  refuse(error: unknown): void {
    if (!(error instanceof Refusal)) throw error;
    this.refusal ??= new Refusal(
      `The concern '${this.concern.id}' cannot be evaluated. ${error.reason}`,
      error.problems,
    );
  }
}
