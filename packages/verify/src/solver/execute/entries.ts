/** Every way in which a commit can come about, and running one of them. */
import { type CallSite, type Handler, isRouter, type Program, type Rule } from "@soma/lang";
import { builtinNameOf } from "../../code/call-graph";
import { entryPointsOf, programCells, type Routine, routinesOf } from "../../code/entry-points";
import { or } from "../smt/logic";
import type { Term } from "../smt/term";
import { callHandler, runBody } from "./calls";
import { commit } from "./havoc";
import type { Run } from "./run";
import type { State } from "./state";

export interface Entry extends Routine {
  /** Handlers that run after it in its last step: a horde's `on_result`, or the other listeners of a peer's event. */
  readonly followers: readonly Handler[];
  /** A private handler that is started by itself is not: the runtime checks its commits instead. */
  readonly isBoundByRules: boolean;
  /** Whether a client or the clock can start it at will, so that a search may. */
  readonly isStartable: boolean;
}

export function entriesOf(program: Program): Entry[] {
  const routines = programCells(program).flatMap(routinesOf);
  const bound = new Set(entryPointsOf(program).map(({ body }) => body));
  const sites = [...program.calls.values()].filter(({ body }) => body.cell.kind !== "test");
  const together = [...hordesWithResults(sites), ...peerEvents(program)];
  const aloneToo = new Set(sites.flatMap(dispatchedAlone));
  const voters = new Set(sites.flatMap((site) => (builtinNameOf(site) === "vote" ? site.dispatches : [])));
  const callbacks = new Set(sites.flatMap((site) => (builtinNameOf(site) === "horde" ? site.dispatches.slice(1) : [])));
  const hasTasks = routines.some(({ isTask }) => isTask);
  return routines.flatMap((routine): Entry[] => {
    const { handler, body, isTask } = routine;
    const isStartable = !handler?.name.startsWith("_");
    const isBoundByRules = bound.has(body) && (isStartable || (handler !== undefined && aloneToo.has(handler)));
    const special = { ...routine, followers: [], isBoundByRules: true, isStartable: false };
    return [
      { ...routine, followers: [], isBoundByRules, isStartable },
      // A task's voters are tasks, however they are marked.
      ...(handler && voters.has(handler) && hasTasks && !isTask ? [{ ...special, isTask: true }] : []),
      // A horde's callbacks are not, however they are marked.
      ...(handler && callbacks.has(handler) && isTask ? [{ ...special, isTask: false }] : []),
      ...together.filter(([first]) => first === handler).map(([, ...followers]) => ({ ...special, followers })),
    ];
  });
}

function onResultOf(site: CallSite): Handler | undefined {
  const options = builtinNameOf(site) === "horde" ? site.arguments[2] : undefined;
  const pairs = options?.kind === "call" ? options.arguments : [];
  const name = pairs.findLast((_, at) => at % 2 === 1 && isText(pairs[at - 1], "on_result"));
  return name?.kind === "string" ? site.body.cell.handlers.get(name.value) : undefined;
}

function isText(node: CallSite["arguments"][number] | undefined, text: string): boolean {
  return node?.kind === "string" && node.value === text;
}

function hordesWithResults(sites: readonly CallSite[]): Handler[][] {
  return sites.flatMap((site) => {
    const [target, onResult] = [site.dispatches[0], onResultOf(site)];
    return target && onResult ? [[target, onResult]] : [];
  });
}

/** A horde's target and its `on_result` commit only together. */
function dispatchedAlone(site: CallSite): readonly Handler[] {
  if (builtinNameOf(site) === "delegate") return [];
  const onResult = onResultOf(site);
  const callbacks = site.dispatches.slice(1);
  return onResult ? callbacks.toSpliced(callbacks.indexOf(onResult), 1) : site.dispatches;
}

/** An event from another program runs all its listeners in one invocation. */
function peerEvents({ manifest, emits, handlersByName }: Program): (readonly Handler[])[] {
  const emitted = manifest.peers.size > 0 ? [...emits.keys()].map(({ event }) => event.text) : [];
  const names = [...new Set([...manifest.bus.accept, ...emitted])].filter((name) => !name.startsWith("_"));
  return names.map((name) => handlersByName.get(name) ?? []).filter((listeners) => listeners.length > 1);
}

/** Runs it to its last commit, from the run's current storage. */
export function enter({ handler, body, span, isTask, followers }: Entry, args: readonly Term[], run: Run): void {
  const router = handler && isRouter(handler) ? handler : undefined;
  run.update({ before: run.state.store, called: new Map(), savepoints: [] });
  run.within({ router, isTask, stack: [], tries: [] }, () => {
    if (handler) callHandler(handler, args, span, run);
    else runBody(body, new Map(), run);
    for (const follower of followers) {
      run.within({ isTask: false }, () => callHandler(follower, argumentsFor(follower, run), span, run));
    }
    commit(undefined, run);
  });
}

export function argumentsFor(handler: Handler | undefined, run: Run): Term[] {
  return handler?.syntax.parameters.map(({ type }) => run.types.argument(type)) ?? [];
}

/** A commit is exempt if its entry point is listed, or if the router's own body called a listed handler. */
export function isExempt({ except }: Rule, { handler }: Entry, { called }: State): Term {
  return (handler !== undefined && except.has(handler)) || or(...[...except].map((each) => called.get(each) ?? false));
}
