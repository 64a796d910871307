/** A delta for a reviewer: one sentence for each change. */
import type { Colours } from "@soma/lang";
import { drawMachine } from "@soma/lang/diagram";
import { NO_COLOURS, printable } from "@soma/lang/internal";
import type { Delta, DeltaChange } from "./delta";

const NO_CHANGE = "No change to guarantees, lifecycles or stored data. `soma verify` says whether they still hold.";

/** What a reviewer must look at comes first. */
const SECTIONS: readonly (readonly [title: string, kinds: RegExp])[] = [
  ["Weaker guarantees", /_weakened$|^(immutable|require|test)_removed$|_(exposed|widened|raised|lost)$|^unparsable$/],
  ["Stored data at risk", /^slot_|^persistence_removed$|^state_removed$/],
  ["Lifecycle", /^(state|edge)_/],
  ["Signatures", /^signature_changed$/],
];

export function deltaAsText({ changes }: Delta, { bold, dim }: Pick<Colours, "bold" | "dim"> = NO_COLOURS): string {
  const sections = sectionsOf(changes).map(([title, members]) =>
    [bold(title), ...members.map((change) => `  ${sentenceOf(change)}  ${dim(`(${placeOf(change)})`)}`)].join("\n"),
  );
  return `${sections.join("\n\n") || NO_CHANGE}\n`;
}

export function deltaAsMarkdown({ changes, machines }: Delta): string {
  const sections = sectionsOf(changes).map(([title, members]) =>
    [`## ${title}\n`, ...members.map((change) => `- ${escaped(`${sentenceOf(change)} (${placeOf(change)})`)}`)].join(
      "\n",
    ),
  );
  const pictures = machines.map(
    ({ machine, added }) =>
      `## ${escaped(machine.cell.name)}, as it now is\n\n\`\`\`mermaid\n${drawMachine(machine, "mermaid", { added })}\`\`\``,
  );
  return `${[...sections, ...pictures].join("\n\n") || NO_CHANGE}\n`;
}

/** A change that is listed under two files is told once. */
function sectionsOf(changes: readonly DeltaChange[]): [string, DeltaChange[]][] {
  const placed = new Set(changes.filter(({ line }) => line !== undefined).map(sentenceOf));
  const told = changes.filter((change) => change.line !== undefined || !placed.has(sentenceOf(change)));
  const titleOf = ({ kind }: DeltaChange): string | undefined => SECTIONS.find(([, kinds]) => kinds.test(kind))?.[0];
  return SECTIONS.map(([title]): [string, DeltaChange[]] => [
    title,
    told.filter((change) => titleOf(change) === title),
  ]).filter(([, members]) => members.length > 0);
}

function sentenceOf({ subject, detail }: DeltaChange): string {
  return printable(`${subject}: ${detail}`);
}

function placeOf({ path, line }: DeltaChange): string {
  return printable(line === undefined ? path : `${path}:${line}`);
}

/** The program's text must not become markup, a link or a mention. */
function escaped(text: string): string {
  return text
    .replace(/[\\`*_[\]<&~|#$!]|^[-+>=]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=www)\./g, "\\$&")
    .replaceAll("@", "@\u2060");
}
