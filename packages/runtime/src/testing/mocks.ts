/** The scripted results and the frozen clock of one test cell. */
import type { Builtin, Cell, Handler } from "@soma/lang";
import type * as syntax from "@soma/lang/syntax";
import type { Model } from "../agents/model";
import { mockedHttpFailure, refusedHttpCall } from "../builtins/http/failures";
import { raise } from "../errors";
import { describe, display } from "../values/display";
import { toDouble } from "../values/int";
import { isList, isNumber, type Value } from "../values/value";
import { echo, scriptedModel } from "./stand-in-model";

type Reply = () => Value;

/** A scripted reply to these is charged, traced and waited for like a real one, so they ask for it themselves. */
const ASKING: ReadonlySet<string> = new Set(["think", "think_json", "approve"]);

export class Mocks {
  /** Milliseconds since 1970, while the clock is frozen. */
  now: number | undefined;
  /** By `name` or `Cell.name`, for everything that the cell mocks at some point. Next reply last. */
  readonly #queues = new Map<string, Reply[]>();

  constructor(
    cell: Cell,
    /** Whether an HTTP or model call that nobody scripted may leave the process. */
    private readonly isLive: boolean,
    private readonly note: (message: string) => void,
  ) {
    for (const { syntax } of cell.testRules) if (syntax.kind === "mock") this.#queues.set(keyOf(syntax), []);
  }

  add(rule: syntax.MockRule, value: Value): void {
    const key = keyOf(rule);
    if ((key === "now" || key === "now_ms") && !rule.raises && !isList(value)) {
      this.now = millisecondsOf(value, key === "now" ? 1000 : 1);
      return;
    }
    const replies = (isList(value) ? value : [value]).map((each) =>
      rule.raises ? failure(key, display(each)) : () => each,
    );
    this.#queues.set(key, [...replies.reverse(), ...(this.#queues.get(key) ?? [])]);
  }

  /** After a rule that raised, which may not have made the calls that were scripted for it. */
  dropPending(): void {
    for (const [key, { length }] of this.#queues) {
      if (length > 0) this.note(`a rule raised, so what was left of \`mock ${key}\` is dropped`);
      this.#queues.set(key, []);
    }
  }

  scripted(builtin: string): Value | undefined {
    return this.#queues.get(builtin)?.pop()?.();
  }

  /** `mock think` scripts `think_json` too. */
  modelFor(builtin: string, configured: Model | undefined): Model | undefined {
    const reply = this.#queues.get(builtin)?.pop() ?? this.#queues.get("think")?.pop();
    if (reply) return scriptedModel(() => display(reply()), configured);
    if (this.isLive || configured?.mock !== undefined) return configured;
    this.note("a `think` with no `mock` echoes its prompt; `--live` asks the model");
    return scriptedModel(echo, configured);
  }

  standIn(target: Handler | Builtin): (() => Value | undefined) | undefined {
    const isBuiltin = !("cell" in target);
    if (isBuiltin && ASKING.has(target.name)) return undefined;
    const names = isBuiltin ? [target.name] : [`${target.cell.name}.${target.name}`, target.name];
    const keys = names.filter((key) => this.#queues.has(key));
    const unscripted = isBuiltin && isHttp(target.name) && !this.isLive ? refusedHttpCall : undefined;
    if (keys.length === 0) return unscripted;
    return () => {
      const queue = keys.map((key) => this.#queues.get(key)).find((replies) => replies?.length);
      return (queue?.pop() ?? unscripted)?.();
    };
  }
}

function keyOf({ cell, name }: syntax.MockRule): string {
  return cell ? `${cell.text}.${name.text}` : name.text;
}

function isHttp(name: string): boolean {
  return /^http_(get|post|put|patch|delete)$/.test(name);
}

/** `"kind: detail"`. Text without such a prefix is both the kind and the detail. */
function failure(key: string, text: string): Reply {
  if (isHttp(key)) return () => mockedHttpFailure(text);
  if (key.startsWith("think") && ASKING.has(key)) return () => raise("llm", text);
  const kind = /^(\S+): /.exec(text)?.[1];
  return () => (kind === undefined ? raise(text, `${text}: ${text}`) : raise(kind, text));
}

function millisecondsOf(time: Value, unit: number): number {
  const milliseconds = isNumber(time) ? Math.round(toDouble(time) * unit) : Number.NaN;
  return Number.isSafeInteger(milliseconds)
    ? milliseconds
    : raise("type", `a mocked time must be a number, got ${describe(time)}`);
}
