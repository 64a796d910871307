/** The names of the program that `soma.toml` mentions. */
import type { Manifest, ManifestName } from "@soma/lang";

export function manifestNames({ verify }: Manifest): Record<"cells" | "states", readonly ManifestName[]> {
  const states = [
    [verify.eventually, verify.never, verify.always],
    verify.after.flatMap((table) => [[table.state], table.never, table.eventually]),
    verify.before.flatMap((table) => [[table.state], table.requires, table.requiresAll]),
  ].flat(2);
  return { cells: verify.cells, states };
}
