/** Clusters of real `soma serve` processes, each with its own data, around a real NATS server. */
import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { eventually, lacksNats, type Network, network } from "../../../packages/cluster/test/network";
import { somaServe } from "./serving";
import { folder, isInstalled, soma, somaAsync } from "./soma";

const STORE = `
cell type Shape { variants { Dot  Pair(Int, Float)  Box { side: Float, tags: List } } }

cell Store {
    memory {
        items: Map<String, Any> [persistent]
        cache: Map<String, Int>
        own: Map<String, Int> [persistent]
        ticks: Map<String, Int>
    }
    scale { shard: items  shard: cache  consistency: eventual }

    every 50ms { ticks.set("runs", (ticks.get("runs") ?? 0) + 1) }

    on put(key: String, value: Any) { items.set(key, value) }
    on drop(key: String) { return items.delete(key) }
    on everything() { return items }
    on tick_count() { return ticks.get("runs") ?? 0 }

    on fill() {
        items.set("ints", [0, -7, 9007199254740993, -123456789012345678901234567890])
        items.set("floats", [2.0, -0.0, 0.1, 1e308 * 10.0, 1e308 * 10.0 - 1e308 * 10.0])
        items.set("texts", ["", "\\{\\"map\\": []}", "two\\nlines", "é😀"])
        items.set("others", [true, (), [[]], map("z", 1, "a", map())])
        items.set("variants", [Dot, Pair(1, 2.0), Box { side: 3.0, tags: [Dot] }])
        items.set("a key.with * > \\n 😀", 1)
        items.set("", 2)
        cache.set("in memory", 3)
        own.set("local", 4)
        Other.put_other("ints", "the other cell's")
    }
    on shown() {
        let typed = items.entries |> map(e => "{e.key}: {e.value} {_types(e.value)}")
        return map("items", typed, "cache", cache, "own", own, "other", Other.other_items())
    }
    on _types(value: Any) { return if type_of(value) == "List" { value |> map(x => type_of(x)) } else { [] } }

    on fail_whole() {
        items.set("failed", 1)
        fail("no", "on purpose")
    }
    on fail_part() {
        let attempt = try { fail_whole() }
        items.set("kept", attempt.kind)
    }
}

cell Other {
    memory { items: Map<String, String> [persistent] }
    scale { shard: items }
    on put_other(key: String, value: String) { items.set(key, value) }
    on other_items() { return items }
}`;

/** A folder, and a way to NATS that is its alone. */
async function machine(nats: Network, id: string, source = STORE) {
  const [directory, proxy] = [folder({ "app.cell": source }), await nats.proxy()];
  const serve = (args: string[]) => somaServe(directory, args, { SOMA_NODE_ID: id });
  let server = await serve(["--join", proxy.url]);
  const get = async (path: string) => (await fetch(server.url + path)).text();
  return {
    directory,
    proxy,
    get,
    log: () => server.output.stderr,
    banner: () => server.output.stdout,
    stop: (signal: NodeJS.Signals) => server.stop(signal),
    items: async () => JSON.parse(await get("/everything")),
    shown: async () => (await server.post("/shown")).json,
    ticks: async () => JSON.parse(await get("/tick_count")).result as number,
    status: async () => JSON.parse(await get("/__soma/health")).cluster,
    post: async (path: string, status = 200) => expect((await server.post(path)).status).toBe(status),
    async start(args = ["--join", proxy.url]) {
      server = await serve(args);
    },
  };
}

type Machine = Awaited<ReturnType<typeof machine>>;

function three(nats: Network) {
  return Promise.all([machine(nats, "a"), machine(nats, "b"), machine(nats, "c")]);
}

async function allHold(machines: Machine[], items: object) {
  for (const each of machines) await eventually(each.items).toEqual(items);
  for (const each of machines) await eventually(each.status).toMatchObject({ connected: true, lag: 0, outbox: 0 });
}

describe.skipIf(lacksNats("The tests of `soma serve` in a cluster"))("with NATS", () => {
  test("what commits arrives intact, and nothing else does", async () => {
    const nats = await network();
    const [a, b, c] = await three(nats);
    expect(a.banner()).toMatch(/cluster: {3}app, as node a, connected, \d members?\n/);
    await a.post("/fail_whole", 400);
    await a.post("/fail_part");
    await a.post("/fill");

    const original = await a.shown();
    expect(original).toMatchObject({ cache: { "in memory": 3 }, other: { ints: "the other cell's" } });
    expect(original.items.join("\n")).toMatch(/floats: \[2\.0, -0\.0, 0\.1, inf, NaN\].*9007199254740993.*kept: no/s);
    for (const each of [b, c]) await eventually(each.shown).toEqual({ ...original, own: {} });

    // Ten keys were kept, and a message for the rolled-back one would be an eleventh.
    const { streams, stream } = await nats.client();
    await eventually(a.status).toMatchObject({ outbox: 0 });
    expect((await streams.info("soma_slots_app")).state.messages).toBe(10);

    for (const slot of ["Store.own", "Store.cache"]) {
      const head = { format: 1, slot, key: "outsider", counter: 1, writer: "x" };
      await stream.publish(`soma.app.slots.${slot}.x`, `${JSON.stringify(head)}\n5`);
    }
    await eventually(b.shown).toMatchObject({ cache: { outsider: 5 } });
    expect((await b.shown()).own).toEqual({});
    await eventually(b.log).toContain("skipping updates of 'Store.own': this program does not replicate it");

    // A slot in memory is filled again from the stream, before the first request.
    await c.stop("SIGKILL");
    await c.start();
    expect((await c.shown()).cache).toEqual({ "in memory": 3, outsider: 5 });
  });

  test("both sides of a partition converge, and neither stale data nor a new node brings a key back", async () => {
    const nats = await network();
    const [a, b, c] = await three(nats);
    for (const key of ["both", "left", "right", "revived"]) await a.post(`/put/${key}/0`);
    await allHold([a, b, c], { both: 0, left: 0, right: 0, revived: 0 });
    const backup = join(folder(), "backup.db");
    expect(await somaAsync(c.directory, ["data", "backup", "app.cell", backup])).toMatchObject({ status: 0 });

    c.proxy.cut();
    await c.post("/put/both/1");
    await a.post("/put/both/2");
    await a.post("/drop/left");
    await c.post("/drop/right");
    await b.post("/drop/revived");
    await c.post("/put/revived/3");
    await c.post("/put/new/4");
    await allHold([a, b], { both: 2, right: 0 });
    expect(await c.items()).toEqual({ both: 1, left: 0, revived: 3, new: 4 });
    await eventually(c.status).toMatchObject({ connected: false, outbox: 4 });
    expect(await c.get("/__soma/metrics")).toMatch(/^soma_cluster_connected 0$.*^soma_cluster_outbox_depth 4$/ms);
    c.proxy.heal();
    await allHold([a, b, c], { both: 2, revived: 3, new: 4 });

    // The backup holds both deleted keys, and lacks this node's own later writes.
    await c.stop("SIGTERM");
    rmSync(join(c.directory, ".soma_data"), { recursive: true });
    cpSync(backup, join(c.directory, ".soma_data/soma.db"));
    const [newcomer] = await Promise.all([machine(nats, "d"), c.start()]);
    expect(await newcomer.items()).toEqual({ both: 2, revived: 3, new: 4 });
    await c.post("/put/new/5");
    await allHold([a, b, c, newcomer], { both: 2, revived: 3, new: 5 });
  });

  test("no acknowledged write is lost to a crash, to NATS restarting or being wiped, or to a missed update", async () => {
    const nats = await network();
    const [a, b, c] = await three(nats);

    // The node believes that it is connected, so it dies with its publish under way.
    a.proxy.silence();
    await a.post("/put/crashed/1");
    await a.stop("SIGKILL");
    a.proxy.heal();
    expect(await b.items()).toEqual({});
    await a.start();
    await allHold([a, b, c], { crashed: 1 });

    await nats.stop("SIGKILL");
    await b.post("/put/restarted/2");
    await b.post("/put/deleted/0");
    await nats.start();
    await allHold([a, b, c], { crashed: 1, restarted: 2, deleted: 0 });

    // Only the lost stream had these two changes for c.
    c.proxy.cut();
    await a.post("/put/wiped/3");
    await a.post("/drop/deleted");
    await allHold([a, b], { crashed: 1, restarted: 2, wiped: 3 });
    await nats.stop("SIGKILL");
    await nats.start({ wiped: true });
    c.proxy.heal();
    await allHold([a, b, c], { crashed: 1, restarted: 2, wiped: 3 });

    c.proxy.cut();
    await a.post("/put/missed/4");
    await allHold([a, b], { crashed: 1, restarted: 2, wiped: 3, missed: 4 });
    const { streams } = await nats.client();
    await streams.purge("soma_slots_app");
    c.proxy.heal();
    await allHold([a, b, c], { crashed: 1, restarted: 2, wiped: 3, missed: 4 });
    await eventually(() => a.log() + b.log()).toContain("'Store.items' differs from node c's in 1 of 64 parts");
  });

  test("the lowest live id runs the ticks, and a successor does when it dies", async () => {
    const [a, b, c] = await three(await network());
    const members = (...ids: string[]) => ids.map((id) => ({ id }));
    for (const each of [a, b, c]) {
      await eventually(each.status).toMatchObject({ leader: "a", members: members("a", "b", "c") });
    }
    expect(await b.get("/__soma/metrics")).toMatch(/^soma_leader 0$.*^soma_cluster_members 3$/ms);
    expect(await b.get("/__soma/")).toMatch(/<td>a<\/td><td>[^/]*runs the ticks.*<td>b<\/td><td>[^/]*this node/s);

    // Each may have led for a moment, if it started first.
    const [ofA, ofB, ofC] = [await a.ticks(), await b.ticks(), await c.ticks()];
    await eventually(a.ticks).toBeGreaterThan(ofA + 3);
    expect([await b.ticks(), await c.ticks()]).toEqual([ofB, ofC]);

    await a.stop("SIGKILL");
    await eventually(b.ticks).toBeGreaterThan(ofB + 3);
    await eventually(c.status).toMatchObject({ leader: "b", members: members("b", "c") });
    expect(await c.ticks()).toBe(ofC);
  });

  test("older data, `soma run` and `--fresh` lose nothing, and a copied folder cannot pass for its original", async () => {
    const nats = await network();
    const [first, second] = await Promise.all([nats.proxy(), nats.proxy()]);
    const old = folder({ "app.cell": STORE.replaceAll(/scale \{.*\}/g, "") });
    const run = async (...words: string[]) =>
      expect(await somaAsync(old, ["run", ...words])).toMatchObject({ status: 0 });
    await run("put", "early", "1");
    writeFileSync(join(old, "app.cell"), STORE);
    const [original, b] = await Promise.all([somaServe(old, [], { SOMA_SEEDS: first.url }), machine(nats, "b")]);
    await run("put", "beside", "2");
    await allHold([b], { early: 1, beside: 2 });

    const copy = folder({ "app.cell": STORE });
    await somaAsync(old, ["data", "backup", "app.cell", join(copy, ".soma_data/soma.db")]);
    const refused = await somaAsync(copy, ["serve", "--port", "0", "--join", second.url]);
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/has the id `\w+`.*SOMA_NODE_ID/) });

    await original.stop("SIGTERM");
    await run("--fresh", "put", "beside", "3");
    const again = await somaServe(old, ["--join", first.url]);
    expect((await again.post("/everything")).json).toEqual({ early: 1, beside: 3 });
    await allHold([b], { early: 1, beside: 3 });
  });

  test("two servers on one folder are two nodes, if each has an id", async () => {
    const nats = await network();
    const [a, b] = await Promise.all([machine(nats, "a"), machine(nats, "b")]);
    const beside = await somaServe(a.directory, ["--join", a.proxy.url], { SOMA_NODE_ID: "a2" });
    await beside.post("/put/beside/1");
    await b.post("/put/far/2");
    await allHold([a, b], { beside: 1, far: 2 });

    // One has read past these for the folder, and the other still needs them for its memory.
    await beside.stop("SIGTERM");
    await b.post("/fill");
    await eventually(a.shown).toMatchObject({ cache: { "in memory": 3 } });
    const again = await somaServe(a.directory, ["--join", a.proxy.url], { SOMA_NODE_ID: "a2" });
    expect((await again.post("/shown")).json).toEqual(await a.shown());
  });

  test.runIf(isInstalled("openssl", "the test of tls://"))("a tls:// server must prove its address", async () => {
    const serverFor = async (name: string) => {
      const keys = folder();
      const request = `req -x509 -newkey ed25519 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext subjectAltName=${name}`;
      execFileSync("openssl", request.split(" "), { cwd: keys, stdio: "ignore" });
      const nats = await network(`tls { cert_file: "${keys}/cert.pem", key_file: "${keys}/key.pem" }`);
      const address = (await nats.proxy()).url.replace("nats:", "tls:");
      const env = { NODE_EXTRA_CA_CERTS: join(keys, "cert.pem") };
      return () => somaServe(folder({ "app.cell": STORE }), ["--join", address], env);
    };
    const [genuine, other] = await Promise.all([serverFor("IP:127.0.0.1"), serverFor("DNS:localhost")]);
    const [a, b, misled] = await Promise.all([genuine(), genuine(), other()]);
    await a.post("/put/k/1");
    await eventually(async () => (await b.post("/everything")).json).toEqual({ k: 1 });
    await misled.printed("stderr", /no slots pass through tls:.*does not match certificate/);
  });

  test("only a program that has something to exchange loads the code for it", async () => {
    const { url } = await (await network()).proxy();
    const loadsCluster = async (source: string) => {
      const NODE_V8_COVERAGE = folder();
      const server = await somaServe(folder({ "app.cell": source }), ["--join", url], { NODE_V8_COVERAGE });
      await server.stop("SIGTERM");
      const reports = readdirSync(NODE_V8_COVERAGE).map((name) => readFileSync(join(NODE_V8_COVERAGE, name), "utf8"));
      return ["joinCluster", "jetstreamManager"].map((name) => reports.join().includes(`"functionName":"${name}"`));
    };
    expect(await loadsCluster(STORE.replaceAll(/scale \{.*\}/g, ""))).toEqual([false, false]);
    expect(await loadsCluster(STORE)).toEqual([true, true]);
  });

  test("an event sent while the receiver is down takes effect once when it returns", async () => {
    const nats = await network();
    const [out, into] = await Promise.all([nats.proxy(), nats.proxy()]);
    const shop = folder({
      "soma.toml": `[package]\nname = "shop"\n[peers]\nbus = "${out.url}"`,
      "app.cell": `cell Shop {
        on start() { emit sold("from a start hook") }
        on sell(item: String) { emit sold(item)  require item != "refused" else no }
      }`,
    });
    const books = folder({
      "soma.toml": `[package]\nname = "books"\n[peers]\nbus = "${into.url}"\n[bus]\naccept = ["sold"]`,
      "app.cell": `cell Books {
        memory { sales: List<String> [persistent] }
        on sold(item: String) { sales.push(item) }
        on all_sales() { return sales }
      }`,
    });
    let [sender, receiver] = await Promise.all([somaServe(shop), somaServe(books)]);
    const sales = async () => (await receiver.post("/all_sales")).json;
    expect(sender.output.stdout).toContain("cluster:   standalone\npeer:      bus, connected\n");
    await sender.post("/sell/first");
    await eventually(sales).toEqual(["first"]);

    await receiver.stop("SIGKILL");
    await sender.post("/sell/while_down");
    await sender.post("/sell/refused");
    out.silence();
    await sender.post("/sell/before_a_crash");
    await sender.stop("SIGKILL");
    out.heal();
    await somaAsync(shop, ["run", "sell", "by_run"]);
    [sender, receiver] = await Promise.all([somaServe(shop), somaServe(books)]);
    await eventually(sales).toEqual(["first", "while_down", "before_a_crash", "by_run"]);

    // As a sender does that crashed before it heard the acknowledgements.
    const { streams, stream } = await nats.client();
    const { last_seq } = (await streams.info("soma_events")).state;
    for (let seq = 1; seq <= last_seq; seq++) {
      await stream.publish("soma.events", (await streams.getMessage("soma_events", { seq }))?.data);
    }
    await sender.post("/sell/last");
    await eventually(sales).toEqual(["first", "while_down", "before_a_crash", "by_run", "last"]);
  });
});

test.each([
  ["s: Map [persistent]", "shard: s consistency: strong", "in App, replication cannot give `strong` consistency"],
  ["s: Map [persistent]", "consistency: causal", "replication cannot give `causal` consistency"],
  ["s: List<Int> [persistent]", "shard: s", "`s` cannot be replicated: it is a List"],
  ["s: Map [persistent, immutable]", "shard: s", "`s` cannot be replicated: it is immutable"],
  [
    "s: Map<String, Int> [persistent] invariant s >= 0",
    "shard: s",
    "`s` cannot be replicated: it is under an invariant",
  ],
])("%s with %s is refused at start-up", (slot, settings, reason) => {
  const project = folder({ "app.cell": `cell App { memory { ${slot} } scale { ${settings} } on size() { s.len } }` });
  const refusal = { status: 1, stdout: "", stderr: expect.stringContaining(reason) };
  expect(soma(project, ["serve", "--port", "0"])).toEqual(refusal);
});

test("without seeds, a program that replicates runs as one node and says so", async () => {
  const project = folder({ "app.cell": STORE });
  const { output, url } = await somaServe(project);
  expect(output.stdout).toContain("cluster:   one local node; --join would replicate its slots\n");
  expect(await (await fetch(`${url}/__soma/health`)).json()).toEqual({ status: "ok" });

  const { status, stderr } = await somaAsync(project, ["serve", "--port", "0", "--join", "http://me:secret@127.0.0.1"]);
  expect(status).toBe(1);
  expect(stderr).toContain("`http://127.0.0.1` is no NATS address. Write it as nats://HOST:PORT");
});
