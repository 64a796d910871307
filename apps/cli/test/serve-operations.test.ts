/** What must hold when disks fill, logs stall, and operators work beside a server under load. */
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Serving, somaServe } from "./serving";
import { folder, SOMA, soma, somaAsync } from "./soma";

const APP = `cell App {
  memory {
    notes: Map<String, String> [persistent]
    journal: List<String> [persistent]
  }
  state job { fresh -> done }
  on note(id: String, size: Int) {
    journal.push(id)
    notes.set(id, pad_left("", size, "x"))
    publish("noted", id)
  }
  on attempt(size: Int) { let outcome = try { note("attempt", size) }  note("after", 1) }
  on dive(id: String) { note(id, 1) return dive(id) + 1 }
  on finish(id: String) { transition(id, "done") }
  on stored() { return [sort(journal.values), notes.keys] }
  on events() { return sse() }
  on shout(size: Int) { print(pad_left("", size, "x")) }
  on browse() { return read_files(".soma_data", 10) }
}`;

const storedIn = (project: string) => JSON.parse(soma(project, ["run", "stored"]).stdout);
const twice = (ids: string[]) => [ids.toSorted(), ids.toSorted()];

/** No file of this server grows past a megabyte or two. */
const onSmallDisk = (project: string, setUp = "") =>
  somaServe(project, [], {}, [SOMA, "serve"], `${setUp}\nulimit -f 2000`);

/** Sixteen clients, each of which now and then overflows the stack in the others' group, until `work` has ended. */
async function acknowledgedDuring({ post }: Serving, work: () => Promise<unknown>) {
  const acknowledged: string[] = [];
  let isOver = false;
  const client = async (number: number) => {
    for (let step = 0; !isOver; step++) {
      const id = `${number}-${step}`;
      const answer = await post(step % 50 === number ? `/dive/${id}` : `/note/${id}/1`).catch(() => undefined);
      if (answer?.status === 200) acknowledged.push(id);
    }
  };
  const clients = Array.from({ length: 16 }, (_, number) => client(number));
  await post("/stored");
  await work().finally(() => {
    isOver = true;
  });
  await Promise.all(clients);
  return acknowledged;
}

test("on a full disk, exactly what is acknowledged is stored and published, and reads go on", async () => {
  const project = folder({ "app.cell": APP });
  const { url, post, stop, printed } = await onSmallDisk(project);
  const events = (await fetch(`${url}/events`)).text();
  const acknowledged: string[] = [];
  for (let round = 0; round < 20; round++) {
    const ids = ["a", "b", "c", "d"].map((letter) => letter + round);
    const answers = await Promise.all(ids.map((id) => post(`/note/${id}/50000`)));
    acknowledged.push(...ids.filter((_, index) => answers[index]?.status === 200));
  }
  expect(acknowledged.length).toSatisfy((count) => count > 0 && count < 80);

  // Too large for SQLite's cache, so it is the write that fails, and it takes the transaction with it.
  expect(await post("/attempt/30000000")).toMatchObject({ status: 500, json: { kind: "storage" } });
  expect(await printed("stderr", /POST \/attempt.*\n/)).toContain("disk I/O error");
  expect((await post("/stored")).json).toEqual(twice(acknowledged));
  await stop("SIGTERM");
  expect((await events).match(/(?<=^data: ")\w+/gm)?.sort()).toEqual(acknowledged.toSorted());
  expect(storedIn(project)).toEqual(twice(acknowledged));
});

test("a server outlives a full disk under its output", async () => {
  // The banner goes to the file too, so a child of the shell passes on its last line.
  const relay = ": >out; (until grep listening out; do kill -0 $$ || exit; done) & exec >>out";
  const { post } = await onSmallDisk(folder({ "app.cell": APP }), relay);
  for (const size of [3_000_000, 1, 1]) expect((await post(`/shout/${size}`)).status).toBe(200);
});

test("output that nobody reads is dropped, and that is logged", async () => {
  const { post, child, printed } = await somaServe(folder({ "app.cell": APP }));
  child.stdout.pause();
  for (const size of [20_000_000, 99]) expect((await post(`/shout/${size}`)).status).toBe(200);
  child.stdout.resume();
  await printed("stderr", /dropped 100 characters of output/);
});

test("a program cannot open the database's files, which would drop its locks", async () => {
  const project = folder({ "app.cell": APP });
  const { post, stop } = await somaServe(project);
  expect((await post("/browse")).json.kind).toBe("path");
  soma(project, ["run", "note", "a", "1"]);
  await post("/note/b/1");
  await stop("SIGKILL");
  expect(storedIn(project)).toEqual(twice(["a", "b"]));
});

test("under load, run, move and backup get their turn, and SIGTERM answers all that it stores", async () => {
  const [project, restored] = [folder({ "app.cell": APP }), folder({ "app.cell": APP })];
  mkdirSync(join(restored, ".soma_data"));
  const server = await somaServe(project);
  const acknowledged = await acknowledgedDuring(server, async () => {
    const commands = ["run note beside 1", "data move j done", "run --fresh stored"].map((line) => line.split(" "));
    const statuses = [];
    for (const words of [...commands, ["data", "backup", join(restored, ".soma_data/soma.db")]]) {
      statuses.push((await somaAsync(project, words)).status);
    }
    expect([...statuses, await server.stop("SIGTERM")]).toEqual([0, 0, 1, 0, 0]);
  });
  expect(storedIn(project)).toEqual(twice([...acknowledged, "beside"]));
  const [journal, keys] = storedIn(restored);
  expect([journal, journal.includes("beside")]).toEqual([keys, true]);
});

test("a restart by --watch under load answers all that it stores", async () => {
  const project = folder({ "app.cell": APP });
  const server = await somaServe(project, ["--watch"]);
  const acknowledged = await acknowledgedDuring(server, async () => {
    writeFileSync(join(project, "draft"), `${APP}\n`);
    renameSync(join(project, "draft"), join(project, "app.cell"));
    await server.printed("stdout", /(listening.*){2}/s);
    await server.post("/stored");
  });
  expect((await server.post("/stored")).json).toEqual(twice(acknowledged));
});

test("a request whose client has left is not run again by its retry", async () => {
  const source = 'cell App { on draw() { print("started") sleep(200) return next_id() } }';
  const { post, printed, output } = await somaServe(folder({ "app.cell": source }));
  const [leaving, headers] = [new AbortController(), { "idempotency-key": "k" }];
  const abandoned = post("/draw", { headers, signal: leaving.signal }).catch(() => undefined);
  await printed("stdout", /started/);
  leaving.abort();
  await abandoned;
  expect((await post("/draw", { headers })).json).toEqual({ result: 1 });
  expect(output.stdout.match(/started/g)).toHaveLength(1);
});
