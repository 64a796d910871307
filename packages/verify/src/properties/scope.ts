/**
 * Which machines the names under `[verify]` mean. One `soma.toml` may serve several programs, so a name that
 * this program lacks is looked for in the others. Only a name that none of them has is a mistake.
 */

import type { Diagnostic, Machine, ManifestName, Program } from "@soma/lang";
import { allStatesOf, Reporter } from "@soma/lang/internal";
import { remembered } from "../collections";
import { listed } from "../listed";
import type { Claim } from "./claims";

const LISTED_STATES = 8;

export class Scope {
  readonly #program: Program;
  readonly #cells: ReadonlySet<string>;
  readonly #loadSiblings: () => Iterable<Program>;
  readonly #states = new Map<Machine, ReadonlyMap<string, unknown>>();
  #siblings: readonly Program[] | undefined;

  constructor(program: Program, loadSiblings: () => Iterable<Program>) {
    this.#program = program;
    this.#cells = new Set(program.manifest.verify.cells.map(({ text }) => text));
    this.#loadSiblings = loadSiblings;
  }

  /** A claim applies to each selected machine that has its subject, or without one, any of its states. */
  applies({ subject, states }: Claim, machine: Machine): boolean {
    const wanted = subject === undefined ? [...states] : [subject];
    return this.#selects(machine) && wanted.some((state) => this.#declares(machine, state));
  }

  /** A selected machine that has all these states, in this program if possible. */
  machineWith(...states: string[]): Machine | undefined {
    return this.findMachine(
      (machine) => this.#selects(machine) && states.every((state) => this.#declares(machine, state)),
    );
  }

  findMachine(test: (machine: Machine) => boolean): Machine | undefined {
    return this.#program.machines.find(test) ?? this.#everyMachine().find(test);
  }

  /** An error for each name that means nothing. */
  unknownNames(): Diagnostic[] {
    const reporter = new Reporter();
    const { cells, eventually, never, always, after, before } = this.#program.manifest.verify;
    for (const cell of cells) this.#checkCell(cell, reporter);
    // A misspelt cell would make all its states look unknown too.
    const selectionIsKnown = reporter.errorCount === 0;
    const states = [
      [eventually, never, always],
      after.flatMap((table) => [[table.state], table.never, table.eventually]),
      before.flatMap((table) => [[table.state], table.requires, table.requiresAll]),
    ].flat(2);
    for (const state of states) if (!reporter.full) this.#checkState(state, selectionIsKnown, reporter);
    return reporter.diagnostics.sort((a, b) => a.span.start - b.span.start);
  }

  #checkCell({ text: name, span }: ManifestName, reporter: Reporter): void {
    if (this.#program.cells.has(name) || this.#everyProgram().some(({ cells }) => cells.has(name))) return;
    const candidates = this.#everyProgram().flatMap(({ cells }) => [...cells.keys()]);
    reporter.report("verify-unknown-cell", span, { name }, { misspelt: { word: name, candidates } });
  }

  #checkState({ text: name, span }: ManifestName, selectionIsKnown: boolean, reporter: Reporter): void {
    if (this.machineWith(name)) return;
    const owner = this.findMachine((machine) => this.#declares(machine, name));
    if (owner && !selectionIsKnown) return;
    const narrowed = selectionIsKnown && this.#cells.size > 0;
    const machines = narrowed ? `machine of ${listed([...this.#cells], "or")}` : "machine of this project";
    const advice = owner
      ? `It is a state of \`${owner.cell.name}\`: add that cell to \`cells\`, or remove the name.`
      : `Name ${this.#someStates(narrowed)}, or remove the name.`;
    const candidates = owner ? [] : this.#stateNames(narrowed);
    reporter.report("verify-unknown-state", span, { name, machines, advice }, { misspelt: { word: name, candidates } });
  }

  #someStates(selectedOnly: boolean): string {
    const names = new Set<string>();
    for (const name of this.#stateNames(selectedOnly)) if (names.add(name).size > LISTED_STATES) break;
    const isShort = names.size > 0 && names.size <= LISTED_STATES;
    return isShort ? listed([...names], "or") : "a state that a machine declares";
  }

  *#stateNames(selectedOnly: boolean): Iterable<string> {
    for (const machine of this.#everyMachine()) {
      if (!selectedOnly || this.#selects(machine)) yield* this.#statesOf(machine).keys();
    }
  }

  #selects({ cell }: Machine): boolean {
    return this.#cells.size === 0 || this.#cells.has(cell.name);
  }

  #declares(machine: Machine, state: string): boolean {
    return this.#statesOf(machine).has(state);
  }

  #statesOf(machine: Machine): ReadonlyMap<string, unknown> {
    return remembered(this.#states, machine, allStatesOf);
  }

  #everyProgram(): readonly Program[] {
    this.#siblings ??= [...this.#loadSiblings()];
    return [this.#program, ...this.#siblings];
  }

  #everyMachine(): Machine[] {
    return this.#everyProgram().flatMap(({ machines }) => machines);
  }
}
