/** Logins, and NATS as a cluster. apps/cli/test/cluster.test.ts has TLS, whose authority is set for a process. */
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { operator } from "./credentials";
import { eventually, lacksNats, network, scratch } from "./network";
import { host, node, seeded, store } from "./nodes";

/** The servers of a NATS cluster must know each other's ports before they start. */
async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

describe.skipIf(lacksNats("The tests of connections to NATS"))("with NATS", () => {
  test("a login in the address is used and never shown, and a wrong one is refused", async () => {
    const { proxy } = await seeded('authorization { user: soma, password: "p@ss" }');
    const as = (login: string) => node({ seeds: [proxy.url.replace("//", `//${login}@`)] });
    expect((await as("soma:p%40ss")).status().connected).toBe(true);
    await expect(as("soma:wrong")).rejects.toThrow(`NATS at ${proxy.url} refuses this node`);
  });

  test("a tls:// address is never spoken to in the clear", async () => {
    const { proxy } = await seeded();
    const a = await node({ seeds: [proxy.url.replace("nats:", "tls:")] });
    expect([a.status().connected, a.warnings()]).toEqual([false, expect.stringMatching(/tls:.*: .*tls/i)]);
  });

  test("a credentials file is used however it was saved, and read again for each connection", async () => {
    const [ours, theirs, file] = [operator(), operator(), join(scratch(), "node.creds")];
    const { nats, seeds } = await seeded(ours.settings);
    const joined = () => node({ seeds }, host(store(), `[cluster]\ncredentials = ${JSON.stringify(file)}`));
    writeFileSync(file, theirs.credentials);
    await expect(joined()).rejects.toThrow("refuses this node");
    writeFileSync(file, ours.credentials);
    const a = await joined();
    writeFileSync(file, ours.credentials.trimEnd().replaceAll("\n", "\r\n"));
    const b = await joined();
    await a.call("put", "k", 1);
    await eventually(b.items).toEqual({ k: 1 });

    writeFileSync(file, theirs.credentials);
    await nats.stop("SIGKILL");
    await nats.start({ wiped: true, withSettings: theirs.settings });
    await a.call("put", "k", 2);
    await eventually(b.items).toEqual({ k: 2 });
  });

  const THREE_COPIES = "[cluster]\nstream_replicas = 3";

  test("with three copies of the stream, its leader may die", async () => {
    const ports = await freePorts(3);
    const routes = ports.map((port) => `"nats://127.0.0.1:${port}"`);
    const settings = (port: number) =>
      `server_name: n${port}\ncluster { name: test, listen: "127.0.0.1:${port}", routes: [${routes}] }`;
    const servers = await Promise.all(ports.map((port) => network(settings(port))));
    const seeds = await Promise.all(servers.map(async (server) => (await server.proxy()).url));
    const joined = () => node({ seeds }, host(store(), THREE_COPIES));
    const a = await joined();
    await a.call("put", "before", 1);
    await eventually(a.status).toMatchObject({ connected: true });
    await a.cluster.close();

    const [b, c] = await Promise.all([joined(), joined()]);
    const { cluster, config } = await (await servers[0].client()).streams.info("soma_slots_app");
    expect(config.num_replicas).toBe(3);
    await servers[ports.findIndex((port) => `n${port}` === cluster?.leader)].stop("SIGKILL");
    await b.call("put", "after", 2);
    await eventually(c.items).toEqual({ before: 1, after: 2 });
  });

  test("a lone server cannot keep three copies, and says so", async () => {
    const { seeds } = await seeded();
    await expect(node({ seeds }, host(store(), THREE_COPIES))).rejects.toThrow("cannot keep 3 copies of a stream");
  });
});

test.each([
  [{ seeds: ["127.0.0.1:1"] }, "", "`127.0.0.1:1` is no NATS address"],
  [{ nodeId: "" }, "", "a node's id must be 1 to 64 bytes"],
  [{}, `[cluster]\nname = "${"n".repeat(65)}"`, "the cluster's name must be 1 to 64 bytes"],
  [{ seeds: ["nats://127.0.0.1:1"] }, '[cluster]\ncredentials = "absent.creds"', "absent.creds, the credentials"],
])("%j with %j is refused before any connection", async (options, manifest, reason) => {
  const refusal = { name: "ClusterError", message: expect.stringContaining(reason) };
  await expect(node(options, host(store(), manifest))).rejects.toMatchObject(refusal);
});
