/** A small shop, served on a database of its own. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { served } from "../support";

export const shop = (edges = "placed -> review -> paid") => `cell Shop {
  cost { latency: 2s }
  state order { ${edges} }
  on go(id: String, to: String) { return transition(id, to) }
  on nap() { sleep(500) }
}`;

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "soma-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function servedShop(options: Parameters<typeof served>[1] = {}, source = shop()) {
  const directory = options.directory ?? scratchFolder();
  const server = await served(source, { dataDirectory: directory, ...options, directory });
  const headers = options.token ? { authorization: `Bearer ${options.token}` } : undefined;
  const go = (id: string, to: string) => server.post("/go", JSON.stringify({ id, to }), headers);
  return { ...server, directory, go };
}
