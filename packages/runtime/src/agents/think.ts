/** `think`: rounds with a model, and the tool calls between them. Nothing that the model sends is trusted. */
import type { Engine } from "../engine/engine";
import { raise, SomaError } from "../errors";
import { fromJson } from "../values/json";
import { SomaMap } from "../values/map";
import { leadingText } from "../values/text";
import type { Suspending, Value } from "../values/value";
import type { Agent } from "./agent";
import type { Message, Model, ModelReply, ModelRequest } from "./model";
import type { Question } from "./question";
import type { Session } from "./session";
import { DEFAULT_MAX_TOKENS, estimate, textOf, type Usage, usageOf, worstCase } from "./tokens";
import { answerTo } from "./tools";

const DEFAULT_SYSTEM = "Answer briefly and accurately.";

export class Thought {
  readonly #session: Session;
  readonly #model: Model;
  /** What the program gave, now or earlier, or else the skill. */
  readonly #system: string | undefined;
  /** They join the conversation only if the thought succeeds, so that it never ends in an unanswered message. */
  readonly #messages: Message[];

  constructor(
    private readonly engine: Engine,
    private readonly agent: Agent,
    private readonly question: Question,
  ) {
    this.#session = engine.invocation.session;
    this.#model = engine.test?.modelFor(question.builtin, agent.model) ?? agent.model ?? noModel();
    const earlier = this.#session.conversations.get(agent.cell);
    this.#system = question.system ?? earlier?.system ?? agent.skill;
    this.#messages = [...(earlier?.messages ?? []), { role: "user", text: question.prompt }];
  }

  /** `depth` is that of the code that thinks. */
  *answer(depth: number): Suspending<string> {
    const { engine, question } = this;
    for (let round = 0; ; round++) {
      const { text, toolCalls } = yield* this.#round(round);
      this.#messages.push({ role: "assistant", text, toolCalls });
      if (toolCalls.length === 0) {
        this.#session.conversations.set(this.agent.cell, { system: this.#system, messages: this.#messages });
        return text;
      }
      if (round + 1 === question.rounds)
        fail(`the model still wanted a tool after its last round (${question.rounds})`);
      for (const call of toolCalls) {
        const result = yield* answerTo(call, question.tools, engine, depth);
        engine.trace.record("ToolCall", { name: call.name, args: call.arguments, result });
        this.#messages.push({ role: "tool", callId: call.id, name: call.name, text: result });
      }
    }
  }

  *#round(iteration: number): Suspending<ModelReply> {
    const { engine, question } = this;
    const { budget } = this.#session;
    const system = this.#system ?? "";
    budget.assertOpen(iteration === 0 ? estimate(question.prompt + system) : 0);
    const reply = yield* engine.betweenSteps((signal) => this.#ask(signal));
    engine.trace.record("Think", {
      iteration,
      prompt: iteration === 0 ? question.prompt : "(cont)",
      system,
      tokens: reply.charge,
      total_tokens: budget.used,
      finish_reason: reply.finishReason,
    });
    const cap = question.maxTokens ?? (this.#model.mock === undefined ? DEFAULT_MAX_TOKENS : Infinity);
    if (reply.replySize > cap) fail(`the reply takes ${reply.replySize} tokens, and max_tokens is ${cap}`);
    const isEmpty = reply.text === "" && reply.toolCalls.length === 0 && this.#model.mock === undefined;
    return isEmpty ? fail("the model gave neither text nor a tool call") : reply;
  }

  /** There is a signal only while the lock is held, when waiting for other rounds would stop them for good. */
  async #ask(signal: AbortSignal | undefined): Promise<ModelReply & Usage> {
    const request = this.#request(signal);
    const reservation = worstCase(request);
    const { budget, horde } = this.#session;
    const holders = [];
    let charge = 0;
    try {
      for (const allowance of horde ? [budget, horde.ceiling] : [budget]) {
        await allowance.reserve(reservation, signal === undefined);
        holders.push(allowance);
      }
      const reply = wellFormed(await this.#model.ask(request).catch((error: Error) => fail(error.message)));
      const usage = usageOf(reply, this.#sentEstimate());
      charge = usage.charge;
      return { ...reply, ...usage };
    } finally {
      for (const allowance of holders) allowance.settle(reservation, charge);
    }
  }

  #request(signal: AbortSignal | undefined): ModelRequest {
    const { builtin, maxTokens, timeout, tools } = this.question;
    return {
      system: this.#system ?? DEFAULT_SYSTEM,
      messages: [...this.#messages],
      tools: tools.map(({ description }) => description),
      maxTokens,
      json: builtin === "think_json",
      timeout,
      caller: this.agent.cell.name,
      ...(signal && { signal }),
    };
  }

  /** A mock reads only the prompt. */
  #sentEstimate(): number {
    if (this.#model.mock !== undefined) return estimate(this.question.prompt);
    return estimate((this.#system ?? "") + this.#messages.map(textOf).join(""));
  }
}

/** JSON can spell half of a surrogate pair, which no String may hold. */
function wellFormed(reply: ModelReply): ModelReply {
  const toolCalls = reply.toolCalls.map(({ id, name, arguments: text }) => ({
    id,
    name: name.toWellFormed(),
    arguments: text.toWellFormed(),
  }));
  return { ...reply, text: reply.text.toWellFormed(), finishReason: reply.finishReason.toWellFormed(), toolCalls };
}

function noModel(): never {
  return fail("this runtime has no model; give `openRuntime` the option `models`");
}

function fail(problem: string): never {
  return raise("llm", `llm: ${problem.toWellFormed()}`);
}

/** The object in a reply, which models like to wrap in prose or a code fence. */
export function objectIn(reply: string, engine: Engine): Value {
  const problem = `json: the reply holds no JSON object: ${leadingText(reply, 60)}`;
  try {
    const text = reply.slice(reply.indexOf("{"), reply.lastIndexOf("}") + 1);
    const value = fromJson(text, engine, { refuseReserved: true });
    return value instanceof SomaMap ? value : raise("json", problem);
  } catch (error) {
    if (error instanceof SomaError && error.message.startsWith("json: not valid")) raise("json", problem);
    throw error;
  }
}
