/** The calls of a run that was found, read out of the model. */
import type { Entry } from "../execute/entries";
import type { Choice, Option } from "../execute/script";
import type { ScriptedCall, ScriptedRound } from "../replay";
import type { Model } from "../smt/oracle";
import type { Term } from "../smt/term";
import type { Decoder } from "./decoder";

export interface FoundCall extends ScriptedCall {
  readonly entry: Entry;
  readonly readsClock: boolean;
  readonly rounds: readonly FoundRound[];
}

interface FoundRound extends ScriptedRound {
  readonly meanwhile: FoundCall | undefined;
}

/** What they give is of no interest, and in a test they do no harm. */
const UNSCRIPTED: ReadonlySet<string> = new Set(["print", "publish"]);

/** With those that are made while a task waits. */
export function callsIn(calls: readonly FoundCall[]): FoundCall[] {
  return calls.flatMap((call) => [call, ...call.rounds.flatMap(({ meanwhile }) => meanwhile ?? [])]);
}

/** The values that the solver is free to choose. */
export function inputsOf({ options, script }: Choice): Term[] {
  const outside = script.happenings.flatMap((each) => {
    if (each.kind === "meanwhile") return inputsOf(each.call);
    return each.kind === "tool" ? each.args : each.kind === "reply" ? [each.value] : [];
  });
  return [...options.flatMap(({ args }) => args), ...outside];
}

/** The terms that say which way the run went. */
export function decisionsOf({ which, script }: Choice): Term[] {
  const outside = script.happenings.flatMap((each) => [
    each.when,
    ...(each.kind === "meanwhile" ? decisionsOf(each.call) : []),
  ]);
  return [which, script.now, ...outside];
}

export function optionOf({ which, options }: Choice, model: Model): Option {
  return options[Number(model.get(which))] as Option;
}

export function callOf(choice: Choice, decoder: Decoder): FoundCall {
  const { script } = choice;
  const { entry, args: terms } = optionOf(choice, decoder.model);
  const args = decoder.arguments(entry.handler, terms);
  const happenings = script.happenings.filter(({ when }) => decoder.holds(when));
  const replies: ScriptedCall["replies"][number][] = [];
  const rounds: FoundRound[] = [];
  let meanwhile: FoundCall | undefined;
  for (const [at, happening] of happenings.entries()) {
    if (happening.kind === "meanwhile") meanwhile = callOf(happening.call, decoder);
    else if (happening.kind === "tool") {
      const earlier = happenings[at - 1]?.kind === "tool" ? rounds.pop() : undefined;
      const call = { tool: happening.tool, args: decoder.arguments(happening.tool, happening.args) };
      rounds.push({ tools: [...(earlier?.tools ?? []), call], reply: "", meanwhile: earlier?.meanwhile ?? meanwhile });
      meanwhile = undefined;
    } else if (happening.kind === "reply" && happening.builtin.startsWith("think")) {
      rounds.push({ tools: [], reply: decoder.value(happening.value), meanwhile });
      meanwhile = undefined;
    } else if (happening.kind === "reply" && !UNSCRIPTED.has(happening.builtin)) {
      replies.push({ builtin: happening.builtin, value: decoder.value(happening.value) });
    }
  }
  const readsClock = happenings.some(({ kind }) => kind === "clock");
  return { entry, body: entry.body, args, now: decoder.number(script.now), readsClock, replies, rounds };
}
