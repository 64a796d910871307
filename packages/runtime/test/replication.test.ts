/** Versions and outboxes, with the test in the place of a transport. */
import { check, memoryFiles } from "@soma/lang";
import fc from "fast-check";
import { expect, test } from "vitest";
import { memory, type RuntimeOptions } from "../src";
import { hostProgram, type Letter, type Mailbox, type Replica, type Steps, type Update } from "../src/hosting";
import { STORAGES } from "./storages";
import { outcomeOf, programOf } from "./support";

const store = (scale = "scale { shard: items }", type = "Int") => `
cell type Light { variants { Red  Level(Int) } }
cell Store {
    memory { items: Map<String, ${type}> [persistent] }
    ${scale}
    on put(key: String, value: Any) { items.set(key, value) }
    on drop(key: String) { items.delete(key) }
    on put_and_fail(key: String) { items.set(key, 1)  fail("no", "on purpose") }
    on try_both() { let attempt = try { put_and_fail("undone") }  items.set("kept", 1) }
    on everything() { return items }
}`;

async function node(id: string, options: RuntimeOptions = {}, source = store()) {
  const runtime = await hostProgram(programOf(source), options);
  const replica = runtime.journal?.replicas[0] as Replica;
  await runtime.transact(() => runtime.journal?.home.identify(id));
  return {
    call: runtime.call.bind(runtime),
    replica,
    transact: runtime.transact.bind(runtime),
    unsent: () => runtime.transact(() => [...replica.unsent()]),
    merge: (updates: Update[]) => runtime.transact(() => replica.merge(updates)),
    state: async () => [await runtime.call("everything"), await runtime.transact(() => replica.digest())],
    send: () =>
      runtime.transact(() => {
        const updates = [...replica.unsent()];
        replica.markSent(updates);
        return updates;
      }),
    finish: (steps: Steps) => runtime.transact(() => Array.from({ length: 100 }, steps).at(-1)),
  };
}

test("any order and duplication of updates gives the same replica", async () => {
  // Few counters and writers, so that versions often tie, even between different values.
  const update = fc.record({
    key: fc.constantFrom("a", "b", ""),
    counter: fc.nat(4),
    writer: fc.constantFrom("m", "n"),
    text: fc.option(fc.nat(9).map(String)),
  });
  const deliveries = fc.array(update, { minLength: 1, maxLength: 20 }).chain((updates) => {
    const repeated = fc.array(fc.constantFrom(...updates)).map((repeats) => [...updates, ...repeats]);
    const shuffled = repeated.chain((all) => fc.shuffledSubarray(all, { minLength: all.length }));
    return fc.tuple(fc.constant(updates), shuffled);
  });
  const rank = ({ counter, writer, text }: Update) => `${counter}${writer}${text ?? ""}`;
  const property = fc.asyncProperty(deliveries, async ([updates, shuffled]) => {
    const [one, other] = await Promise.all([node("x"), node("y")]);
    await Promise.all([one.merge(updates), ...shuffled.map((each) => other.merge([each]))]);
    const winners = new Map(updates.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1)).map((u) => [u.key, u.text]));
    const expected = [...winners].flatMap(([key, text]) => (text === null ? [] : [[key, Number(text)]]));
    expect(await other.state()).toEqual(await one.state());
    expect(await one.call("everything")).toEqual(Object.fromEntries(expected));
  });
  await fc.assert(property, { seed: 9, numRuns: 150 });
});

test("a write outranks what the node has seen, whatever its clock says", async () => {
  const [ahead, behind] = [await node("a", { host: { now: () => 9e12 } }), await node("b", { host: { now: () => 0 } })];
  await ahead.call("put", "k", 1);
  await behind.merge(await ahead.send());
  expect(await behind.unsent()).toEqual([]);
  await behind.call("drop", "k");
  const deletes = await behind.send();
  expect((await ahead.state())[1]).not.toEqual((await behind.state())[1]);
  await ahead.merge(deletes);
  expect(await ahead.state()).toEqual([{}, (await behind.state())[1]]);
});

test("the outbox holds what committed, until that very version is acknowledged", async () => {
  const a = await node("a");
  await outcomeOf(a.call("put_and_fail", "failed"));
  await a.call("try_both");
  const [first, ...others] = await a.unsent();
  expect([first, others]).toMatchObject([{ key: "kept", writer: "a", text: "1" }, []]);
  await a.call("put", "kept", 2);
  await a.transact(() => a.replica.markSent([first as Update]));
  const [second] = await a.unsent();
  expect(second?.text).toBe("2");
  await a.transact(() => a.replica.markSent([second as Update]));
  expect(await a.unsent()).toEqual([]);
});

test("what was written while a slot was not replicated gets versions", async () => {
  const storage = memory();
  const [plain, replicated] = [await node("a", { storage }, store("")), await node("a", { storage })];
  await plain.call("put", "old", 1);
  for (const key of ["changed", "deleted", "same"]) await replicated.call("put", key, 2);
  const sent = await replicated.send();
  await plain.call("put", "changed", 3);
  await plain.call("drop", "deleted");

  expect(await replicated.finish(replicated.replica.adopt())).toBe(false);
  const adopted = await replicated.send();
  expect(adopted).toMatchObject([{ key: "old", counter: 0 }, { key: "changed" }, { key: "deleted", text: null }]);
  const other = await node("b");
  await other.merge([...adopted, ...sent]);
  expect(await other.state()).toEqual([{ old: 1, changed: 3, same: 2 }, (await replicated.state())[1]]);
});

test.each([
  ["Int", "k", '"7"', "expected Int"],
  ["Float", "k", "7", "expected Float"],
  ["Any", "k", '{"type":"Light","variant":"Blue","payload":null}', "no longer has the variant Blue"],
  ["Any", "k", '{"type":"Light","variant":"Level","payload":["high"]}', "variant Level"],
  ["Any", "k", "[".repeat(101) + "]".repeat(101), "100 levels"],
  ["Any", "__k", "1", "no slot can have that key"],
  ...["1.5", '{"int":"5"}', '{"map":[[1,2]]}', '{"map":[["a"]]}', '{"float":"x"}', '{"length":1}', "{}", "{"].map(
    (text) => ["Any", "k", text, "no value that Soma could have written"],
  ),
])("a slot of %s refuses the key %s with %s", async (type, key, text, fault) => {
  const a = await node("a", {}, store(undefined, type));
  expect(await a.merge([{ key, counter: 1, writer: "b", text }])).toMatchObject([
    { fault: expect.stringContaining(fault) },
  ]);
  expect(await a.call("everything")).toEqual({});
});

test.each(STORAGES)("in $name, a large batch of writes and deletes is stored and settled whole", async ({ create }) => {
  const [a, b] = [await node("a", { storage: create() }), await node("b", { storage: create() })];
  const keys = Array.from({ length: 130 }, (_, n) => `k\0${n}`);
  await Promise.all(keys.map((key, n) => a.call("put", key, n)));
  await b.merge(await a.send());
  await Promise.all(keys.slice(1).map((key) => a.call("drop", key)));
  await b.merge(await a.send());
  expect([await a.unsent(), await b.state()]).toEqual([[], [{ "k\u00000": 0 }, (await a.state())[1]]]);
});

async function correspondent(storage = memory()) {
  const source = `cell Bell {
    memory { rings: List<Int> [persistent] }
    on rang(n: Int) { rings.push(n) }
    on knocked() { }
    on ring(n: Int) { emit rang(n)  emit knocked()  require n >= 0 else negative }
    on everything() { return rings }
  }`;
  const files = memoryFiles({ "app.cell": source, "soma.toml": '[peers]\nbus = "nats://127.0.0.1:1"' });
  const runtime = await hostProgram(check("app.cell", files).program, { storage });
  const { mailbox, home } = runtime.journal as { mailbox: Mailbox } & NonNullable<typeof runtime.journal>;
  return {
    runtime,
    letters: () => runtime.transact(() => [...mailbox.unsent("bus")]),
    hear: (letters: Letter[]) => Promise.all(letters.map((letter) => mailbox.deliver(letter))),
    records: () =>
      runtime.transact(() =>
        storage
          .map(home.addressOf("received"))
          .entries()
          .map(([, text]) => text),
      ),
  };
}

test("any order and duplication of events runs each once, and leaves one range for each series", async () => {
  const sender = await correspondent();
  for (const n of [-1, 1, 2, -1, 3, 4, 5]) await outcomeOf(sender.runtime.call("ring", n));
  const letters = await sender.letters();
  const twice = [...letters, ...letters];
  const property = fc.asyncProperty(fc.shuffledSubarray(twice, { minLength: twice.length }), async (shuffled) => {
    const receiver = await correspondent();
    await receiver.hear(shuffled);
    expect(((await receiver.runtime.call("everything")) as number[]).toSorted()).toEqual([1, 2, 3, 4, 5]);
    expect(await receiver.records()).toEqual(["[[1,5]]", "[[1,5]]"]);
  });
  await fc.assert(property, { seed: 9, numRuns: 40 });
});

test("erasing a node erases its outbox, and its later events do not pass for its earlier ones", async () => {
  const storage = memory();
  const [sender, receiver] = [await correspondent(storage), await correspondent()];
  await sender.runtime.call("ring", 1);
  await receiver.hear(await sender.letters());
  await sender.runtime.run(["ring", "2"], { fresh: true });
  const letters = await (await correspondent(storage)).letters();
  expect(await receiver.hear(letters)).toEqual(["ran", "ran"]);
  expect(await receiver.runtime.call("everything")).toEqual([1, 2]);
});
