/** The HTTP provider's protocol, and replies that are not in it, over a real socket. */
import { expect, test } from "vitest";
import { Float, httpProvider } from "../../src/providers";
import { type Operation, startService } from "./service";
import { SAMPLES } from "./support";

async function slotWith(changed: Record<string, Operation> = {}, options = {}) {
  const service = await startService(changed);
  return { ...service, slot: httpProvider(service.url, options).slot("Shop", "stock") };
}

test("requests are written in the documented form", async () => {
  const { url, requests, slots } = await startService();
  const slot = httpProvider(`${url}/?tenant=1`, { headers: { authorization: "Bearer t" } }).slot("Shop", "stock");
  await slot.set("a", 1);
  const body = '{"cell":"Shop","field":"stock","key":"a","value":{"type":"int","value":1}}';
  expect(requests).toEqual([{ path: "/store/set?tenant=1", body, authorization: "Bearer t" }]);

  await slot.replaceList(SAMPLES);
  const one = '{"type":"int","value":1}';
  expect(slots.get("Shop.stock")?.log).toEqual([
    '{"type":"null"}',
    '{"type":"bool","value":true}',
    '{"type":"string","value":"é"}',
    '{"type":"int","value":2}',
    '{"type":"int","value":9223372036854775807}',
    '{"type":"bigint","value":"9223372036854775808"}',
    '{"type":"float","value":2.0}',
    '{"type":"float","value":"-inf"}',
    `{"type":"map","value":{"b":${one},"a":{"type":"list","value":[]}}}`,
    `{"type":"map","value":{"__x":${one}}}`,
    '{"type":"variant","type_name":"Shape","variant":"Dot","kind":"unit","fields":null}',
    `{"type":"variant","type_name":"Shape","variant":"Line","kind":"tuple","fields":[${one}]}`,
    `{"type":"variant","type_name":"Shape","variant":"Box","kind":"struct","fields":[["side",${one}]]}`,
  ]);
});

test("bare scalars are accepted, large integers exactly", async () => {
  const items = '[123456789012345678901234567890, 1.5, "a", false, null, {"type":"float","value":2}]';
  const { slot } = await slotWith({ list: () => `{"error":null,"items":${items}}` });
  expect(await slot.list()).toEqual([123456789012345678901234567890n, new Float(1.5), "a", false, null, new Float(2)]);
});

const value = (json) => `{"value":${json}}`;
const box = (kind, fields) =>
  value(`{"type":"variant","type_name":"T","variant":"V","kind":"${kind}","fields":${fields}}`);

test.each([
  ["get", "", "not valid JSON"],
  ["get", "<html>", "not valid JSON"],
  ["get", Buffer.from(value('"\xff"'), "latin1"), "not valid for encoding"],
  ["get", "null", "expected an object"],
  ["get", "{}", 'a reply with "value"'],
  ["get", '{"value":null,"error":"disk full"}', "reported an error: disk full"],
  ["get", '{"value":1,"error":false}', "reported an error: false"],
  ["get", value("[1]"), "a tagged value"],
  ["get", value('{"type":"date","value":1}'), 'a known "type"'],
  ["get", value('{"type":"int","value":1.5}'), "a 64-bit integer"],
  ["get", value('{"type":"int","value":9223372036854775808}'), "a 64-bit integer"],
  ["get", value('{"type":"bigint","value":12}'), "a string of digits"],
  ["get", value('{"type":"float","value":"1.5"}'), '"NaN", "inf" or "-inf"'],
  ["get", value('{"type":"string"}'), "expected a string, found nothing"],
  ["get", value('{"type":"null","value":1}'), "no value"],
  ["get", value('{"type":"map","value":[]}'), "expected an object"],
  ["get", box("tuple", "null"), "expected an array"],
  ["get", box("struct", '[["a",1],["a",2]]'), "the field a twice"],
  ["get", value(`${'{"type":"list","value":['.repeat(101)}${"]}".repeat(101)}`), "at most 100 levels"],
  ["get", value("[".repeat(100_000)), "levels deep"],
  ["get", value(`"${"x".repeat(16 * 2 ** 20)}"`), "over 16 MiB"],
  ["has", '{"exists":1}', "true or false"],
  ["delete", '{"ok":true}', 'a reply with "deleted"'],
  ["set", '{"ok":false}', '{"ok": true}'],
  ["append", "{}", '{"ok": true}'],
  ["unappend", '{"ok":"true"}', '{"ok": true}'],
  ["keys", '{"keys":[1]}', "expected a string"],
  ["values", '{"values":{}}', "expected an array"],
  ["list", '{"items":null}', "expected an array"],
  ["len", '{"len":-1}', "a count"],
  ["len", '{"len":1.5}', "a count"],
])("malformed reply %# to %s is a storage error", async (operation, reply, message) => {
  const { slot, url } = await slotWith({ [operation]: () => reply });
  const error = await slot[operation]("a", 1).catch((thrown) => thrown);
  expect(error).toMatchObject({ kind: "storage", message: expect.stringContaining(`POST ${url}/${operation}: `) });
  expect(error.message).toContain(message);
});

test.each([
  [(response) => response.writeHead(503).end("try later"), "answered 503 try later"],
  [(response) => response.writeHead(307, { location: "/store/append" }).end(), "answered 307"],
  [(response) => response.destroy(), "other side closed"],
])("failed request %# is neither retried nor redirected", async (fail, message) => {
  const { slot, requests } = await slotWith({ set: (_slot, _key, _value, response) => void fail(response) });
  await expect(slot.set("a", 1)).rejects.toMatchObject({ kind: "storage", message: expect.stringContaining(message) });
  expect(requests).toHaveLength(1);
});

test("a reply that stops half way times out", async () => {
  const { slot } = await slotWith(
    { len: (_slot, _key, _value, response) => void response.write("{") },
    { timeout: 50 },
  );
  await expect(slot.len()).rejects.toThrow("no full reply within 50 ms");
});

test("replacing a List fails if it stops shrinking, and appends nothing", async () => {
  const { slot } = await slotWith({ unappend: ({ log }) => log.splice(1) && '{"ok":true}' });
  await slot.replaceList([1, 2, 3]);
  await expect(slot.replaceList([4])).rejects.toThrow("cannot replace Shop.stock: unappend does not make it shorter");
  expect(await slot.list()).toEqual([1]);
});

test("a value too large to read back is not sent", async () => {
  const { slot, requests } = await slotWith();
  await expect(slot.set("a", "x".repeat(16 * 2 ** 20))).rejects.toMatchObject({ kind: "type" });
  expect(requests).toEqual([]);
});
