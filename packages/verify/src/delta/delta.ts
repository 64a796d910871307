/** The structural delta of a changeset: what it changes in meaning, for every program that it touches. */

import { locate, type Machine, type Span } from "@soma/lang";
import { remembered } from "../collections";
import type { Change, ChangeKind } from "./change";
import { EntryReader } from "./entries";
import { Forms } from "./form";
import { type Found, repositoryChanges } from "./repository";
import { isSomaFile, kindAt, type Tree } from "./snapshot";
import { Succession } from "./succession";

export interface DeltaRequest {
  /** The files that differ between the two trees. */
  readonly paths: readonly string[];
  /** Those that are regular files in both. Naming them spares a look at their folders. */
  readonly edited?: readonly string[];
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

interface ChangedMachine {
  readonly machine: Machine;
  readonly added: { readonly states: string[]; readonly edges: (readonly [from: string, to: string])[] };
}

export function structuralDelta(request: DeltaRequest): Promise<Delta> {
  return deltaWith(new EntryReader(), request);
}

/** A `structuralDelta` for a walk through history. It gives the same, and reads only what differs from its last request. */
export function createDeltaSource(): (request: DeltaRequest) => Promise<Delta> {
  const reader = new EntryReader();
  return (request) => deltaWith(reader, request);
}

async function deltaWith(reader: EntryReader, request: DeltaRequest): Promise<Delta> {
  const changes = new Map<string, DeltaChange>();
  const machines = new Map<string, ChangedMachine>();
  const changed = new Set(request.paths);
  for (const { change, files } of await changesOf(reader, request, changed)) {
    for (const placed of place(change, changed, files)) changes.set(JSON.stringify(placed), placed);
    if (change.picture) addToPicture(machines, change.picture);
  }
  return { schemaVersion: 1, changes: [...changes.values()], machines: [...machines.values()] };
}

async function changesOf(
  reader: EntryReader,
  request: DeltaRequest,
  changed: ReadonlySet<string>,
): Promise<Iterable<Found>> {
  if (!(await mayMatter(request))) return [];
  const forms = new Forms();
  // History is walked backwards, so one request's base is usually the next one's head.
  const [after, before] = await Promise.all([
    reader.entriesIn(request.head, forms),
    reader.entriesIn(request.base, forms),
  ]);
  return repositoryChanges(new Succession(before, after, changed), !request.withoutProofs);
}

/** Besides Soma's own files, a link or a folder that comes or goes can change what an import means. */
async function mayMatter({ paths, edited, base, head }: DeltaRequest): Promise<boolean> {
  if (paths.some(isSomaFile)) return true;
  const plain = new Set(edited);
  const others = paths.filter((path) => !plain.has(path));
  const kinds = await Promise.all(others.flatMap((path) => [kindAt(base, path), kindAt(head, path)]));
  return kinds.some((kind) => kind !== "file");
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
  if (places.length === 0) places.push({ path: [...likely, ...changed].find((path) => changed.has(path)) ?? "" });
  return places.map((where) => ({ kind, ...where, subject, detail }));
}

function addToPicture(
  machines: Map<string, ChangedMachine>,
  { machine, state, edge }: NonNullable<Change["picture"]>,
): void {
  const key = `${machine.syntax.span.file.path} ${machine.cell.name}`;
  const drawn = remembered(machines, key, () => ({ machine, added: { states: [], edges: [] } }));
  if (state !== undefined) drawn.added.states.push(state);
  if (edge) drawn.added.edges.push(edge);
}
