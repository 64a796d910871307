/** What `soma serve` prints once it is ready. */

import { type Handler, mayChangeState, type Program, printable, typeText } from "@soma/lang";
import { databaseFile } from "@soma/runtime/hosting";
import type { Server } from "@soma/server";
import { coloursFor, print } from "../../output";

export function printBanner(
  program: Program,
  { url, port, surface }: Server,
  mocks: readonly string[],
  json: boolean,
): void {
  const endpoints = [...surface.endpoints.values()].map((handler) => ({
    method: mayChangeState(handler, program) ? "POST" : "GET",
    path: pathOf(handler),
  }));
  const database = databaseFile(program.directory);
  const cell = surface.cell?.name;
  if (json) {
    print(JSON.stringify({ ok: true, url, port, cell, endpoints, database, mocks }));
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
    ["cluster", "standalone"],
    ...mocks.map((mock) => ["llm", `MOCK ${printable(mock)}: no model is asked`]),
    ["listening", url],
  ];
  const { dim } = coloursFor(process.stdout);
  print(rows.map(([label = "", text]) => `${dim((label && `${label}:`).padEnd(10))} ${text}`).join("\n"));
}

function pathOf({ name, syntax }: Handler): string {
  return ["", name, ...syntax.parameters.map((each) => `{${each.name.text}: ${typeText(each.type)}}`)].join("/");
}
