/** Handlers that someone can now call who could not before. */
import { type Handler, type Program, qualifiedName } from "@soma/lang";
import { calledHandler, httpSurfaceOf } from "@soma/lang/internal";
import { isPublic } from "../code/entry-points";
import type { Change } from "./change";
import type { Form } from "./form";
import type { Pair, Side } from "./pair";

/** A new public handler is ordinary growth, unless it is a private one under another name. */
export function* exposureChanges({ before, after }: Pair): Iterable<Change> {
  if (!after) return;
  const added = [...after.cell.handlers.values()].filter((is) => isPublic(is) && !before.cell.handlers.has(is.name));
  const privates = added.length > 0 ? privatesByCode(before) : new Map<Form, Handler>();
  for (const handler of added) {
    const wrapped = forwardedBy(handler);
    const namesake = after.cell.handlers.has(`_${handler.name}`)
      ? undefined
      : before.cell.handlers.get(`_${handler.name}`);
    const original = namesake ?? privates.get(codeOf(handler, after));
    if (wrapped && !isPublic(wrapped) && isIn(before.version.program, wrapped)) {
      yield exposed(handler, `new public handler that only passes its call on to the private ${wrapped.name}`);
    } else if (original) {
      yield exposed(handler, `now public; it was the private ${original.name}`);
    }
  }
}

export function* networkChanges(before: Program, after: Program): Iterable<Change> {
  for (const event of after.manifest.bus.accept.filter((name) => !before.manifest.bus.accept.includes(name))) {
    for (const handler of after.handlersByName.get(event) ?? [])
      yield exposed(handler, "other programs may now send it events");
  }
  const { cell, endpoints } = httpSurfaceOf(after);
  if (!cell) return;
  const offered = endpointsOf(cell.name, before);
  for (const handler of endpoints.values()) {
    if (isIn(before, handler) && !offered.has(handler.name))
      yield exposed(handler, "now an endpoint of its own, since no `request`, `emit` or tool keeps it back");
  }
  if (before.manifest.serve.tokenEnv !== undefined && after.manifest.serve.tokenEnv === undefined)
    yield { kind: "handler_exposed", subject: cell.name, detail: "now served without a token" };
}

/** Without a router, the order of cells decides which is served. Order is no change, so this supposes that `name` was. */
function endpointsOf(name: string, program: Program): ReadonlyMap<string, Handler> {
  const surface = httpSurfaceOf(program);
  if (surface.request) return surface.cell?.name === name ? surface.endpoints : new Map();
  return httpSurfaceOf({ ...program, cells: new Map([...program.cells].filter(([each]) => each === name)) }).endpoints;
}

function exposed(handler: Handler, detail: string): Change {
  return { kind: "handler_exposed", subject: qualifiedName(handler), detail, after: handler.syntax.name.span };
}

function isIn({ cells }: Program, { cell, name }: Handler): boolean {
  return cells.get(cell.name)?.handlers.has(name) ?? false;
}

function privatesByCode(side: Side): Map<Form, Handler> {
  const privates = [...side.cell.handlers.values()].filter((handler) => !isPublic(handler));
  return new Map(privates.map((handler) => [codeOf(handler, side), handler]));
}

function codeOf({ body }: Handler, { version }: Side): Form {
  return version.readByName(body).formOf(body.block);
}

function forwardedBy({ body }: Handler): Handler | undefined {
  const [only, ...others] = body.block.statements;
  const value = only?.kind === "return" ? only.value : only?.kind === "expression" ? only.expression : undefined;
  const site = others.length === 0 ? body.calls.find(({ node }) => node === value) : undefined;
  return site && calledHandler(site);
}
