/** What `soma serve` prints once it is ready. */

import { type Handler, type Program, typeText } from "@soma/lang";
import { httpSurfaceOf, mayChangeState, printable, replicatedSlotsOf } from "@soma/lang/internal";
import { databaseFile } from "@soma/runtime/data";
import type { ClusterStatus, Server } from "@soma/server";
import { outputColours, print } from "../../output";

export function printBanner(
  program: Program,
  { url, port, mocks, clusterStatus }: Server,
  { hasSeeds, json }: { readonly hasSeeds: boolean; readonly json: boolean },
): void {
  const surface = httpSurfaceOf(program);
  const endpoints = [...surface.endpoints.values()].map((handler) => ({
    method: mayChangeState(handler, program) ? "POST" : "GET",
    path: pathOf(handler),
  }));
  const database = databaseFile(program.directory);
  const cell = surface.cell?.name;
  const cluster = clusterStatus();
  if (json) {
    print(JSON.stringify({ ok: true, url, port, cell, endpoints, database, cluster, mocks }));
    return;
  }
  const routes = [
    ...endpoints.map(({ method, path }) => `${method.padEnd(4)} ${path}`),
    ...(surface.request ? ["any other path goes to `request`"] : []),
    ...(surface.ws ? ["WebSocket frames go to `ws`"] : []),
  ];
  const rows = [
    ["cell", cell ?? "none has handlers"],
    ...routes.map((route, index) => [index === 0 ? "endpoints" : "", route]),
    ["database", database],
    ["dashboard", `${url}/__soma/`],
    ["cluster", cluster && hasSeeds ? describeCluster(cluster) : describeLoneNode(program)],
    ...(cluster?.peers ?? []).map(({ label, connected }) => ["peer", `${printable(label)}, ${stateOf(connected)}`]),
    ...mocks.map((mock) => ["llm", `MOCK ${printable(mock)}: no model is asked`]),
    ["listening", url],
  ];
  const { dim } = outputColours();
  print(rows.map(([label = "", text]) => `${dim((label && `${label}:`).padEnd(10))} ${text}`).join("\n"));
}

function describeCluster({ name, node, connected, members }: ClusterStatus): string {
  const count = `${members.length} ${members.length === 1 ? "member" : "members"}`;
  return printable(`${name}, as node ${node}, ${stateOf(connected)}, ${count}`);
}

function describeLoneNode(program: Program): string {
  return replicatedSlotsOf(program).length > 0 ? "one local node; --join would replicate its slots" : "standalone";
}

function stateOf(isConnected: boolean): string {
  return isConnected ? "connected" : "not connected yet";
}

function pathOf({ name, syntax }: Handler): string {
  return ["", name, ...syntax.parameters.map((each) => `{${each.name.text}: ${typeText(each.type)}}`)].join("/");
}
