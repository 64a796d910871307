/** Nodes in the test's own process, around a real NATS server. apps/cli/test/cluster.test.ts has whole servers. */
import { check, memoryFiles } from "@soma/lang";
import { memory } from "@soma/runtime";
import { hostProgram } from "@soma/runtime/hosting";
import { describe, expect, onTestFinished, test } from "vitest";
import { type ClusterOptions, joinCluster } from "../src";
import { eventually, lacksNats, network } from "./network";

const store = (type = "Any") => `cell Store {
    memory { items: Map<String, ${type}> [persistent] }
    scale { shard: items }
    on put(key: String, value: Any) { items.set(key, value) }
    on put_large(keys: Int, size: Int) { for i in range(0, keys) { items.set("k{i}", pad_left("", size, "x")) } }
    on count_items() { return items.len }
    on everything() { return items }
}`;

function host(source: string, manifest = "", storage = memory()) {
  const { program, diagnostics } = check("app.cell", memoryFiles({ "app.cell": source, "soma.toml": manifest }));
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  return hostProgram(program, { storage });
}

async function node(options: ClusterOptions, hosting = host(store())) {
  const [runtime, lines] = [await hosting, [] as string[]];
  const log = { info() {}, warn: (message: string) => void lines.push(message) };
  const cluster = await joinCluster(runtime, { heartbeat: 250, log, ...options });
  onTestFinished(() => cluster.close());
  await cluster.linkPeers();
  const call = runtime.call.bind(runtime);
  const [items, warnings] = [() => call("everything"), () => lines.join("\n")];
  return { cluster, call, items, warnings, status: () => cluster.status() };
}

async function seeded(settings?: string) {
  const nats = await network(settings);
  const proxy = await nats.proxy();
  return { nats, proxy, seeds: [proxy.url] };
}

describe.skipIf(lacksNats("The tests of @soma/cluster"))("with NATS", () => {
  test("an update that does not fit is skipped, and taken once the program has changed", async () => {
    const { nats, seeds } = await seeded();
    const storage = memory();
    const [wide, narrow] = [await node({ seeds }), await node({ seeds }, host(store("Int"), "", storage))];
    await (await nats.client()).stream.publish("soma.app.slots.x.y", "not a message");
    await wide.call("put", "text", "seven");
    await wide.call("put", "number", 7);
    await eventually(narrow.items).toEqual({ number: 7 });
    expect(narrow.warnings()).toMatch(/skipped message 1 .*\n.*'Store.items' \(key "text"\): expected Int/);
    await narrow.cluster.close();
    expect(await (await node({ seeds }, host(store(), "", storage))).items()).toEqual({ number: 7, text: "seven" });
  });

  test("clusters of different names stay apart, whatever is in a name or an id", async () => {
    const { seeds } = await seeded();
    const named = (name: string, nodeId: string) =>
      node({ seeds, nodeId }, host(store(), `[cluster]\nname = "${name}"`));
    const [a, other] = [await named("my shop.>", "é.*"), await named("my_20shop_2e_3e", "é.*")];
    await a.call("put", "k", 1);
    await other.call("put", "k", 2);
    const b = await named("my shop.>", "b");
    await eventually(b.items).toEqual({ k: 1 });
    await eventually(() => b.status().members).toMatchObject([{ id: "b" }, { id: "é.*" }]);
    expect(other.status().members).toHaveLength(1);
  });

  test("a write that is too large for the server raises range, and an older one waits without holding others up", async () => {
    const { nats, seeds } = await seeded("max_payload: 8192");
    const offline = await host(store());
    await expect(offline.call("put_large", 1, 2 ** 20)).rejects.toMatchObject({ kind: "range" });
    await offline.call("put_large", 1, 9000);
    const [a, b] = [await node({ seeds }, Promise.resolve(offline)), await node({ seeds })];
    const tooLarge = { kind: "range", message: expect.stringContaining("the limit is 8192") };
    await expect(a.call("put", "large", "é".repeat(4000))).rejects.toMatchObject(tooLarge);
    await a.call("put", "fits", "x".repeat(7600));
    await eventually(() => b.call("count_items")).toBe(1);
    expect(a.warnings()).toContain(`'Store.items' (key "k0") is too large for this NATS server`);

    await nats.stop("SIGTERM");
    await nats.start({ withSettings: "" });
    await eventually(() => b.call("count_items")).toBe(2);
  });

  test("a new node catches up on more bytes than the server would queue for it", async () => {
    const { seeds } = await seeded();
    const a = await node({ seeds });
    await a.call("put_large", 80, 1_000_000);
    await eventually(a.status).toMatchObject({ outbox: 0, lag: 0 });
    const b = await node({ seeds });
    await eventually(() => b.call("count_items")).toBe(80);
  });

  test("a late, stale publish does not keep the place of a newer write in the stream", async () => {
    const { nats, seeds } = await seeded();
    const [a, { streams, stream }] = [await node({ seeds }), await nats.client()];
    const last = () => streams.getMessage("soma_slots_app", { last_by_subj: "soma.app.slots.>" });
    const lastValue = async () => (await last())?.string().split("\n")[1];
    await a.call("put", "k", 1);
    await eventually(lastValue).toBe("1");
    const stale = await last();
    await a.call("put", "k", 2);
    await eventually(lastValue).toBe("2");
    await stream.publish(stale?.subject ?? "", stale?.data);
    await eventually(lastValue).toBe("2");
    expect(await a.items()).toEqual({ k: 2 });
  });

  test("a stream that is deleted under a live node is made and filled again", async () => {
    const { nats, seeds } = await seeded();
    const [a, { streams }] = [await node({ seeds }), await nats.client()];
    const messages = async () => (await streams.info("soma_slots_app").catch(() => undefined))?.state.messages;
    await a.call("put", "k", 1);
    await eventually(messages).toBe(1);
    await streams.delete("soma_slots_app");
    await eventually(messages).toBe(1);
  });

  test("a node that may not schedule never leads, and one that is cut off leads itself", async () => {
    const { nats, seeds } = await seeded();
    const own = await nats.proxy();
    const a = await node({ seeds, nodeId: "a", candidacy: { leads: false, watch: () => () => undefined } });
    const [b, c] = [await node({ seeds, nodeId: "b" }), await node({ seeds: [own.url], nodeId: "c" })];
    const leads = () => [a, b, c].map(({ cluster }) => cluster.leadership.leads);
    await eventually(leads).toEqual([false, true, false]);
    own.silence();
    await eventually(leads).toEqual([false, true, true]);
    expect(c.status().members).toMatchObject([{ id: "c" }]);
    own.heal();
    await eventually(leads).toEqual([false, true, false]);
  });

  test("a node that finds its id taken only later keeps its writes until the id is free", async () => {
    const { nats, seeds } = await seeded();
    const own = await nats.proxy();
    own.cut();
    const [first, twin] = [await node({ seeds, nodeId: "a" }), await node({ seeds: [own.url], nodeId: "a" })];
    await twin.call("put", "k", 1);
    own.heal();
    await eventually(twin.warnings).toContain("another live node of `app` has the id `a`");
    await first.cluster.close();
    await eventually((await node({ seeds })).items).toEqual({ k: 1 });
  });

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

  const RECEIVER = `
    cell type Money { variants { Cents(Int) } }
    cell First {
        memory { heard: List [persistent] }
        on paid(amount: Int, note: Map) { heard.push(amount) }
        on typed(money: Any) { heard.push("{money}") }
        on ping(n: Int) { heard.push("ping {n}") }
        on secret() { heard.push("secret") }
        on start() { heard.push("start") }
        on _private() { heard.push("private") }
        on send_ping(n: Int) { emit ping(n) }
        on everything() { return heard }
    }
    cell Second { on paid(amount: Int, note: Map) { require amount > 0 else negative } }`;

  test("a receiver admits only what it accepts or emits, and runs all of an event's listeners or none", async () => {
    const { nats, proxy } = await seeded();
    const manifest = `[peers]\nbus = "${proxy.url}"\n[bus]\naccept = ["paid", "typed", "start", "_private"]`;
    const [a, b] = [await node({}, host(RECEIVER, manifest)), await node({}, host(RECEIVER, manifest))];
    await a.call("send_ping", 1);
    await eventually(b.items).toEqual(["ping 1"]);

    const { stream } = await nats.client();
    const cents = (payload: string) => `[{"type":"Money","variant":"Cents","payload":[${payload}]}]`;
    const events = [["secret"], ["start"], ["_private"], ["paid"], ["paid", '["5"]'], ["paid", "[-5]"], ["paid", "5"]];
    for (const [id, [name, text = "[]"]] of [
      ...events,
      ["typed", cents('"x"')],
      ["typed", cents("3")],
      ["paid", "[5]"],
    ].entries()) {
      await stream.publish(
        "soma.events",
        `${JSON.stringify({ format: 1, id: `${id}`, name, from: ["x", "y"] })}\n${text}`,
      );
    }
    for (const each of [a, b]) await eventually(each.items).toEqual(["ping 1", "Cents(3)", 5]);
    await eventually(() => b.warnings().match(/dropped the event '\w+' from x: error\[\w+/g)?.length).toBe(5);
    expect(b.warnings()).toContain("skipping events 'secret': this program does not admit them");
    expect(b.warnings()).toContain("error[negative]");
  });

  test("each peer gets every event in order, and one that is down holds up no other", async () => {
    const [near, far] = [await seeded(), await seeded()];
    const peers = (...links: (typeof near)[]) =>
      `[peers]\n${links.map(({ seeds }, i) => `p${i} = "${seeds}"`).join("\n")}`;
    const [sender, ofNear, ofFar, ofBoth] = await Promise.all(
      [[near, far], [near], [far], [far, near]].map((links) => node({}, host(RECEIVER, peers(...links)))),
    );
    far.proxy.cut();
    for (const n of [1, 2, 3]) await sender?.call("send_ping", n);
    await eventually(() => ofNear?.items()).toEqual(["ping 1", "ping 2", "ping 3"]);
    await eventually(() => sender?.status()).toMatchObject({
      outbox: 3,
      peers: [{ connected: true }, { connected: false }],
    });
    far.proxy.heal();
    await eventually(() => ofFar?.items()).toEqual(["ping 1", "ping 2", "ping 3"]);
    await eventually(() => sender?.status().outbox).toBe(0);
    await eventually(() => ofBoth?.status()).toMatchObject({ connected: true, lag: 0 });
    expect(await ofBoth?.items()).toEqual(["ping 1", "ping 2", "ping 3"]);
  });

  test("joining a cluster forwards no events", async () => {
    const { nats, seeds } = await seeded();
    const source = store().replace("on everything", 'on send() { emit put("k", 1) }\n on everything');
    const [a, b] = [await node({ seeds }, host(source)), await node({ seeds }, host(source))];
    await a.call("send");
    await eventually(b.items).toEqual({ k: 1 });
    expect(await (await nats.client()).streams.names().next()).not.toContain("soma_events");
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
