/** Every change of every program that a changeset touches. */
import { append } from "../collections";
import { assertionChanges } from "./assertions";
import type { Change } from "./change";
import { newCellChanges, programChanges } from "./compare";
import type { Entry } from "./entries";
import { lostProofs } from "./proofs";
import { isOnlyTests, type Succession } from "./succession";

export interface Found {
  readonly change: Change;
  /** Those of the programs that it was found between. */
  readonly files: readonly string[];
}

export function* repositoryChanges(succession: Succession, withProofs: boolean): Iterable<Found> {
  const touched = succession.after.filter((entry) => succession.isTouched(entry));
  for (const entry of touched) if (!parses(entry)) yield* among([entry], [unparsable(entry)]);
  const predecessors = new Map<Entry, Entry[]>();
  for (const [old, group] of pairsToCompare(succession)) {
    for (const entry of group) append(predecessors, entry, old);
    const versions = group.map(({ version }) => version);
    const lost = withProofs ? group.flatMap((entry) => lostProofs(old, entry)) : [];
    yield* among([...group, old], [...programChanges(old.version, versions), ...lost]);
  }
  if (withProofs) yield* eclipses(succession);
  yield* testChanges(succession);
  for (const entry of touched.filter(parses)) {
    const relatives = succession.before.filter(({ path }) => entry.sources.includes(path));
    const earlier = [...(predecessors.get(entry) ?? []), ...relatives].map(({ version }) => version);
    if (!isOnlyTests(entry, succession.after)) yield* among([entry], newCellChanges(entry.version, earlier));
  }
}

/** What a program that does not parse guarantees is unknown, and that alone is reported of it. */
function* pairsToCompare(succession: Succession): Iterable<[Entry, Entry[]]> {
  for (const old of succession.before) {
    if (!succession.isTouched(old) || isOnlyTests(old, succession.before)) continue;
    for (const group of succession.groupsOf(old)) if (group.every(parses)) yield [old, group];
  }
}

function testChanges(succession: Succession): Iterable<Found> {
  const isAffected = (entry: Entry): boolean => succession.mayAffectTests(entry);
  const olds = succession.before.filter((old) => isAffected(old) && succession.groupsOf(old).flat().every(parses));
  const hosts = succession.after.filter((entry) => isAffected(entry) && parses(entry));
  const hosting = new Map(olds.map((old) => [old, succession.hostsOfTests(old)]));
  return among([...hosts, ...olds], assertionChanges(hosting, hosts));
}

function* eclipses(succession: Succession): Iterable<Found> {
  for (const [old, main] of succession.eclipses()) {
    const detail = `\`soma verify\` no longer takes it, since ${main.path} is now the entry`;
    yield* among([main], [{ kind: "proof_lost", subject: old.path, detail }]);
  }
}

function parses({ checked }: Entry): boolean {
  return checked.parsed;
}

function unparsable({ path, checked }: Entry): Change {
  const error = checked.diagnostics.find(({ severity }) => severity === "error");
  const detail = `does not parse, so what it guarantees is unknown: ${error?.message}`;
  return { kind: "unparsable", subject: error?.span.file.path ?? path, detail, after: error?.span };
}

function* among(entries: readonly Entry[], changes: Iterable<Change>): Iterable<Found> {
  const files = entries.flatMap((entry) => entry.files);
  for (const change of changes) yield { change, files };
}
