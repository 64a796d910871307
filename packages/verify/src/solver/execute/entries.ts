/** Every way in which a commit can come about, and running one of them. */
import { type CallSite, type Handler, type Program, qualifiedName } from "@soma/lang";
import { builtinNameOf } from "../../code/call-graph";
import { entryPointsOf, programCells, type Routine, routinesOf } from "../../code/entry-points";
import type { Term } from "../smt/term";
import { callHandler, runBody } from "./calls";
import { commit, commitShares, type Share } from "./commits";
import type { Run } from "./run";

export interface Entry extends Routine {
  /** Handlers that run after it in its last step: a horde's `on_result`, or the other listeners of a peer's event. */
  readonly followers: readonly Handler[];
  /** A private handler that is started by itself is not: the runtime checks its commits instead. */
  readonly isBoundByRules: boolean;
  /** Whether a client or the clock can start it at will, so that a search may. */
  readonly isStartable: boolean;
  /** How it differs from a client's call, such as "as a voter in a task". */
  readonly occasion?: string;
}

/** A way in which the runtime starts a handler that divides the work into other commits than a client's call does. */
type Start = Pick<Entry, "handler" | "isTask" | "followers" | "occasion">;

export function entriesOf(program: Program): Entry[] {
  const routines = programCells(program).flatMap(routinesOf);
  const bound = new Set(entryPointsOf(program).map(({ body }) => body));
  const sites = [...program.calls.values()].filter(({ body }) => body.cell.kind !== "test");
  const aloneToo = new Set(sites.flatMap(dispatchedAlone));
  const voters = routines.some(({ isTask }) => isTask) ? sites.flatMap(voterStarts) : [];
  const starts = [...voters, ...sites.flatMap(hordeStarts), ...peerStarts(program)];
  return routines.flatMap((routine): Entry[] => {
    const { handler, body } = routine;
    const isStartable = !handler?.name.startsWith("_");
    const isBoundByRules = bound.has(body) && (isStartable || (handler !== undefined && aloneToo.has(handler)));
    const others = starts.filter(
      (start) => start.handler === handler && (start.isTask !== routine.isTask || start.followers.length > 0),
    );
    return [
      { ...routine, followers: [], isBoundByRules, isStartable },
      ...others.map((start) => ({ ...routine, ...start, isBoundByRules: true, isStartable: false })),
    ];
  });
}

/** A task's voters are tasks, however they are marked. */
function voterStarts(site: CallSite): Start[] {
  const voters = builtinNameOf(site) === "vote" ? site.dispatches : [];
  return voters.map((handler) => ({ handler, isTask: true, followers: [], occasion: "as a voter in a task" }));
}

/** A horde's callbacks are never tasks, and its `on_result` runs in the last step of its target. */
function hordeStarts(site: CallSite): Start[] {
  const [target, ...callbacks] = builtinNameOf(site) === "horde" ? site.dispatches : [];
  const occasion = "as a horde's callback, which is one commit";
  const starts = callbacks.map((handler): Start => ({ handler, isTask: false, followers: [], occasion }));
  const onResult = onResultOf(site);
  if (!target || !onResult) return starts;
  const isTask = target.annotations.has("task");
  return [
    ...starts,
    { handler: target, isTask, followers: [onResult], occasion: `in a horde, ${sharing([onResult])}` },
  ];
}

/** An event from another program runs all its listeners in one commit, even those that are marked `[task]`. */
function peerStarts({ manifest, emits, handlersByName }: Program): Start[] {
  const emitted = manifest.peers.size > 0 ? [...emits.keys()].map(({ event }) => event.text) : [];
  const names = [...new Set([...manifest.bus.accept, ...emitted])].filter((name) => !name.startsWith("_"));
  return names.flatMap((name) => {
    const [handler, ...followers] = handlersByName.get(name) ?? [];
    const occasion = `as a peer's event, ${followers.length > 0 ? sharing(followers) : "which is one commit"}`;
    return handler ? [{ handler, isTask: false, followers, occasion }] : [];
  });
}

function sharing(followers: readonly Handler[]): string {
  return `in one commit with ${followers.map((handler) => `\`${qualifiedName(handler)}\``).join(", ")}`;
}

/** The check makes sure that the options, and the name in them, are literal. */
function onResultOf(site: CallSite): Handler | undefined {
  const options = builtinNameOf(site) === "horde" ? site.arguments[2] : undefined;
  const texts = (options?.kind === "call" ? options.arguments : []).map((each) => each.kind === "string" && each.value);
  const name = texts.findLast((_, at) => at % 2 === 1 && texts[at - 1] === "on_result");
  return name ? site.body.cell.handlers.get(name) : undefined;
}

/** A horde's target and its `on_result` commit only together. */
function dispatchedAlone(site: CallSite): readonly Handler[] {
  if (builtinNameOf(site) === "delegate") return [];
  const onResult = onResultOf(site);
  const callbacks = site.dispatches.slice(1);
  return onResult ? callbacks.toSpliced(callbacks.indexOf(onResult), 1) : site.dispatches;
}

/** Runs it to its last commit, from the run's current storage. */
export function enter({ handler, body, span, isTask, followers }: Entry, args: readonly Term[], run: Run): void {
  run.update({ before: run.state.store, called: new Map(), savepoints: [] });
  run.within({ entry: handler, isTask, stack: [], tries: [] }, () => {
    if (handler) callHandler(handler, args, span, run);
    else runBody(body, new Map(), run);
    if (!handler || followers.length === 0) return commit(undefined, run);
    const shares: Share[] = [{ handler, before: run.state.before, store: run.state.store }];
    for (const follower of followers) {
      const before = run.state.store;
      run.within({ isTask: false }, () => callHandler(follower, argumentsFor(follower, run), span, run));
      shares.push({ handler: follower, before, store: run.state.store });
    }
    commitShares(shares, run);
  });
}

export function argumentsFor(handler: Handler | undefined, run: Run): Term[] {
  return handler?.syntax.parameters.map(({ type }) => run.types.argument(type)) ?? [];
}
