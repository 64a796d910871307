/** What a `scale` section asks for, against what replication can keep: the last write wins, eventually. */
import { type Cell, locate, type Slot, sectionsOf } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import { programCells } from "../code/entry-points";
import type { Finding, Verdict } from "../findings";
import type { World } from "../flow/run";
import { spelling } from "../invariants/storage-facts";

export function scaleFindings(world: World): Finding[] {
  return programCells(world.program).flatMap((cell) => {
    const settings = sectionsOf(cell.syntax, "scale").flatMap((section) => section.settings);
    const shards = settings.some(({ name }) => name.text === "shard");
    return settings.flatMap((setting) => judgeSetting(setting, shards, cell, world));
  });
}

function judgeSetting(
  { name, values: [value], span }: syntax.Setting,
  shards: boolean,
  cell: Cell,
  world: World,
): Finding[] {
  const finding = (verdict: Verdict, subject: string, message: string): Finding => ({
    property: "scale",
    verdict,
    cell: cell.name,
    subject,
    message,
    location: locate(span),
  });
  const word = value && spelling(value);
  if (name.text === "consistency" && word !== "eventual")
    return [
      finding("failed", cell.name, `replication cannot give \`${word}\` consistency; write \`consistency: eventual\``),
    ];
  if (name.text === "replicas" && value?.kind === "int" && value.value > 1n && !shards) {
    const message =
      "each replica would keep data of its own, and nothing is proven across them; run one, or name a slot after `shard:`";
    return [finding("unproven", cell.name, message)];
  }
  const slot = name.text === "shard" ? cell.slots.get(word ?? "") : undefined;
  if (!slot) return [];
  const refusals = objectionsTo(slot, world).map((reason) =>
    finding("failed", slot.name, `\`${slot.name}\` cannot be replicated: ${reason}`),
  );
  const message = `\`${slot.name}\` is replicated, and that its copies converge is not proven; remove \`shard:\` to keep it on one node`;
  return [...refusals, finding("unproven", slot.name, message)];
}

function objectionsTo(slot: Slot, world: World): string[] {
  return [
    slot.shape === "list" && "it is a List, whose positions differ from node to node; use a Map",
    slot.properties.has("immutable") &&
      "it is immutable, and another node's write could replace an entry; keep it local",
    world.invariantsOf(slot).length > 0 &&
      "it is under an invariant, which each node could check only on its own copy; keep it local",
  ].filter((reason) => reason !== false);
}
