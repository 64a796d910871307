/**
 * A run as a `cell test` to paste. It fails while the bug is there, and passes once the last call either keeps the
 * rule or is refused. Its words must mean in this program what they say, whatever the program has named.
 */
import type { Body, Program, Rule } from "@soma/lang";
import type { Setting } from "../execute/run";
import type { PlainValue } from "../replay";
import type { FoundCall } from "./calls";
import { callText, literalOf, type MapWriter, plainMap } from "./literals";
import type { Found } from "./replaying";

export function testOf(rule: Rule, { calls, breach }: Found, setting: Setting): string | undefined {
  const { program } = setting;
  if (calls.length === 0 || !breach.isRepeatable || !calls.every((call) => canBeWritten(call, setting)))
    return undefined;
  const writeMap = program.handlersByName.has("map") ? mapByMethod : plainMap;
  const times = calls.map(({ body, now }) => (mayReadClock(body, program) ? now : undefined));
  const lines = calls.flatMap((call, at) => {
    const isNewTime =
      times[at] !== undefined && times[at] !== times.slice(0, at).findLast((time) => time !== undefined);
    const made = callText(call.entry, call.args, writeMap);
    return [
      ...(isNewTime ? [`mock now ${call.now}`] : []),
      ...scriptOf(call).map(({ builtin, value }) => `mock ${builtin} ${mockText(value, writeMap)}`),
      at < calls.length - 1 ? `let _ = ${made}` : assertionOf(made, rule, breach.isAlone),
    ];
  });
  const body = lines.map((line) => `        ${line}`);
  return [`cell test ${nameOf(rule, program)} {`, "    rules {", ...body, "    }", "}"].join("\n");
}

/**
 * A test can fire no tick, script no tool call, and make only one call at a time. In it a slot hides a cell of the
 * same name, and a `mock` of a builtin also stands in for a handler of that name.
 */
function canBeWritten(call: FoundCall, { program, footprints }: Setting): boolean {
  const { handler, body } = call.entry;
  if (!handler || call.rounds.some(({ tools, meanwhile }) => tools.length > 0 || meanwhile)) return false;
  if ([...program.cells.values()].some(({ slots }) => slots.has(body.cell.name))) return false;
  const { bodies } = footprints.ofCode([body]);
  const namesakes = scriptOf(call).flatMap(({ builtin }) => program.handlersByName.get(builtin) ?? []);
  return !namesakes.some((each) => bodies.includes(each.body));
}

/** Even where the time made no difference to the run, the day on which the test is run might. */
function mayReadClock(body: Body, { effects }: Program): boolean {
  return effects.get(body)?.builtins.has("clock") === true;
}

function scriptOf({ replies, rounds }: FoundCall): FoundCall["replies"] {
  return [...replies, ...rounds.map(({ reply }) => ({ builtin: "think", value: reply }))];
}

/** A List given to `mock` is a queue. After a name, `()` would read as a call and `-1` as a subtraction. */
function mockText(value: PlainValue, writeMap: MapWriter): string {
  const literal = literalOf(value, writeMap);
  return /^[[(-]/.test(literal) ? `[${literal}]` : literal;
}

function assertionOf(call: string, { name }: Rule, isAlone: boolean): string {
  if (isAlone) return `assert (try { ${call} }).kind != "rule"`;
  return `assert !((try { ${call} }).error ?? "").contains("rule '${name}' is broken")`;
}

/** In a test a handler takes the place of a builtin, except after a dot. */
function mapByMethod([first, ...rest]: readonly string[]): string {
  return first === undefined ? '"{{}}".from_json()' : `${first}.map(${rest.join(", ")})`;
}

/** It differs from the name of each cell, and of each other rule's test. */
function nameOf(wanted: Rule, { cells, rules }: Program): string {
  const taken = new Set(cells.keys());
  let name = "";
  for (const rule of rules.slice(0, rules.indexOf(wanted) + 1)) {
    const words = rule.name.replace(/(?:^|_+)(\w?)/g, (_, first: string) => first.toUpperCase());
    const stem = `${rule.cell.name}${words}Holds`;
    name = stem;
    for (let count = 2; taken.has(name); count++) name = `${stem}${count}`;
    taken.add(name);
  }
  return name;
}
