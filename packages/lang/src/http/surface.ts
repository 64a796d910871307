/** What a program offers to the network: which handlers a server exposes, and which of those may change state. */
import { reachedFrom } from "../effects/effects";
import { type Body, builtinOf, isSlotWrite } from "../model/body";
import type { Cell, Handler, ResolvedProgram } from "../model/program";
import { type Claim, claimsOf } from "./claims";

export interface HttpSurface {
  /** The cell that has `request`, else the first with handlers. */
  readonly cell: Cell | undefined;
  readonly request: Handler | undefined;
  readonly claims: readonly Claim[];
  readonly ws: Handler | undefined;
  /** `start` and `init`, in the order in which they run. */
  readonly startHooks: readonly Handler[];
  /** The handlers that are served at `/NAME`, by name. */
  readonly endpoints: ReadonlyMap<string, Handler>;
}

const START_HOOKS = ["start", "init"];
const NEVER_EXPOSED = ["request", "ws", ...START_HOOKS];
const CHANGING_BUILTINS = ["transition", "publish", "next_id", "remember", "horde", "horde_cancel"];

export function httpSurfaceOf(program: ResolvedProgram): HttpSurface {
  const served = [...program.cells.values()].filter(({ kind }) => kind !== "test");
  // An import adds handlers to call, and does not take the place of the entry file's own.
  const cells = [...served.filter(({ imported }) => !imported), ...served.filter(({ imported }) => imported)];
  const first = (name: string): Handler | undefined => cells.flatMap(({ handlers }) => handlers.get(name) ?? [])[0];
  const request = first("request");
  const cell = request?.cell ?? cells.find(({ handlers }) => handlers.size > 0);
  const hooks = START_HOOKS.flatMap((name) => cell?.handlers.get(name) ?? []);
  return {
    cell,
    request,
    claims: request ? claimsOf(request, program) : [],
    ws: cell?.handlers.get("ws") ?? first("ws"),
    startHooks: hooks.filter(({ syntax }) => syntax.parameters.length === 0),
    endpoints: new Map((cell ? exposedIn(cell, request, program) : []).map((handler) => [handler.name, handler])),
  };
}

/** Whether a handler, or anything that it reaches, writes, pushes or calls into another cell. */
export function mayChangeState({ body, cell }: Handler, program: ResolvedProgram): boolean {
  return [...reachedFrom([body], program.effects)].some((reached) => reached.cell !== cell || changesState(reached));
}

/** `request` guards what it reaches, so a client must not get to those handlers around it. */
function exposedIn(cell: Cell, request: Handler | undefined, program: ResolvedProgram): Handler[] {
  const hidden = request ? reachedFrom([request.body], program.effects) : new Set<Body>();
  for (const { body, listeners } of program.emits.values()) {
    if (body.cell.kind !== "test") for (const listener of listeners) hidden.add(listener.body);
  }
  const tools = cell.face.flatMap((member) => (member.kind === "tool" ? member.name.text : []));
  const withheld = new Set([...NEVER_EXPOSED, ...tools]);
  return [...cell.handlers.values()].filter(
    ({ name, body }) => !name.startsWith("_") && !withheld.has(name) && !hidden.has(body),
  );
}

function changesState({ slotAccesses, emits, calls }: Body): boolean {
  return (
    emits.length > 0 ||
    slotAccesses.some(isSlotWrite) ||
    calls.some((site) => CHANGING_BUILTINS.includes(builtinOf(site)?.name ?? ""))
  );
}
