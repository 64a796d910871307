/** The cost of one call, apart from its arguments. */
import type { Builtin } from "../builtins/builtin";
import { HORDE_OPTIONS, MAX_ROUNDS } from "../builtins/options";
import { type CallSite, staticTargetOf } from "../model/body";
import type { Handler } from "../model/program";
import { type Amount, dearer, exactly, NOTHING, type Obstacle, plus, times, unknown } from "./amount";
import { literalLength, literalNumber, type Option, optionOf } from "./literals";
import { costOf, type Meter } from "./meter";

const MOST_ROUNDS = BigInt(MAX_ROUNDS);
const MOST_ATTEMPTS = BigInt(HORDE_OPTIONS.max_attempts.most);
const DEFAULT_HTTP_TIMEOUT = 30_000n;

/** Builtins that wait for a person or a device, for as long as that takes. */
const UNTIMED_WAITS: ReadonlySet<string> = new Set([
  "approve",
  "load_template",
  "read_csv",
  "read_file",
  "read_files",
  "read_stdin",
  "write_csv",
  "write_file",
]);

export function callCost(site: CallSite, meter: Meter): Amount {
  const target = staticTargetOf(site.target);
  if (target?.kind === "handler") return costOf(target.handler.body, meter);
  if (target?.kind !== "builtin") return NOTHING;
  switch (target.builtin.name) {
    case "think":
    case "think_json":
      return thinkCost(site, meter);
    case "delegate":
      return delegateCost(site, meter);
    case "vote":
      return voteCost(site, meter);
    case "horde":
      // It returns at once, so its caller waits for nothing.
      return meter.measure === "tokens" ? hordeTokens(site, meter) : NOTHING;
    default:
      return meter.measure === "latency" ? waitOf(site, target.builtin, meter) : NOTHING;
  }
}

function thinkCost(site: CallSite, meter: Meter): Amount {
  const last = site.arguments.length > 1 ? site.arguments.at(-1) : undefined;
  const option = (key: string): Option => optionOf(last, key, meter.program);
  const hasTools = site.body.cell.face.some(({ kind }) => kind === "tool");
  const rounds = hasTools ? clamp(literalNumber(option("max_rounds")) ?? MOST_ROUNDS, MOST_ROUNDS) : 1n;
  const round =
    meter.measure === "tokens"
      ? stated(site, "max_tokens", [option("max_tokens")])
      : stated(site, "timeout", [option("timeout"), option("timeout_ms")]);
  const toolCalls = obstacleAt(
    site,
    "the model may call a costly tool any number of times",
    "Move that work out of the tool",
  );
  return plus(times(round, rounds), times(dearestOf(site.dispatches, meter), toolCalls));
}

/** An option that must be literal under every spelling that is given. */
function stated(site: CallSite, key: string, spellings: readonly Option[]): Amount {
  const given = spellings.filter((option) => option !== "absent").map(literalNumber);
  const literals = given.filter((value) => value !== undefined);
  if (literals.length > 0 && literals.length === given.length) return literals.map(exactly).reduce(dearer);
  const reason = `a call of \`${site.node.name.text}\` has no literal \`${key}\``;
  return unknown(obstacleAt(site, reason, `Write its options in place, as \`map("${key}", 1000)\``));
}

function delegateCost(site: CallSite, meter: Meter): Amount {
  const [cell, handler] = site.arguments;
  if (cell?.kind === "string" && handler?.kind === "string") return dearestOf(site.dispatches, meter);
  return unknown(obstacleAt(site, "a `delegate` has a computed target", "Name its cell and handler literally"));
}

function voteCost(site: CallSite, meter: Meter): Amount {
  const voters = literalNumber(site.arguments[2]);
  if (voters !== undefined) return times(dearestOf(site.dispatches, meter), voters);
  const obstacle = obstacleAt(site, "a `vote` has a computed number of voters", "Write that number literally");
  return plus(unknown(obstacle), dearestOf(site.dispatches, meter));
}

function hordeTokens(site: CallSite, meter: Meter): Amount {
  const option = (key: string): Option => optionOf(site.arguments[2], key, meter.program);
  const budget = literalNumber(option("budget_tokens"));
  if (budget !== undefined) return exactly(budget);
  const unbounded = obstacleAt(site, "a `horde` has no limit on its tokens", "Give it a literal `budget_tokens`");
  const callback = (key: string): Amount => {
    const written = option(key);
    if (written === "absent") return NOTHING;
    const handler = site.body.cell.handlers.get(handlerNameIn(written) ?? "");
    return handler ? costOf(handler.body, meter) : unknown(unbounded);
  };
  const targetName = handlerNameIn(site.arguments[0] ?? "absent");
  const targets = site.dispatches.filter(({ name }) => name === targetName);
  const task = targets.length > 0 ? dearestOf(targets, meter) : unknown(unbounded);
  const attempts = option("max_attempts") === "absent" ? 1n : (literalNumber(option("max_attempts")) ?? MOST_ATTEMPTS);
  const perInput = plus(
    times(plus(task, callback("on_result")), attempts),
    plus(callback("apply"), callback("on_error")),
  );
  return plus(times(perInput, literalLength(site.arguments[1], meter.program) ?? unbounded), callback("on_done"));
}

/** The `name` of `Cell.name` or `name`. */
function handlerNameIn(written: Option): string | undefined {
  return typeof written === "object" && written.kind === "string" ? written.value.split(".").at(-1) : undefined;
}

function waitOf(site: CallSite, builtin: Builtin, { program }: Meter): Amount {
  const { name } = builtin;
  if (name.startsWith("http_")) {
    const timeout = optionOf(site.arguments[builtin.maxArguments - 1], "timeout", program);
    return timeout === "absent" ? exactly(DEFAULT_HTTP_TIMEOUT) : stated(site, "timeout", [timeout]);
  }
  if (name === "sleep") {
    const pause = literalNumber(site.arguments[0]);
    if (pause !== undefined) return exactly(pause);
    return unknown(obstacleAt(site, "a `sleep` has a computed length", "Write that length literally"));
  }
  if (!UNTIMED_WAITS.has(builtin.aliasOf ?? name)) return NOTHING;
  return unknown(obstacleAt(site, `\`${name}\` can wait for any length of time`, "Call it outside this cell"));
}

function dearestOf(handlers: readonly Handler[], meter: Meter): Amount {
  return handlers.map(({ body }) => costOf(body, meter)).reduce(dearer, NOTHING);
}

function clamp(count: bigint, most: bigint): bigint {
  if (count < 1n) return 1n;
  return count > most ? most : count;
}

function obstacleAt({ node }: CallSite, reason: string, remedy: string): Obstacle {
  return { reason, remedy, span: node.name.span };
}
