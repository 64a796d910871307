/**
 * What a rename must change. A name that means several things ties them together: an `emit` its listeners, a guard
 * its callers' variables, a state in `soma.toml` the machines that have it. All of them are renamed, or none.
 */
import { type Files, type Span, textOf } from "@soma/lang";
import { distinct } from "../collections";
import { identityOf } from "../names";
import { declarationOf, type Meaning } from "../names/meaning";
import { type Mention, narrowed } from "../names/mentions";
import { Analysis } from "../workspace/analysis";
import { type Cursor, mentionsAt } from "../workspace/cursor";
import type { Edit } from "../workspace/edits";
import { spanKeys } from "../workspace/positions";
import type { Workspace } from "../workspace/workspace";
import { placeOf, refusal, refuseChangeOfMeaning, refuseErrors, refuseSpecialName } from "./rename-checks";

export interface Plan {
  readonly name: string;
  readonly edits: readonly Edit[];
  /** Strings that spell the old name, but may mean something else. */
  readonly doubtful: readonly Edit[];
}

export function renameableAt(cursor: Cursor): Mention {
  const mentions = mentionsAt(cursor);
  const declared = mentions.find(({ meaning }) => declarationOf(meaning));
  if (declared) return declared;
  throw refusal(mentions[0] ? `\`${textOf(mentions[0].span)}\` is part of Soma.` : "There is nothing to rename here.");
}

export function planRename(cursor: Cursor, newName: string, workspace: Workspace): Plan {
  const first = renameableAt(cursor);
  const name = textOf(first.span);
  if (!/^[A-Za-z_]\w*$/.test(newName)) throw refusal("A name has ASCII letters, digits and `_`, and no digit first.");
  const keyOf = spanKeys(workspace.buffers);
  const { analyses, tied } = gather(first, workspace, keyOf);
  for (const analysis of analyses) refuseErrors(analysis, "Fix the errors first, or a use could be missed");
  const shared = tied.find(({ meaning }) => !declarationOf(meaning));
  if (shared) throw refusal(`At ${placeOf(shared.span)}, \`${name}\` may also mean the one that is part of Soma.`);
  for (const each of [name, newName]) refuseSpecialName(each, first.meaning, analyses);

  const shorthands = new Set(analyses.flatMap(({ mentions }) => mentions.shorthands.map(keyOf)));
  const spans = distinct(
    tied.map(({ span }) => span),
    keyOf,
  );
  const edits = spans.map((span) => ({ span, text: shorthands.has(keyOf(span)) ? `${name}: ${newName}` : newName }));
  const edited = withEdits(edits, workspace.buffers);
  for (const before of analyses) refuseChangeOfMeaning(before, new Analysis(before.entry, edited), newName);
  const strings = analyses.flatMap((it) => (mayBeInStrings(first.meaning, it) ? unclaimedStrings(name, it) : []));
  return { name, edits, doubtful: distinct(strings, keyOf).map((span) => ({ span, text: newName })) };
}

/** Each round takes in the programs that share a file with what has been found. */
function gather(
  first: Mention,
  workspace: Workspace,
  keyOf: (span: Span) => string,
): { analyses: Analysis[]; tied: Mention[] } {
  const name = textOf(first.span);
  for (let paths = new Set([first.span.file.path]); ; ) {
    const analyses = workspace.holding(...paths);
    const namesakes = analyses.flatMap(({ mentions }) => mentions.all.filter(({ span }) => textOf(span) === name));
    const tied = tiedTo(first, namesakes, keyOf);
    const reached = new Set([...paths, ...tied.map(({ span }) => span.file.path)]);
    if (reached.size === paths.size) return { analyses, tied };
    paths = reached;
  }
}

function tiedTo(first: Mention, namesakes: readonly Mention[], keyOf: (span: Span) => string): Mention[] {
  const links = (mention: Mention): string[] => [keyOf(mention.span), identityOf(mention, keyOf)];
  for (let known = new Set(links(first)); ; ) {
    const tied = namesakes.filter((mention) => links(mention).some((link) => known.has(link)));
    const reached = new Set([...known, ...tied.flatMap(links)]);
    if (reached.size === known.size) return tied;
    known = reached;
  }
}

function withEdits(edits: readonly Edit[], files: Files): Files {
  const texts = new Map<string, string>();
  for (const { span, text } of edits.toSorted((a, b) => b.span.start - a.span.start)) {
    const id = files.identify(span.file.path);
    const old = texts.get(id) ?? span.file.text;
    texts.set(id, old.slice(0, span.start) + text + old.slice(span.end));
  }
  return {
    read: (path) => texts.get(files.identify(path)) ?? files.read(path),
    list: (path) => files.list(path),
    identify: (path) => files.identify(path),
  };
}

/** Whether the program can hold such a name in a String. That of a slot it gets only from `_slot_name`. */
function mayBeInStrings({ kind }: Meaning, { mentions }: Analysis): boolean {
  if (kind !== "slot") return kind === "state" || kind === "variant" || kind === "handler" || kind === "cell";
  return mentions.all.some(({ meaning }) => meaning.kind === "write" && meaning.fact === "slot-name");
}

function unclaimedStrings(name: string, { mentions }: Analysis): Span[] {
  const placeKey = ({ file, start }: Span): string => `${file.path}:${start}`;
  const claimed = new Set(mentions.all.map(({ span }) => placeKey(span)));
  return mentions.strings
    .flatMap(({ value, span }) => (value === name ? (narrowed(span, name) ?? []) : []))
    .filter((span) => !claimed.has(placeKey(span)));
}
