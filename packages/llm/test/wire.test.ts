/** Rounds through the real client to a provider on loopback, in both wire formats. */
import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { type Message, ModelError } from "../src";
import { FORMATS, startProvider } from "./provider";
import { modelOf, request } from "./support";

const KEY = "sk-test/0123456789abcdef";
const SCHEMA = { type: "object", properties: { id: { type: "integer" } }, required: ["id"] };
const REFUND = { name: "refund", description: "Refunds an order", parameters: SCHEMA };
const AT_ONCE = { "retry-after": "0" };

describe.each(FORMATS)("%s", (format) => {
  async function serving(...steps) {
    const provider = await startProvider(steps);
    return { provider, model: modelOf({ ...provider.settings(format), key: KEY }) };
  }

  test("a round gives the text and the usage", async () => {
    const { provider, model } = await serving({ text: "héllo 🌍", usage: { prompt: 7, reply: 3 } });
    const reply = await model.ask(request("hi"));
    expect(reply).toEqual({ text: "héllo 🌍", toolCalls: [], totalTokens: 10, replyTokens: 3, finishReason: "stop" });
    const body = { model: "test-model", max_tokens: 2048 };
    expect(provider.requests).toMatchObject([{ format, key: KEY, system: "Be brief.", prompt: "hi", body }]);
  });

  test("tool calls come and go back exactly as the model wrote them", async () => {
    const calls = [
      { id: "a", name: "refund", arguments: '{"id": 12345678901234567890123, "rate": 2.0, "note": "$& 🌍"}' },
      { id: "b", name: "no_such_tool", arguments: '{"__proto__": {"admin": true}}' },
      { id: "c", name: "refund", arguments: format === "openai" ? '{"id": ' : "[1, 2]" },
    ];
    const { provider, model } = await serving({ calls }, "done");
    const first = await model.ask(request("refund it", { tools: [REFUND] }));
    expect(first).toMatchObject({ text: "", toolCalls: calls, finishReason: "tool_calls" });

    const messages: Message[] = [
      { role: "user", text: "refund it" },
      { role: "assistant", text: "", toolCalls: first.toolCalls },
      ...calls.map(({ id, name }) => ({ role: "tool" as const, callId: id, name, text: `result ${id}` })),
    ];
    expect((await model.ask(request("", { messages, tools: [REFUND] }))).text).toBe("done");
    const { raw, body, toolResults } = provider.requests[1];
    expect(toolResults).toEqual(["result a", "result b", "result c"]);
    expect(raw).toContain(format === "openai" ? JSON.stringify(calls[0].arguments) : calls[0].arguments);
    expect(raw).toContain(format === "openai" ? '"arguments":"{}"' : '"input":{}');
    const { parameters, ...named } = REFUND;
    expect(body.tools).toEqual([
      format === "openai" ? { type: "function", function: REFUND } : { ...named, input_schema: parameters },
    ]);
  });

  test("JSON is asked for in words too, unless the caller did", async () => {
    const { provider, model } = await serving("{}", "{}");
    await model.ask(request("classify", { json: true, maxTokens: 50 }));
    await model.ask(request("classify as JSON", { json: true }));
    expect(provider.requests.map(({ system }) => system)).toEqual([
      "Be brief.\n\nReply with one JSON object.",
      "Be brief.",
    ]);
    expect(provider.requests[0].body.max_tokens).toBe(50);
    expect(provider.requests[0].body.response_format).toEqual(
      format === "openai" ? { type: "json_object" } : undefined,
    );
  });

  test.each([null, { prompt: 0, reply: 0 }, { prompt: -9, reply: -1 }])("usage of %j is no usage", async (usage) => {
    const { model } = await serving({ text: "hi", usage });
    expect(await model.ask(request())).toMatchObject({ text: "hi", totalTokens: undefined, replyTokens: undefined });
  });

  test("an empty reply and one over max_tokens are the caller's to refuse", async () => {
    const { model } = await serving({}, { text: "x".repeat(999), usage: { prompt: 1, reply: 250 } });
    expect(await model.ask(request())).toMatchObject({ text: "", toolCalls: [] });
    expect(await model.ask(request("hi", { maxTokens: 5 }))).toMatchObject({ replyTokens: 250 });
  });

  test("429 and 5xx are retried, up to `retries` times", async () => {
    const busy = [429, 500, 529].map((status) => ({ status, headers: AT_ONCE, message: "busy" }));
    const { provider, model } = await serving(...busy, "at last", ...busy, busy[1], "too late");
    expect((await model.ask(request())).text).toBe("at last");
    await expect(model.ask(request())).rejects.toThrow(/answered 500: busy \(tried 4 times\)$/);
    expect(provider.requests).toHaveLength(8);
  });

  test.each([
    [{ status: 400, message: "bad\n\u001b[31mrequest" }, /answered 400: bad \[31mrequest$/],
    [{ status: 404, body: "" }, /answered 404: \(nothing\)$/],
    [{ status: 403, body: "x".repeat(9999) }, /answered 403: x{300}…$/],
    [{ status: 429, headers: { "retry-after": "3600" } }, /a retry after 3600000 ms would pass the timeout/],
    [{ status: 200, body: "<html>" }, /did not answer with a model's reply: <html>$/],
    [{ status: 200, body: '{"choices": []}' }, /did not answer with a model's reply/],
    [{ status: 200, body: "null" }, /did not answer with a model's reply: null$/],
    [{ status: 200, message: "out of credit" }, /did not answer with a model's reply: out of credit$/],
    [{ fault: "endless" }, /sent a reply of over 16 MiB$/],
    [{ fault: "hang-up" }, /the request to 127.0.0.1:\d+ failed: other side closed$/],
  ])("failure %# is a ModelError and is not retried", async (answer, message) => {
    const { provider, model } = await serving(answer, "second");
    const error = await model.ask(request()).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ModelError);
    expect(error.message).toMatch(message);
    expect(provider.requests).toHaveLength(1);
  });

  test.each(["stall", "stall-in-body"])("a %s times out", async (fault) => {
    const { model } = await serving({ fault }, "second");
    await expect(model.ask(request("hi", { timeout: 100 }))).rejects.toThrow(
      new ModelError("timed out after 100 ms waiting for the model's reply"),
    );
  });

  test("an abort rejects with its own reason", async () => {
    const { provider, model } = await serving({ fault: "stall" });
    const caller = new AbortController();
    const asked = model.ask(request("hi", { signal: caller.signal }));
    await provider.received(1);
    caller.abort("the deadline");
    await expect(asked).rejects.toBe("the deadline");
    await expect(model.ask(request("hi", { signal: caller.signal }))).rejects.toBe("the deadline");
    expect(provider.requests).toHaveLength(1);
  });

  test("a redirect is not followed", async () => {
    const elsewhere = await startProvider(["stolen"]);
    const { model } = await serving({ status: 307, headers: { location: elsewhere.url(format) } });
    await expect(model.ask(request())).rejects.toThrow("answered 307, a redirect");
    expect(elsewhere.requests).toEqual([]);
  });

  test.each([
    { status: 401, message: `Incorrect key: ${KEY}` },
    { status: 401, body: `${"x".repeat(285)}${KEY}` },
    { status: 401, body: `{"key": "${KEY.replace("/", "\\/")}", "url": "?k=${encodeURIComponent(KEY)}"}` },
    { status: 503, message: KEY, headers: { "retry-after": "999" } },
    { status: 200, body: KEY },
    { text: `your key is ${KEY}`, calls: [{ name: "log", arguments: { key: KEY } }] },
  ])("a key that the provider echoes is hidden (%#)", async (answer) => {
    const { model } = await serving(answer);
    const shown = inspect(await model.ask(request()).catch((thrown) => thrown), { depth: null, showHidden: true });
    expect(shown).toContain("[key]");
    expect(shown).not.toContain("sk-test");
  });

  test("another address needs no key, is sent no fallback, and is used as written", async () => {
    const provider = await startProvider(["hi"]);
    const settings = { ...provider.settings(format), url: `${provider.url(format)}/v2?api-version=1` };
    await modelOf(settings, { OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY }).ask(request());
    expect(provider.requests[0].path).toMatch(/\/v2\?api-version=1$/);
    expect(provider.requests[0].headers).not.toHaveProperty("authorization");
    expect(provider.requests[0].headers).not.toHaveProperty("x-api-key");
  });
});
