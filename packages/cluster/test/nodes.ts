/** Nodes in the test's own process. apps/cli/test/cluster.test.ts has whole servers. */
import { check, memoryFiles } from "@soma/lang";
import { memory } from "@soma/runtime";
import { hostProgram } from "@soma/runtime/hosting";
import { expect, onTestFinished } from "vitest";
import { type ClusterOptions, joinCluster } from "../src";
import { network } from "./network";

export const store = (type = "Any", property = "[persistent]") => `cell Store {
    memory { items: Map<String, ${type}> ${property} }
    scale { shard: items }
    on put(key: String, value: Any) { items.set(key, value) }
    on put_large(keys: Int, size: Int) { for i in range(0, keys) { items.set("k{i}", pad_left("", size, "x")) } }
    on put_many(keys: Int) { for i in range(0, keys) { items.set("k{i}", i) } }
    on count_items() { return items.len }
    on everything() { return items }
}`;

export function host(source: string, manifest = "", storage = memory()) {
  const { program, diagnostics } = check("app.cell", memoryFiles({ "app.cell": source, "soma.toml": manifest }));
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  return hostProgram(program, { storage });
}

export async function node(options: ClusterOptions, hosting = host(store())) {
  const [runtime, lines] = [await hosting, [] as string[]];
  const log = { info() {}, warn: (message: string) => void lines.push(message) };
  const cluster = await joinCluster(runtime, { heartbeat: 250, log, ...options });
  onTestFinished(() => cluster.close());
  await cluster.linkPeers();
  const call = runtime.call.bind(runtime);
  const [items, warnings] = [() => call("everything"), () => lines.join("\n")];
  return { cluster, call, items, warnings, status: () => cluster.status() };
}

export async function seeded(settings?: string) {
  const nats = await network(settings);
  const proxy = await nats.proxy();
  return { nats, proxy, seeds: [proxy.url] };
}
