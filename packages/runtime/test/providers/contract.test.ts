/** One contract, against both providers, and against faulty services that it must catch. */
import { describe, expect, test } from "vitest";
import { Float, fileProvider, httpProvider, type Provider, runContract, toPlain, variant } from "../../src/providers";
import { type Operation, startService } from "./service";
import { map, nested, scratchFolder } from "./support";

async function failuresOf(open: () => Provider) {
  const results = [];
  for await (const result of runContract(open)) results.push(result);
  expect(results).toHaveLength(14);
  return results.filter(({ passed }) => !passed).map(({ name, message }) => `${name}: ${message}`);
}

const OPENERS = {
  async file() {
    const folder = scratchFolder();
    return () => fileProvider(folder);
  },
  async http() {
    const { url } = await startService();
    return () => httpProvider(url);
  },
};

describe.each(Object.entries(OPENERS))("%s", (_, opener) => {
  test("passes the contract", async () => {
    expect(await failuresOf(await opener())).toEqual([]);
  });

  test("keeps 100 levels, the order of a Map and the sign of zero", async () => {
    const open = await opener();
    const values = [nested(100, (inner) => variant("T", "V", map({ inner }))), map({ b: 1, a: 2 }), new Float(-0)];
    await open().slot("A", "b").replaceList(values);
    const [deep, ordered, zero] = (await open().slot("A", "b").list()).map(toPlain);
    expect([deep, Object.keys(ordered), zero]).toEqual([toPlain(values[0]), ["b", "a"], -0]);
  });

  test.each([
    [nested(101), "at most 100 levels"],
    [2.5, "pass new Float(2.5)"],
    [{ a: 1 }, "SomaMap.from"],
    [undefined, "only Soma's data"],
    [[map({ "\ud800": 1 })], "half of a surrogate pair"],
  ])("refuses the unstorable value %#, and loses nothing", async (value, message) => {
    const slot = (await opener())().slot("A", "b");
    await slot.append("kept");
    for (const write of [() => slot.set("a", value), () => slot.append(value), () => slot.replaceList([1, value])]) {
      await expect(write()).rejects.toMatchObject({ kind: "type", message: expect.stringContaining(message) });
    }
    await expect(slot.set(1, 1)).rejects.toMatchObject({ kind: "type" });
    expect([await slot.keys(), await slot.list()]).toEqual([[], ["kept"]]);
  });

  test("shares no value with its caller", async () => {
    const slot = (await opener())().slot("A", "b");
    const list = [1];
    const written = slot.set("a", list);
    list.push(2);
    await written;
    (await slot.get("a")).push(3);
    expect(await slot.get("a")).toEqual([1]);
  });
});

test("the contract leaves its scratch cells empty", async () => {
  const { url, slots } = await startService();
  await failuresOf(() => httpProvider(url));
  expect([...slots.values()].flatMap(({ map, log }) => [...map, ...log])).toEqual([]);
});

test.each<[Record<string, Operation>, RegExp]>([
  [{ set: () => '{"ok":true}' }, /^set stores a value.*: get gave no value, not Int 1$/],
  [{ get: ({ map }, key) => JSON.stringify({ value: JSON.parse(map.get(key) ?? null) }) }, /^Ints of any size/],
  [{ delete: ({ map }, key) => `{"deleted":${map.delete(key) || true}}` }, /a second delete gave Bool true/],
  [{ values: ({ map }) => `{"values":[${[...map.values()].reverse()}]}` }, /values come in the order of keys/],
  [{ unappend: ({ log }) => log.splice(0, 1) && '{"ok":true}' }, /unappend drops the last item/],
  [{ len: () => '{"len":1}' }, /^a new slot is empty: len gave Int 1, not Int 0$/],
])("the contract catches faulty service %#", async (changed, failure) => {
  const { url } = await startService(changed);
  expect((await failuresOf(() => httpProvider(url)))[0]).toMatch(failure);
});
