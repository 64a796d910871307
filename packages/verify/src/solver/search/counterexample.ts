/** A run as a report gives it: as data, as lines to read, and as a test. */
import type { Rule } from "@soma/lang";
import type { CallsCounterexample, Json } from "../../findings";
import type { Setting } from "../execute/run";
import type { PlainValue } from "../replay";
import { callsIn, type FoundCall } from "./calls";
import { callText, literalOf } from "./literals";
import type { Found } from "./replaying";
import { testOf } from "./test-cell";

export function counterexampleOf(rule: Rule, found: Found, setting: Setting): CallsCounterexample {
  const all = callsIn(found.calls);
  const test = testOf(rule, found, setting);
  return {
    calls: all.map(({ entry, args }) => ({ handler: `${entry.body.cell.name}.${entry.name}`, args: args.map(asJson) })),
    steps: found.calls.map(stepOf),
    ...(test !== undefined && { test }),
  };
}

function stepOf({ entry, args, readsClock, now, replies, rounds }: FoundCall): string {
  const circumstances = [
    ...(readsClock ? [`now() gives ${now}`] : []),
    ...replies.map(({ builtin, value }) => `${builtin} gives ${literalOf(value)}`),
    ...rounds.flatMap(({ tools, reply, meanwhile }) => [
      ...(meanwhile ? [`${stepOf(meanwhile)} runs while it waits for the model`] : []),
      ...tools.map(
        ({ tool, args: given }) => `the model calls ${tool.name}(${given.map((each) => literalOf(each)).join(", ")})`,
      ),
      ...(tools.length === 0 ? [`the model replies ${literalOf(reply)}`] : []),
    ]),
  ];
  return callText(entry, args) + (circumstances.length > 0 ? `, where ${circumstances.join("; ")}` : "");
}

/** An Int that a JSON number could not hold exactly is given as its digits. */
function asJson(value: PlainValue): Json {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(asJson);
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, asJson(entry)]));
}
