import { memory } from "@soma/runtime";
import { describe, expect, test } from "vitest";
import { eventually, lacksNats } from "./network";
import { host, node, seeded, store } from "./nodes";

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

const on = (url: string) => `[peers]\nbus = "${url}"`;

describe.skipIf(lacksNats("The tests of events between programs"))("with NATS", () => {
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
        `${JSON.stringify({ format: 1, series: "s", serial: id + 1, name, from: ["x", "y"] })}\n${text}`,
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

  test("an event that is lost on its way is fetched again, though no other follows", async () => {
    const { nats, proxy } = await seeded();
    const own = await nats.proxy();
    const [a, b] = [await node({}, host(RECEIVER, on(proxy.url))), await node({}, host(RECEIVER, on(own.url)))];
    own.lose('"name":"ping"');
    await a.call("send_ping", 1);
    await eventually(b.items).toEqual(["ping 1"]);
    expect(b.warnings()).toContain("no events pass");
  });

  test("a full stream delays events, and one that drops unread events is complained of", async () => {
    const { nats, proxy } = await seeded();
    const [own, { streams }] = [await nats.proxy(), await nats.client()];
    const [a, b] = [await node({}, host(RECEIVER, on(proxy.url))), await node({}, host(RECEIVER, on(own.url)))];
    const send = (...numbers: number[]) => Promise.all(numbers.map((n) => a.call("send_ping", n)));
    await streams.update("soma_events", { max_msgs: 2, discard: "new" });
    await send(1, 2, 3);
    await eventually(a.warnings).toContain("the stream soma_events takes no more");
    await eventually(b.items).toEqual(["ping 1", "ping 2"]);
    await streams.update("soma_events", { discard: "old" });
    await eventually(b.items).toEqual(["ping 1", "ping 2", "ping 3"]);

    own.cut();
    await eventually(b.status).toMatchObject({ connected: false });
    await send(4, 5, 6);
    await eventually(async () =>
      (await streams.getMessage("soma_events", { last_by_subj: "soma.events" }))?.string(),
    ).toMatch(/\[6]$/);
    own.heal();
    await eventually(b.items).toEqual(["ping 1", "ping 2", "ping 3", "ping 5", "ping 6"]);
    expect(b.warnings()).toContain("peer bus dropped events before this node had read them");
  });

  test("an event that is emitted after a failed join waits for the next one", async () => {
    const { proxy, seeds } = await seeded();
    const hosting = host(store() + RECEIVER, on(proxy.url));
    const first = await node({ seeds, nodeId: "a" }, host(RECEIVER + store(), on(proxy.url)));
    await expect(node({ seeds, nodeId: "a" }, hosting)).rejects.toThrow("another live node");
    await (await hosting).call("send_ping", 1);
    await node({ seeds, nodeId: "b" }, hosting);
    await eventually(first.items).toEqual(["ping 1"]);
  });

  test("renaming a cell neither repeats the events that were heard nor strands those that wait", async () => {
    const [{ proxy }, storage] = [await seeded(), memory()];
    const named = (cell: string) => host(`cell ${cell} { on hello() { 1 } } ${RECEIVER}`, on(proxy.url), storage);
    const [a, before] = [await node({}, host(RECEIVER, on(proxy.url))), await node({}, named("Api"))];
    await a.call("send_ping", 1);
    await eventually(before.items).toEqual(["ping 1"]);
    await before.cluster.close();
    await before.call("send_ping", 2);

    const after = await node({}, named("Web"));
    await eventually(a.items).toEqual(["ping 1", "ping 2"]);
    await a.call("send_ping", 3);
    await eventually(after.items).toEqual(["ping 1", "ping 2", "ping 3"]);
  });
});
