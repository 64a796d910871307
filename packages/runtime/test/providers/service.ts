/** A storage service on loopback, written from the protocol alone. It keeps each value as the JSON text it was sent. */
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { onTestFinished } from "vitest";

export interface Slot {
  map: Map<string, string>;
  log: string[];
}

/** Gives the body of the reply, or nothing if it has used `response` itself. */
export type Operation = (slot: Slot, key: string, value: string, response: ServerResponse) => unknown;

const OK = '{"ok":true}';

const OPERATIONS: Record<string, Operation> = {
  get: ({ map }, key) => `{"value":${map.get(key) ?? null}}`,
  has: ({ map }, key) => `{"exists":${map.has(key)}}`,
  set: ({ map }, key, value) => map.set(key, value) && OK,
  delete: ({ map }, key) => `{"deleted":${map.delete(key)}}`,
  keys: ({ map }) => JSON.stringify({ keys: [...map.keys()] }),
  values: ({ map }) => `{"values":[${[...map.values()]}]}`,
  append: ({ log }, _, value) => log.push(value) && OK,
  unappend: ({ log }) => log.splice(-1) && OK,
  list: ({ log }) => `{"items":[${log}]}`,
  len: ({ map, log }) => `{"len":${map.size + log.length}}`,
};

/** `changed` replaces operations, to make a faulty service. */
export async function startService(changed: Record<string, Operation> = {}) {
  const slots = new Map<string, Slot>();
  const requests: { path: string; body: string; authorization?: string }[] = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    requests.push({ path: request.url ?? "", body, authorization: request.headers.authorization });
    const { cell, field, key } = JSON.parse(body);
    const slot = slots.get(`${cell}.${field}`) ?? { map: new Map(), log: [] };
    slots.set(`${cell}.${field}`, slot);
    const { offset = 0, length = 0 } = findNodeAtLocation(parseTree(body), ["value"]) ?? {};
    const operation = { ...OPERATIONS, ...changed }[/^\/store\/(\w+)/.exec(request.url ?? "")?.[1] ?? ""];
    const reply = operation?.(slot, key, body.slice(offset, offset + length), response);
    if (!operation) response.writeHead(404).end();
    else if (typeof reply === "string" || reply instanceof Uint8Array) response.end(reply);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/store`, slots, requests };
}
