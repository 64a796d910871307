/** The provider that hands each operation to an HTTP service, and trusts nothing about its replies. */
import { raise } from "../errors";
import { toJson } from "../values/json";
import type { SomaMap } from "../values/map";
import type { Value } from "../values/value";
import { type HttpProviderOptions, HttpService, MAX_BODY_BYTES } from "./http-service";
import { tag, untag } from "./http-values";
import type { Provider, ProviderSlot } from "./provider";
import { asArray, asBoolean, asText, checkStorable, checkText, record, unexpected } from "./shapes";

export function httpProvider(base: string, options: HttpProviderOptions = {}): Provider {
  const service = new HttpService(base, options);
  return { slot: (cell, field) => slotAt(service, cell, field) };
}

function slotAt(service: HttpService, cell: string, field: string): ProviderSlot {
  function body(inputs: Record<string, Value> = {}): string {
    const text = toJson(record({ cell, field, ...inputs }));
    if (Buffer.byteLength(text) > MAX_BODY_BYTES) raise("type", "a value of over 16 MiB could not be read back");
    return text;
  }

  const slot: ProviderSlot = {
    get: async (key) => service.call("get", body(keyed(key)), foundValue),
    has: async (key) => service.call("has", body(keyed(key)), (reply) => asBoolean(member(reply, "exists"))),
    set: async (key, value) => service.call("set", body({ ...keyed(key), ...valued(value) }), acknowledged),
    delete: async (key) => service.call("delete", body(keyed(key)), (reply) => asBoolean(member(reply, "deleted"))),
    keys: () => service.call("keys", body(), (reply) => asArray(member(reply, "keys")).map(asText)),
    values: () => service.call("values", body(), (reply) => asArray(member(reply, "values")).map(readValue)),
    append: async (value) => service.call("append", body(valued(value)), acknowledged),
    unappend: () => service.call("unappend", body(), acknowledged),
    list: () => service.call("list", body(), (reply) => asArray(member(reply, "items")).map(readValue)),
    len: () => service.call("len", body(), length),
    async replaceList(items) {
      // Every item is checked before the old ones go.
      const appends = Array.from(items, (item) => body(valued(item)));
      await emptyList(slot, `${cell}.${field}`);
      for (const append of appends) await service.call("append", append, acknowledged);
    },
  };
  return slot;
}

/** The List is read once a pass, not once an item, which would be quadratic. */
async function emptyList(slot: ProviderSlot, name: string): Promise<void> {
  for (let left = (await slot.list()).length; left > 0; ) {
    const before = left;
    for (let i = 0; i < before; i++) await slot.unappend();
    left = (await slot.list()).length;
    if (left >= before) raise("storage", `cannot replace ${name}: unappend does not make it shorter`);
  }
}

function keyed(key: string): { key: string } {
  checkText(key);
  return { key };
}

function valued(value: Value): { value: Value } {
  checkStorable(value);
  return { value: tag(value) };
}

function member(reply: SomaMap, name: string): Value {
  const value = reply.get(name);
  return value === undefined ? unexpected(`a reply with "${name}"`, reply) : value;
}

function readValue(json: Value): Value {
  const value = untag(json);
  checkStorable(value);
  return value;
}

function foundValue(reply: SomaMap): Value | undefined {
  const json = member(reply, "value");
  return json === null ? undefined : readValue(json);
}

function acknowledged(reply: SomaMap): void {
  if (reply.get("ok") !== true) unexpected('{"ok": true}', reply);
}

function length(reply: SomaMap): number {
  const count = member(reply, "len");
  return typeof count === "number" && count >= 0 ? count : unexpected("a count", count);
}
