/** What a `scale` section asks for, against what replication can keep: the last write wins, eventually. */
import { type Cell, locate } from "@soma/lang";
import { objectionsTo, scaleSettingsOf, shardOf } from "@soma/lang/internal";
import type * as syntax from "@soma/lang/syntax";
import { programCells } from "../code/entry-points";
import type { Finding, Verdict } from "../findings";
import type { World } from "../flow/run";

export function scaleFindings(world: World): Finding[] {
  return programCells(world.program).flatMap((cell) => {
    const settings = scaleSettingsOf(cell);
    const shards = settings.some(({ name }) => name.text === "shard");
    return settings.flatMap((setting) => judgeSetting(setting, shards, cell));
  });
}

function judgeSetting(setting: syntax.Setting, shards: boolean, cell: Cell): Finding[] {
  const { name, values, span } = setting;
  const [value] = values;
  const finding = (verdict: Verdict, subject: string, message: string): Finding => ({
    property: "scale",
    verdict,
    cell: cell.name,
    subject,
    message,
    location: locate(span),
  });
  if (name.text === "replicas" && value?.kind === "int" && value.value > 1n && !shards) {
    const message =
      "each replica would keep data of its own, and nothing is proven across them; run one, or name a slot after `shard:`";
    return [finding("unproven", cell.name, message)];
  }
  const slot = shardOf(setting, cell);
  const refusals = objectionsTo(setting, cell).map((reason) => finding("failed", (slot ?? cell).name, reason));
  if (!slot) return refusals;
  const message = `\`${slot.name}\` is replicated, and that its copies converge is not proven; remove \`shard:\` to keep it on one node`;
  return [...refusals, finding("unproven", slot.name, message)];
}
