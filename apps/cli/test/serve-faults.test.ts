/** What must hold when real servers meet crashes, races and bad clients. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { expect, test } from "vitest";
import { type Serving, somaServe } from "./serving";
import { folder } from "./soma";

const BANK = `cell Bank {
  memory {
    balances: Map<String, Int> [persistent]
    journal: List<String> [persistent, immutable]
    invariant balances >= 0
  }
  on start() { if balances.len == 0 { for account in range(0, 8) { balances.set(account, 100) } } }
  on transfer(id: String, from: Int, to: Int, cents: Int) {
    balances.set(to, balances.get(to) + cents)
    journal.push(id)
    balances.set(from, balances.get(from) - cents)
    return id
  }
  on accounts() { return balances.values }
  on history() { return journal.values }
}`;

const CLIENTS = 64;
const KILLS = 4;
const TRANSFERS_PER_LIFE = 250;

test.each([1, 2])("a bank on %i server(s) loses and repeats nothing when they are killed under load", async (count) => {
  const project = folder({ "app.cell": BANK });
  const servers = Array.from({ length: count }, () => somaServe(project));
  const expected = Array(8).fill(100);
  const acknowledged: string[] = [];
  let [kills, retries] = [0, 0];

  /** Repeats a request, on any server, until one answers. */
  async function persist(path: string, init: RequestInit, turn: number) {
    for (; ; turn++, retries++) {
      const server = await (servers[turn % count] as Promise<Serving>);
      const answer = await server.post(path, init).catch(() => undefined);
      if (answer) return answer;
    }
  }

  function killOne() {
    const index = kills++ % count;
    servers[index] = (servers[index] as Promise<Serving>)
      .then(({ stop }) => stop("SIGKILL"))
      .then(() => somaServe(project));
  }

  async function client(number: number) {
    for (let step = 0; acknowledged.length < (KILLS + 1) * TRANSFERS_PER_LIFE; step++) {
      const id = `${number}-${step}`;
      const [from, to, cents] = [8, 8, 90].map((bound) => Math.floor(Math.random() * bound)) as [
        number,
        number,
        number,
      ];
      const { status, json } = await persist(
        `/transfer/${id}/${from}/${to}/${cents}`,
        { headers: { "idempotency-key": id } },
        number + step,
      );
      if (status === 200) {
        expect(json).toEqual({ result: id });
        expected[from] -= cents;
        expected[to] += cents;
        if (acknowledged.push(id) % TRANSFERS_PER_LIFE === 0 && kills < KILLS) killOne();
      } else {
        expect(json.kind).toBe("invariant");
      }
      const balances: number[] = (await persist("/accounts", {}, number)).json;
      expect([balances.reduce((sum, each) => sum + each), Math.min(...balances) >= 0]).toEqual([800, true]);
    }
  }

  await Promise.all(Array.from({ length: CLIENTS }, (_, number) => client(number)));
  expect([kills, retries > 0]).toEqual([KILLS, true]);
  await Promise.all(servers.map(async (server) => (await server).stop("SIGKILL")));
  const { post } = await somaServe(project);
  const [first = ""] = acknowledged;
  expect((await post("/accounts", { headers: { "idempotency-key": first } })).status).toBe(409);
  expect((await post("/history")).json.sort()).toEqual(acknowledged.sort());
  expect((await post("/accounts")).json).toEqual(expected);
});

test("when release and refund race on 200 deals through two servers, exactly one wins each", async () => {
  const escrow = readFileSync(new URL("../../../examples/escrow/app.cell", import.meta.url));
  const project = folder({ "app.cell": escrow });
  const servers = await Promise.all([somaServe(project), somaServe(project)]);
  const via = (turn: number) => (servers[turn % 2] as Serving).post;
  const deals = Array.from({ length: 200 }, (_, deal) => deal);
  await via(0)("/deposit/ana/2000");
  for (const step of ["/open/#/ana/bo/10", "/fund/#", "/ship/#", "/dispute/#"]) {
    await Promise.all(deals.map((deal) => via(deal)(step.replace("#", String(deal)))));
  }

  // Half of the pairs meet in one server, and half in the database.
  const races = await Promise.all(
    deals.map((deal) => Promise.all([via(deal)(`/release/${deal}`), via(deal >> 1)(`/refund/${deal}`)])),
  );
  for (const answers of races) expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  const released = races.filter(([release]) => release.status === 200).length;
  expect((await via(0)("/balance/bo")).json).toEqual({ result: 10 * released });
  expect((await via(1)("/balance/ana")).json).toEqual({ result: 10 * (200 - released) });
});

test("one process outlives every kind of bad request", async () => {
  const source = `cell App {
    memory { notes: Map<String, Map> [persistent] }
    on spin() { notes.set("spin", map()) while true { } }
    on dive(n: Int) { notes.set("dive", map()) return dive(n + 1) + 1 }
    on save(note: Map) { notes.set("note", note) }
    on events() { return sse() }
    on flood() { let text = pad_left("", 4000, "x") for i in range(0, 200) { publish("a", text) } }
    on stored() { return notes.keys }
  }`;
  const manifest = "[serve]\ndeadline = 1\nmax_body = 100000";
  const { url, post, output } = await somaServe(
    folder({ "app.cell": source, "soma.toml": manifest, "static/a.txt": "a" }),
  );
  const hold = (text: string) => {
    const socket = connect(Number(new URL(url).port), "127.0.0.1").on("error", () => {});
    socket.write(text);
    return socket;
  };
  const slow = hold("POST /save HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10\r\n\r\n{");
  const deaf = hold("GET /events HTTP/1.1\r\nHost: localhost\r\n\r\n");
  await once(deaf, "readable");
  while (!output.stderr.includes("disconnected the event stream")) await post("/flood");

  const faults: [string, RequestInit["body"], number, string][] = [
    ["/spin", "", 503, "deadline"],
    ["/dive/0", "", 500, "stack_overflow"],
    ["/save", " ".repeat(100_001), 413, "too_large"],
    ["/save", '{"a":'.repeat(10_000), 400, "json"],
    ["/save", new Uint8Array([0x22, 0xc3, 0x28, 0x22]), 400, "json"],
    ["/save", '{"a": {"_type": "Role", "_variant": "Admin"}}', 400, "json"],
  ];
  for (const [path, body, status, kind] of faults) {
    expect(await post(path, { body })).toMatchObject({ status, json: { kind } });
    expect(await post("/stored")).toEqual({ status: 200, json: [] });
  }
  const climbing = hold("GET /static/../app.cell HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
  expect((await climbing.toArray()).join("")).toMatch(/^HTTP\/1.1 404/);
  for (const socket of [slow, deaf]) socket.destroy();
  expect(await post("/stored")).toEqual({ status: 200, json: [] });
});
