/** The programs that the page offers. It opens with the first. */
import bank from "../../../examples/bank/app.cell";
import bankManifest from "../../../examples/bank/soma.toml";
import escrow from "../../../examples/escrow/app.cell";
import escrowManifest from "../../../examples/escrow/soma.toml";
import interlock from "../../../examples/interlock/app.cell";
import interlockManifest from "../../../examples/interlock/soma.toml";
import orders from "../example/app.cell";
import ordersManifest from "../example/soma.toml";
import type { Texts } from "./analysis/analysis";

export const FIRST_EXAMPLE: Texts = { "app.cell": orders, "soma.toml": ordersManifest };

export const EXAMPLES: ReadonlyMap<string, Texts> = new Map([
  ["Orders, with a bug", FIRST_EXAMPLE],
  ["Escrow", { "app.cell": escrow, "soma.toml": escrowManifest }],
  ["Bank", { "app.cell": bank, "soma.toml": bankManifest }],
  ["Interlock", { "app.cell": interlock, "soma.toml": interlockManifest }],
]);
