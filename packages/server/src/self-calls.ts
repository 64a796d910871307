/** Stops a program from sending a request to its own server, where it would wait for the lock that it holds. */
import { lookup } from "node:dns/promises";
import type { AddressInfo, Server } from "node:net";
import { networkInterfaces } from "node:os";
import { SelfCall } from "@soma/runtime/hosting";
import { isLoopback } from "./gates/loopback";

const ANY_ADDRESS = ["0.0.0.0", "::"];

export function withoutSelfCalls(send: typeof fetch, server: Server): typeof fetch {
  return async (input, init) => {
    const bound = server.address();
    const url = new URL(input instanceof Request ? input.url : input);
    if (typeof bound === "object" && bound !== null && (await reaches(url, bound))) {
      throw new SelfCall(`${url.origin} is this server; call the handler directly`);
    }
    return send(input, init);
  };
}

async function reaches({ port, protocol, hostname }: URL, bound: AddressInfo): Promise<boolean> {
  if (Number(port || (protocol === "https:" ? 443 : 80)) !== bound.port) return false;
  const targets = await lookup(hostname.replace(/^\[|\]$/g, ""), { all: true });
  const isOwn = ANY_ADDRESS.includes(bound.address) ? isOfThisMachine : (address: string) => address === bound.address;
  return targets.some(({ address }) => isOwn(address === "0.0.0.0" ? "127.0.0.1" : address));
}

function isOfThisMachine(address: string): boolean {
  const interfaces = Object.values(networkInterfaces()).flat();
  return isLoopback(address) || interfaces.some((each) => each?.address === address);
}
