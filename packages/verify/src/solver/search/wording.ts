/** A run as people read it, and as a test cell. Values are written as Soma would read them back. */
import { qualifiedName, type Rule } from "@soma/lang";
import type { CallsCounterexample, Json } from "../../findings";
import type { Entry } from "../execute/entries";
import type { PlainValue } from "../replay";
import type { FoundCall } from "./calls";

export function counterexampleOf(rule: Rule, calls: readonly FoundCall[]): CallsCounterexample {
  const all = calls.flatMap((call) => [call, ...call.rounds.flatMap(({ meanwhile }) => meanwhile ?? [])]);
  const test = calls.length > 0 && calls.every(isTestable) ? { test: testOf(rule, calls) } : {};
  return {
    calls: all.map(({ entry, args }) => ({ handler: nameOf(entry), args: args.map(asJson) })),
    steps: calls.map(stepOf),
    ...test,
  };
}

export function callText(entry: Entry, args: readonly PlainValue[]): string {
  if (entry.handler) return `${nameOf(entry)}(${args.map(literalOf).join(", ")})`;
  return `${entry.body.cell.name}: ${entry.name} { … }`;
}

function nameOf({ body, name }: Entry): string {
  return `${body.cell.name}.${name}`;
}

function stepOf({ entry, args, readsClock, now, replies, rounds }: FoundCall): string {
  const circumstances = [
    ...(readsClock ? [`now() gives ${now}`] : []),
    ...replies.map(({ builtin, value }) => `${builtin} gives ${literalOf(value)}`),
    ...rounds.flatMap(({ tools, reply, meanwhile }) => [
      ...(meanwhile ? [`${stepOf(meanwhile)} runs while it waits for the model`] : []),
      ...tools.map(({ tool, args: given }) => `the model calls ${tool.name}(${given.map(literalOf).join(", ")})`),
      ...(tools.length === 0 ? [`the model replies ${literalOf(reply)}`] : []),
    ]),
  ];
  return callText(entry, args) + (circumstances.length > 0 ? `, where ${circumstances.join("; ")}` : "");
}

/** A test can fire no tick, script no tool call, and make only one call at a time. */
function isTestable({ entry, rounds }: FoundCall): boolean {
  return entry.handler !== undefined && rounds.every(({ tools, meanwhile }) => tools.length === 0 && !meanwhile);
}

/** It fails while the bug is there, and passes once the last call either keeps the rule or is refused. */
function testOf(rule: Rule, calls: readonly FoundCall[]): string {
  const rules = calls.flatMap((call, at) => {
    const made = callText(call.entry, call.args);
    return [...mocksOf(call), at < calls.length - 1 ? `let _ = ${made}` : `assert (try { ${made} }).kind != "rule"`];
  });
  const name = qualifiedName(rule).replace(/(?:^|[._]+)(\w?)/g, (_, first: string) => first.toUpperCase());
  return [`cell test ${name}Holds {`, "    rules {", ...rules.map((line) => `        ${line}`), "    }", "}"].join(
    "\n",
  );
}

/** A List given to `mock` is a queue. */
function mocksOf({ readsClock, now, replies, rounds }: FoundCall): string[] {
  const scripted = [...replies, ...rounds.map(({ reply }) => ({ builtin: "think", value: reply }))];
  return [
    ...(readsClock ? [`mock now ${now}`] : []),
    ...scripted.map(({ builtin, value }) => `mock ${builtin} ${literalOf(needsQueue(value) ? [value] : value)}`),
  ];
}

/** After a name, `()` would read as a call and `-1` as a subtraction. */
function needsQueue(value: PlainValue): boolean {
  return Array.isArray(value) || /^[(-]/.test(literalOf(value));
}

export function literalOf(value: PlainValue): string {
  if (value === null) return "()";
  if (typeof value === "string") return stringLiteral(value);
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) return `[${value.map(literalOf).join(", ")}]`;
  const { _type: type, _variant: name, ...fields } = value;
  if (typeof type !== "string" || typeof name !== "string")
    return `map(${Object.entries(value).flat().map(literalOf).join(", ")})`;
  if (Array.isArray(fields._values)) return `${name}(${fields._values.map(literalOf).join(", ")})`;
  const named = Object.entries(fields).map(([field, entry]) => `${field}: ${literalOf(entry)}`);
  return named.length === 0 ? name : `${name} { ${named.join(", ")} }`;
}

/** Braces are special only in a String that has an opening one. */
function stringLiteral(text: string): string {
  const doubled = text.includes("{") ? text.replace(/[{}]/g, "$&$&") : text;
  const escaped = doubled
    .replace(/["\\]/g, "\\$&")
    .replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
  return `"${escaped}"`;
}

/** An Int that a JSON number could not hold exactly is given as its digits. */
function asJson(value: PlainValue): Json {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(asJson);
  return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, asJson(entry)]));
}
