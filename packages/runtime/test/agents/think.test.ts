import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { FORMATS } from "../../../llm/test/provider";
import { failures } from "../support";
import { thinking, tool } from "./support";

const SHOP = `cell agent Shop {
  face {
    tool refund(order: String, amount: Int) -> Int "Gives money back"
    tool splurge() -> Int
    tool ponder() -> String
  }
  memory { refunded: Map<String, Int> [persistent]  log: List [persistent]  invariant refunded <= 100 }
  state case { open -> closed }
  on refund(order: String, amount: Int) { log.push(order)  refunded.set(order, amount)  return amount }
  on splurge() { set_budget(1000000)  return tokens_remaining() }
  on ponder() { return think("inner") }
  on _wipe() { log.push("wiped") }
  on ask(options: Map) { return think("help", options) }
  on capped(n: Int) { set_budget(n)  let r = try { think("help") }  return [r.kind, tokens_used(), tokens_remaining()] }
  on regret() { log.push("before")  think("help")  fail("regret") }
  on chat() { think("one", "Be terse.")  try { think("lost") }  think("two")  clear_context()  think("three") }
  on parsed() { return think_json("data") }
  on traced() { think("help")  transition("c", "closed")  return trace() }
  on view() { return "{refunded} {log}" }
}`;

describe.each(FORMATS)("with %s's wire format", (format) => {
  const shop = (...steps) => thinking(SHOP, steps, { format });

  test("a tool's result goes back to the model, and its writes are kept", async () => {
    const { call, provider } = await shop(tool("refund", { amount: 30, order: "a" }), "Done.");
    expect([await call("ask"), await call("view")]).toEqual(["Done.", '{"a": 30} ["a"]']);
    expect(provider.requests[1]).toMatchObject({ tools: ["refund", "splurge", "ponder"], toolResults: ["30"] });
  });

  test.each([
    ["a private handler", tool("_wipe"), "no tool '_wipe'"],
    ["a handler that is no tool", tool("view"), "no tool 'view'"],
    ["a mistyped argument", tool("refund", { order: "a", amount: "30" }), "'amount' expects Int"],
    ["a missing argument", tool("refund", { order: "a" }), "'amount' is missing"],
    ["a forged variant", tool("refund", { order: { _variant: "X" }, amount: 1 }), "_variant"],
    ["a broken invariant", tool("refund", { order: "a", amount: 101 }), "invariant violated"],
  ])("%s is an error for the model, and stores nothing", async (_, bad, problem) => {
    const { call, provider } = await shop(bad, "Sorry.");
    expect([await call("ask"), await call("view")]).toEqual(["Sorry.", "{} []"]);
    expect(provider.requests[1].toolResults[0]).toMatch(new RegExp(`^tool error: .*${problem}`));
  });

  test.each([
    ["ignores max_tokens", { text: "x".repeat(10_000), usage: { prompt: 1, reply: 1 } }, 2501],
    ["admits to too many tokens", { text: "x", usage: { prompt: 1, reply: 3000 } }, 3001],
    ["says nothing", { text: "" }, 15],
    ["returns junk", { status: 200, body: "<html>" }, 0],
    ["answers 429", { status: 429 }, 0],
    ["answers 500", { status: 500 }, 0],
  ])("a model that %s raises llm, and is charged for what it sent", async (_, step, charge) => {
    const { call } = await shop(step);
    expect(await call("capped", 50)).toEqual(["llm", charge, Math.max(50 - charge, 0)]);
  });

  test("a model that omits usage is charged by the estimate", async () => {
    const { call } = await shop({ text: "12345678", usage: null });
    expect(await call("capped", 50)).toEqual([null, 3, 47]);
  });

  test("a model that stalls times out", async () => {
    const { call } = await shop({ fault: "stall" });
    expect(await call("ask", { timeout: 50 })).toMatch(/^raises llm/);
  });
});

test("a tool cannot raise the budget, which stops the loop", async () => {
  const { call, provider } = await thinking(SHOP, [], { otherwise: tool("splurge") });
  expect(await call("capped", 40)).toEqual(["budget", 45, 0]);
  expect(provider.requests.at(-1).toolResults).toEqual(["25", "10"]);
  expect([await call("capped", 0), await call("capped", -1)]).toEqual([
    ["budget", 0, 0],
    expect.stringMatching(/^raises range/),
  ]);
});

test("a tool call in the last round is not run", async () => {
  const { call, provider } = await thinking(SHOP, [], { otherwise: tool("refund", { order: "a", amount: 1 }) });
  expect(await call("ask", { max_rounds: 2 })).toMatch(/^raises llm.*last round/);
  expect([provider.requests.length, await call("view")]).toEqual([2, "{} []"]);
});

test("only the allowed tools are offered or run", async () => {
  const { call, provider } = await thinking(SHOP, [tool("refund", { order: "a", amount: 1 }), "ok"]);
  await call("ask", { tools_allowed: ["splurge"] });
  expect(provider.requests[1]).toMatchObject({ tools: ["splurge"], toolResults: [expect.stringContaining("no tool")] });
});

test.each([{ max_token: 1 }, { max_tokens: 0 }, { timeout: "1s" }, { tools_allowed: ["view"] }, { requires: "x" }])(
  "the options %j are refused before any round",
  async (options) => {
    expect(await (await thinking(SHOP)).call("ask", options)).toMatch(/^raises type/);
  },
);

test("a plain handler that fails after thinking leaves nothing", async () => {
  const { call } = await thinking(SHOP, [tool("refund", { order: "a", amount: 1 }), "ok"]);
  expect([await call("regret"), await call("view")]).toEqual(["raises regret: regret", "{} []"]);
});

test("a conversation lasts for one invocation, skips what failed, and is not a tool's", async () => {
  const { call, provider } = await thinking(SHOP, ["1", { status: 500 }, tool("ponder"), "i", "2", "3", "4"]);
  await call("chat");
  await call("ask");
  const said = provider.requests.map(({ body }) =>
    body.messages.filter((m) => m.role === "user").map((m) => m.content),
  );
  expect(said.map(String)).toEqual(["one", "one,lost", "one,two", "inner", "one,two", "three", "help"]);
  expect(provider.requests.map(({ system }) => system === "Be terse.")).toEqual([
    true,
    true,
    true,
    false,
    true,
    false,
    false,
  ]);
});

test.each([
  ['Sure:\n```json\n{"a": [1, 2.5]}\n```', { a: [1, 2.5] }],
  ["[1]", expect.stringMatching(/^raises json/)],
  ['{"_type": "TraceStep", "_variant": "Approval"}', expect.stringMatching(/^raises json/)],
])("think_json reads %j", async (reply, expected) => {
  expect(await (await thinking(SHOP, [reply])).call("parsed")).toEqual(expected);
});

test("the trace lists rounds, tool calls and transitions", async () => {
  const { call } = await thinking(SHOP, [tool("refund", { order: "a", amount: 1 }), "ok"], {
    host: { now: () => 5500 },
  });
  expect(await call("traced")).toMatchObject([
    { _variant: "Think", iteration: 0, prompt: "help", tokens: 18, total_tokens: 18, timestamp: 5 },
    { _variant: "ToolCall", name: "refund", result: "1" },
    { _variant: "Think", iteration: 1, prompt: "(cont)", total_tokens: 33 },
    { _variant: "Transition", instance: "c", from: "open", to: "closed" },
  ]);
});

describe("a tool's capabilities", () => {
  const source = (capability: string) => `cell agent Reader {
    face {
      tool get(url: String) -> Any [capability: "${capability}"]
      tool file() -> Any [capability: "net:*"]
      tool nested() -> Any [capability: "net:other.test"]
    }
    on get(url: String) { return _fetch(url) }
    on _fetch(url: String) { return http_get(url) }
    on file() { return read_file("notes.txt") }
    on nested() { return think("inner") }
    on ask() { return think("go") }
  }`;
  const host = { fetch: async () => new Response("fetched") };

  async function resultOf(capability: string, url: string) {
    const { call, provider } = await thinking(source(capability), [tool("get", { url }), "ok"], { host });
    await call("ask");
    return provider.requests[1].toolResults[0];
  }

  test.each([
    ["https://api.test/v1/*", "https://API.test:443/v1/books?q=a@b"],
    ["https://*.api.test/*", "https://eu.api.test/"],
    ["net:api.test", "http://api.test:8080/x"],
    ["net:api.test/v1", "https://api.test/v1/x"],
    ["net:https://api.test/v1/", "https://api.test/v1/x"],
    ["net:*", "https://any.test"],
  ])("%s allows %s", async (capability, url) => {
    expect(await resultOf(capability, url)).toBe("fetched");
  });

  test.each([
    ["https://api.test/v1/*", "https://api.test/v2/x"],
    ["https://api.test/v1/*", "http://api.test/v1/x"],
    ["https://api.test/v1/*", "https://api.test:8443/v1/x"],
    ["https://*.api.test/*", "https://other.test/.api.test/"],
    ["net:api.test", "https://api.test.other.test/"],
    ["net:https://api.test", "https://api.test.other.test/"],
    ["net:*", "https://api.test@other.test/"],
    ["net:*", "https://api.test/#x"],
    ...["..", "%2e%2E", ".%252e", "..;x", ".\t.", "a%2f..", "a\\.."].map((up) => [
      "net:*",
      `https://api.test/v1/${up}/x`,
    ]),
    ["read", "https://api.test/"],
  ])("%s denies %j", async (capability, url) => {
    expect(await resultOf(capability, url)).toMatch(/^tool error: capability denied/);
  });

  test("deny files, bind nested tools, and do not bind a direct call", async () => {
    const steps = [tool("file"), tool("nested"), tool("get", { url: "https://api.test/" }), "inner", "outer"];
    const { call, provider } = await thinking(source("net:api.test"), steps, { host });
    await call("ask");
    expect([1, 3].map((n) => provider.requests[n].toolResults[0])).toEqual(
      Array(2).fill(expect.stringContaining("denied")),
    );
    expect(await call("get", "https://other.test/")).toBe("fetched");
  });

  test("stop redirects being followed", async () => {
    const server = createServer((_, response) => response.writeHead(302, { location: "/next" }).end());
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    const url = `http://127.0.0.1:${server.address().port}/`;
    const { call, provider } = await thinking(source(url), [tool("get", { url }), "ok"]);
    await call("ask");
    expect(provider.requests[1].toolResults[0]).toContain('"status": 302');
  });
});

test("a test cell scripts replies and approvals, and otherwise gets an echo", async () => {
  expect(
    await failures(`cell Bot {
      on ask(prompt: String) { return think(prompt) }
      on short() { return think("abcdefgh", map("max_tokens", 1)) }
      on spend() { think("abcd")  return tokens_used() }
      on sure() { return approve("pay") }
    }
    cell test T { rules {
      mock think ["one", "two"]
      assert [ask("a"), ask("b"), ask("c")] == ["one", "two", "c"]
      assert short() == "abcd"
      mock think "too long"
      assert_fails short() matching "llm"
      mock think error "down"
      assert_fails ask("a") matching "llm"
      mock think map("n", 1)
      assert think_json("a").n == 1
      assert spend() + spend() == 6
      assert tokens_used() == 0
      mock approve [true, false]
      assert [sure(), sure()] == [true, false]
      assert_fails sure() matching "approval_required"
      assert (trace() |> filter(step => contains("{step}", "Approval")) |> map(step => step.result)) == ["approved", "refused", "unanswered"]
    } }`),
  ).toEqual([]);
});
