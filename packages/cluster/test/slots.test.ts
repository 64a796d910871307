import { memory } from "@soma/runtime";
import { describe, expect, test } from "vitest";
import { eventually, lacksNats } from "./network";
import { host, node, seeded, store } from "./nodes";

describe.skipIf(lacksNats("The tests of replicated slots"))("with NATS", () => {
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
    expect(a.warnings()).toContain(`'Store.items' (key "k0") is too large for messages of 8192 bytes`);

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

  test("any key arrives, however long, and whatever a subject could not hold", async () => {
    const { seeds } = await seeded();
    const a = await node({ seeds });
    const keys = ["", " ", ".", "*", ">", "a\0b", "a\0c", "\r\nPUB x 0\r\n", "\uffff", "😀".repeat(100_000)];
    for (const [value, key] of keys.entries()) await a.call("put", key, value);
    await expect(a.call("put", "k".repeat(2 ** 20), 1)).rejects.toMatchObject({ kind: "range" });
    await eventually((await node({ seeds })).items).toEqual(Object.fromEntries(keys.map((key, value) => [key, value])));
  });

  test("a late publish from a connection that was given up displaces no newer write", async () => {
    const { nats, proxy, seeds } = await seeded();
    const [a, { streams }] = [await node({ seeds }), await nats.client()];
    const last = async () =>
      (await streams.getMessage("soma_slots_app", { last_by_subj: "soma.app.slots.>" }))?.string();
    const old = proxy.hold();
    await a.call("put", "k", "stale");
    await eventually(old.text).toContain('"stale"');
    await a.call("put", "k", "new");
    old.hangUp();
    await eventually(last).toContain('"new"');
    await a.cluster.close();
    await old.deliver();
    await eventually(last).toContain('"stale"');
    expect(await (await node({ seeds })).items()).toEqual({ k: "new" });
  });

  test("a listener on every subject stops no node", async () => {
    const { nats, seeds } = await seeded();
    const { connection } = await nats.client();
    connection.subscribe("soma.app.claims.>");
    await connection.flush();
    const [a, b] = await Promise.all([node({ seeds }), node({ seeds })]);
    await a.call("put", "k", 1);
    await eventually(b.items).toEqual({ k: 1 });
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

  test("a node whose stream is full stays connected, says so once, and sends when there is room", async () => {
    const { nats, seeds } = await seeded();
    const [a, b, { streams }] = [await node({ seeds }), await node({ seeds }), await nats.client()];
    await streams.update("soma_slots_app", { max_msgs: 3, discard: "new" });
    await a.call("put_many", 10);
    await eventually(a.status).toMatchObject({ outbox: 7, connected: true });
    await eventually(() => b.call("count_items")).toBe(3);
    await streams.update("soma_slots_app", { max_msgs: -1 });
    await eventually(() => b.call("count_items")).toBe(10);
    expect(a.warnings().match(/takes no more: maximum messages|no slots pass/g)).toHaveLength(1);
  });

  test("a key above the stream's own size limit holds up no other", async () => {
    const { nats, seeds } = await seeded();
    const [a, b, { streams }] = [await node({ seeds }), await node({ seeds }), await nats.client()];
    await streams.update("soma_slots_app", { max_msg_size: 2000 });
    await Promise.all([a.call("put", "a", "x".repeat(3000)), a.call("put_many", 1500)]);
    await eventually(() => b.call("count_items")).toBe(1500);
    await eventually(a.status).toMatchObject({ outbox: 1, connected: true });
    await expect(a.call("put", "b", "x".repeat(3000))).rejects.toMatchObject({ kind: "range" });
  });

  test("a node that stops sends its outbox first, and says what it could not", async () => {
    const { proxy, seeds } = await seeded();
    const inMemory = () => node({ seeds }, host(store("Int", "[ephemeral]")));
    const a = await inMemory();
    await a.call("put_many", 5000);
    await a.cluster.close();
    const b = await inMemory();
    expect([await b.call("count_items"), a.warnings()]).toEqual([5000, ""]);
    proxy.silence();
    await b.call("put", "k", 1);
    await b.cluster.close();
    expect(b.warnings()).toContain("stopping with keys or events that NATS has not taken: 1.");
  });

  test("a slot that was erased by itself is filled again before the node has joined", async () => {
    const [{ seeds }, storage] = [await seeded(), memory()];
    const a = await node({ seeds }, host(store(), "", storage));
    await a.call("put", "k", 1);
    await a.cluster.close();
    await (await host(store().replace(/scale .*/, ""), "", storage)).run(["count_items"], { fresh: true });
    expect(await (await node({ seeds }, host(store(), "", storage))).items()).toEqual({ k: 1 });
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

  test("joining a cluster forwards no events", async () => {
    const { nats, seeds } = await seeded();
    const source = store().replace("on everything", 'on send() { emit put("k", 1) }\n on everything');
    const [a, b] = [await node({ seeds }, host(source)), await node({ seeds }, host(source))];
    await a.call("send");
    await eventually(b.items).toEqual({ k: 1 });
    expect(await (await nats.client()).streams.names().next()).not.toContain("soma_events");
  });
});
