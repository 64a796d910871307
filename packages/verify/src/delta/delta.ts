/** The structural delta of a changeset: what it changes in meaning, for every program that it touches. */
import { locate, type Machine, type Span } from "@soma/lang";
import type { Change, ChangeKind } from "./change";
import { newCellChanges, programChanges } from "./compare";
import { type Entry, entriesOf, successorsOf, testersOf } from "./projects";
import { lostProofs } from "./proofs";
import { isSomaFile, snapshotOf, type Tree } from "./snapshot";

export interface DeltaRequest {
  /** The files that differ between the two trees. */
  readonly paths: readonly string[];
  readonly base: Tree;
  readonly head: Tree;
  /** Leaves out `proof_lost`, the one kind that takes the verifier and depends on its version. */
  readonly withoutProofs?: boolean;
}

export interface DeltaChange {
  readonly kind: ChangeKind;
  /** Always one of the changed files. */
  readonly path: string;
  /** In the new version of that file. */
  readonly line?: number;
  readonly subject: string;
  readonly detail: string;
}

export interface Delta {
  readonly schemaVersion: 1;
  readonly changes: readonly DeltaChange[];
  /** The new version of each machine that changed, for drawing. */
  readonly machines: readonly ChangedMachine[];
}

export interface ChangedMachine {
  readonly machine: Machine;
  readonly added: { readonly states: string[]; readonly edges: (readonly [from: string, to: string])[] };
}

export async function structuralDelta(request: DeltaRequest): Promise<Delta> {
  const changes = new Map<string, DeltaChange>();
  const machines = new Map<string, ChangedMachine>();
  const changed = new Set(request.paths);
  for await (const [change, files] of changesOf(request)) {
    for (const placed of place(change, changed, [...files, ...request.paths]))
      changes.set(JSON.stringify(placed), placed);
    if (change.picture) addToPicture(machines, change.picture);
  }
  return { schemaVersion: 1, changes: [...changes.values()], machines: [...machines.values()] };
}

/** Each with the files of the programs that it was found between. */
async function* changesOf(request: DeltaRequest): AsyncIterable<[Change, readonly string[]]> {
  if (!(await mayMatter(request))) return;
  const [before, after] = [entriesOf(await snapshotOf(request.base)), entriesOf(await snapshotOf(request.head))];
  const changed = new Set(request.paths);
  const isTouched = touchedAmong(before, after, changed);
  for (const entry of after.filter((each) => isTouched(each) && !each.parsed)) yield [unparsable(entry), entry.files];
  const predecessors = new Map<Entry, Entry[]>(after.map((entry) => [entry, []]));
  for (const old of before) {
    for (const group of successorsOf(old, after, isTouched)) {
      for (const entry of group) predecessors.get(entry)?.push(old);
      const testers = testersOf(group, after);
      const isReplaced = group.every(({ path }) => path !== old.path);
      if (
        !(isReplaced || isTouched(old) || group.some(isTouched)) ||
        testers.some((entry) => !entry.parsed && isTouched(entry))
      )
        continue;
      const files = [...group.flatMap((entry) => entry.files), ...old.files];
      const [successors, tested] = [group.map(({ program }) => program), testers.map(({ program }) => program)];
      for (const change of programChanges(old.program, successors, tested)) yield [change, files];
      for (const entry of request.withoutProofs ? [] : group)
        for (const change of lostProofs(old, entry)) yield [change, files];
    }
  }
  for (const [entry, olds] of predecessors) {
    if (!isTouched(entry) || !entry.parsed) continue;
    const relatives = [...olds, ...before.filter(({ path }) => entry.files.includes(path))];
    const isKnown = (cell: string): boolean => relatives.some(({ program }) => program.cells.has(cell));
    for (const change of newCellChanges(entry.program, isKnown)) yield [change, entry.files];
  }
}

/** Besides Soma's own files, a link or a folder that comes or goes can change what an import means. */
async function mayMatter({ paths, base, head }: DeltaRequest): Promise<boolean> {
  if (paths.some(isSomaFile)) return true;
  for (const path of paths) {
    const cut = path.lastIndexOf("/");
    const listings = [
      await base.list(path.slice(0, Math.max(cut, 0))),
      await head.list(path.slice(0, Math.max(cut, 0))),
    ];
    const kinds = listings.map((entries) => entries.get(path.slice(cut + 1))?.kind ?? "file");
    if (listings.some(({ size }) => size === 0) || kinds.some((kind) => kind !== "file")) return true;
  }
  return false;
}

/** A program is touched if one of its files is, or if its imports now lead elsewhere. */
function touchedAmong(
  before: readonly Entry[],
  after: readonly Entry[],
  changed: ReadonlySet<string>,
): (entry: Entry) => boolean {
  const keyOf = ({ files, parsed }: Entry): string => JSON.stringify([files, parsed]);
  const [was, is] = [new Set(before.map(keyOf)), new Set(after.map(keyOf))];
  const touched = (entry: Entry): boolean =>
    entry.files.some((file) => changed.has(file)) || !was.has(keyOf(entry)) || !is.has(keyOf(entry));
  const all = new Set([...before, ...after].filter(touched));
  return (entry) => all.has(entry);
}

function unparsable({ path, diagnostics }: Entry): Change {
  const error = diagnostics.find(({ severity }) => severity === "error");
  const detail = `does not parse, so what it guarantees is unknown: ${error?.message}`;
  return { kind: "unparsable", subject: error?.span.file.path ?? path, detail, after: error?.span };
}

/**
 * A trigger looks only at changed files, so a change must name one: the file that now has the thing, and also the one
 * that had it, or moving it out of a concern's `paths` would hide the change. Failing both, the likeliest cause.
 */
function place(
  { kind, subject, detail, before, after }: Change,
  changed: ReadonlySet<string>,
  likely: readonly string[],
): DeltaChange[] {
  const isChanged = (span: Span | undefined): span is Span => span !== undefined && changed.has(span.file.path);
  const places = [
    ...(isChanged(after) ? [{ path: after.file.path, line: locate(after).line }] : []),
    ...(isChanged(before) && before.file.path !== after?.file.path ? [{ path: before.file.path }] : []),
  ];
  const cause = { path: likely.find((path) => changed.has(path)) ?? "" };
  return (places.length > 0 ? places : [cause]).map((where) => ({ kind, ...where, subject, detail }));
}

function addToPicture(
  machines: Map<string, ChangedMachine>,
  { machine, state, edge }: NonNullable<Change["picture"]>,
): void {
  const key = `${machine.syntax.span.file.path} ${machine.cell.name}`;
  const drawn = machines.get(key) ?? { machine, added: { states: [], edges: [] } };
  machines.set(key, drawn);
  if (state !== undefined) drawn.added.states.push(state);
  if (edge) drawn.added.edges.push(edge);
}
