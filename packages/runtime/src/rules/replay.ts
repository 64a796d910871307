/** Plays a run that a solver found, on empty storage in memory, to see whether it really breaks a rule. */
import type { Body, Builtin, Handler, Program, Rule } from "@soma/lang";
import type { Model, ModelReply } from "../agents/model";
import { Engine, type TestHooks } from "../engine/engine";
import { SomaError } from "../errors";
import { nodeHost } from "../host";
import { fromPlain, type PlainValue } from "../interop";
import { memory } from "../storage/memory";
import { toJson } from "../values/json";
import { Float, type Value } from "../values/value";
import type { Violation } from "./rule-book";

export interface ScriptedCall {
  /** A handler's, a tick's or a `runtime` section's. */
  readonly body: Body;
  readonly args: readonly PlainValue[];
  /** Seconds since 1970. */
  readonly now: number;
  /** What builtins such as `approve`, `random` and `http_get` give, in order. */
  readonly replies: readonly { readonly builtin: string; readonly value: PlainValue }[];
  readonly rounds: readonly ScriptedRound[];
}

/** One answer of the model: tool calls, or if there are none, its reply. */
export interface ScriptedRound {
  readonly tools: readonly { readonly tool: Handler; readonly args: readonly PlainValue[] }[];
  readonly reply: PlainValue;
  /** Runs while the task waits for this answer. */
  readonly meanwhile: ScriptedCall | undefined;
}

export interface Breach {
  /** How many of the calls it took. */
  readonly calls: number;
  readonly message: string;
  /** Whether no other rule broke in the same commit. */
  readonly isAlone: boolean;
  /** Whether a test cell would get as far: no other rule broke earlier, and the outside world kept to the script. */
  readonly isRepeatable: boolean;
}

/** Only a run that never ends meets it. */
const DEADLINE_MS = 10_000;

const BLANKS: Readonly<Record<string, Value>> = { Int: 0, Float: new Float(0), Bool: false, String: "" };

/** Nothing outside the process is touched. A call that raises before the rule breaks ends the run. */
export async function replay(
  program: Program,
  rule: Rule,
  calls: readonly ScriptedCall[],
): Promise<Breach | undefined> {
  const player = new Player(rule);
  const host = { ...nodeHost(), now: () => player.now * 1000, random: () => 0, write: () => undefined };
  const engine = await Engine.open(program, { storage: memory(), host, deadline: DEADLINE_MS, test: player });
  await player.begin(engine);
  let made = 0;
  for (const call of calls) {
    if (player.breach) break;
    made++;
    if (!(await player.play(call))) break;
  }
  return player.breach && { ...player.breach, calls: made };
}

class Player implements TestHooks {
  readonly cell: Rule["cell"];
  breach: Omit<Breach, "calls"> | undefined;
  now = 0;
  #isRepeatable = true;
  #engine: Engine | undefined;
  #replies: ScriptedCall["replies"][number][] = [];
  #rounds: ScriptedRound[] = [];

  constructor(private readonly rule: Rule) {
    this.cell = rule.cell;
  }

  async begin(engine: Engine): Promise<void> {
    const { rules } = engine;
    this.#engine = engine;
    this.#note(await engine.transact(() => rules.violations([this.rule])));
    rules.watchEveryStep = (entry) => {
      const watch = rules.begin(entry);
      return () => this.#note([...watch.violations()]);
    };
  }

  /** Says whether the call committed. */
  async play({ body, args, now, replies, rounds }: ScriptedCall): Promise<boolean> {
    const engine = this.#engine as Engine;
    const outer = [this.#replies, this.#rounds] as const;
    [this.now, this.#replies, this.#rounds] = [now, [...replies], [...rounds]];
    try {
      await engine.invoke({ body, arguments: args.map((value) => this.#value(value)), present: () => undefined });
      await engine.hordes.foreman.idle();
      this.#isRepeatable &&= this.#replies.length + this.#rounds.length === 0;
      return true;
    } catch (error) {
      if (error instanceof SomaError) return false;
      throw error;
    } finally {
      [this.#replies, this.#rounds] = outer;
    }
  }

  standIn(target: Handler | Builtin): (() => Value | undefined) | undefined {
    if ("cell" in target || target.effects.includes("dispatch")) return undefined;
    if (!target.effects.includes("outside") && !target.effects.includes("random")) return undefined;
    return () => {
      const value = this.scripted(target.name);
      this.#isRepeatable &&= value !== undefined || target.name === "print";
      // The host's own draws are fixed, and unlike a blank they are possible ones.
      if (target.name === "random") return value;
      return value ?? BLANKS[target.returns ?? ""] ?? null;
    };
  }

  scripted(builtin: string): Value | undefined {
    const at = this.#replies.findIndex((reply) => reply.builtin === builtin);
    return at < 0 ? undefined : this.#value(this.#replies.splice(at, 1)[0]?.value);
  }

  modelFor(): Model {
    return { mock: "replay", ask: () => this.#answer(this.#rounds.shift()) };
  }

  compared(): void {}

  /** Unlike in a test cell, a commit that breaks another rule is made all the same. */
  #note(violations: readonly Violation[]): void {
    const own = violations.find(({ rule, isUndecided }) => rule === this.rule && !isUndecided);
    this.breach ??= own && { message: own.detail, isAlone: violations.length === 1, isRepeatable: this.#isRepeatable };
    this.#isRepeatable &&= violations.length === 0;
  }

  async #answer(round: ScriptedRound | undefined): Promise<ModelReply> {
    this.#isRepeatable &&= round !== undefined;
    const { tools = [], reply = "{}", meanwhile } = round ?? {};
    // Outside a task the caller holds the lock, and the other call could never start.
    if (meanwhile && this.#engine?.invocation.isTask) await this.play(meanwhile);
    const toolCalls = tools.map(({ tool, args }, at) => {
      const signature = tool.cell.face.find((member) => member.kind === "tool" && member.name.text === tool.name);
      const names = signature?.kind === "tool" ? signature.parameters.map(({ name }) => name.text) : [];
      const named = new Map(names.map((name, position) => [name, args[position]]));
      return { id: `call-${at}`, name: tool.name, arguments: toJson(this.#value(named)) };
    });
    const text = typeof reply === "string" ? reply : toJson(this.#value(reply));
    return { text: tools.length > 0 ? "" : text, toolCalls, totalTokens: 1, replyTokens: 1, finishReason: "stop" };
  }

  #value(plain: unknown): Value {
    return fromPlain(plain, this.#engine as Engine);
  }
}
