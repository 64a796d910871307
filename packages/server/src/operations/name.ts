/** What a service is called where it describes itself. */
import type { Service } from "../service";

export function nameOf({ program, surface }: Service): string {
  return program.manifest.package.name ?? surface.cell?.name ?? "Soma";
}
