/** What `soma serve` prints once it is ready. */

import { type Handler, mayChangeState, type Program, typeText } from "@soma/lang";
import { databaseFile } from "@soma/runtime/hosting";
import type { Server } from "@soma/server";
import { coloursFor, print } from "../../output";

export function printBanner(program: Program, { url, port, surface }: Server, json: boolean): void {
  const endpoints = [...surface.endpoints.values()].map((handler) => ({
    method: mayChangeState(handler, program) ? "POST" : "GET",
    path: pathOf(handler),
  }));
  const database = databaseFile(program.directory);
  const cell = surface.cell?.name;
  if (json) {
    print(JSON.stringify({ ok: true, url, port, cell, endpoints, database }));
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
    ["listening", url],
  ];
  const { dim } = coloursFor(process.stdout);
  print(rows.map(([label = "", text]) => `${dim(label.padEnd(10))} ${text}`).join("\n"));
}

function pathOf({ name, syntax }: Handler): string {
  return ["", name, ...syntax.parameters.map((each) => `{${each.name.text}: ${typeText(each.type)}}`)].join("/");
}
