/** Requests and offline models for the tests of this package. */
import { type ModelRequest, type ModelSettings, openModels } from "../src";

export function request(prompt = "hello", rest: Partial<ModelRequest> = {}): ModelRequest {
  const messages = [{ role: "user" as const, text: prompt }];
  return { system: "Be brief.", messages, tools: [], maxTokens: undefined, json: false, timeout: undefined, ...rest };
}

export function modelOf(settings: ModelSettings, env = {}) {
  return openModels({ env }).model(settings);
}

/** A client whose `fetch` sends nothing. It takes its replies from the list, and then says "ok" in both formats. */
export function offline(env = {}, replies: Response[] = []) {
  const sent: { url: string; headers: Headers; model: string; at: number }[] = [];
  const warnings: string[] = [];
  const models = openModels({
    env,
    warn: (message) => warnings.push(message),
    async fetch(url, init) {
      const { model } = JSON.parse(String(init?.body));
      sent.push({ url: String(url), headers: new Headers(init?.headers), model, at: Date.now() });
      const ok = {
        type: "message",
        content: [{ type: "text", text: "ok" }],
        choices: [{ message: { content: "ok" } }],
      };
      return replies.shift() ?? Response.json(ok);
    },
  });
  return { models, sent, warnings };
}
