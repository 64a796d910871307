/** The mock modes. */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openModels, UnknownMockError } from "../src";
import { modelOf, request } from "./support";

/** A model on `rules.json`, looked for in one folder for each text; undefined leaves the file out. */
function ruled(...texts: (string | undefined)[]) {
  const folders = texts.map((text) => {
    const folder = mkdtempSync(join(tmpdir(), "soma-llm-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    if (text !== undefined) writeFileSync(join(folder, "rules.json"), text);
    return folder;
  });
  return openModels({ env: {}, folders }).model({ mock: "rules:rules.json" });
}

test("echo gives the prompt, cut only when max_tokens is given", async () => {
  const model = modelOf({ mock: "echo" });
  const cut = await model.ask(request("🌍".repeat(9), { maxTokens: 1 }));
  expect(cut).toEqual({ text: "🌍🌍🌍🌍", toolCalls: [], totalTokens: 4, replyTokens: 1, finishReason: "stop" });
  expect((await model.ask(request("x".repeat(9000)))).text).toHaveLength(9000);
  expect((await model.ask(request(""))).totalTokens).toBe(1);
});

test("SOMA_LLM_MOCK outranks the table, and fixed text is never cut", async () => {
  const model = modelOf({ mock: "echo", provider: "anthropic" }, { SOMA_LLM_MOCK: "fixed: yes: truly " });
  expect(model.mock).toBe("fixed: yes: truly ");
  expect((await model.ask(request("hi", { maxTokens: 1 }))).text).toBe(" yes: truly ");
});

test("the first rule that fits answers, else echo", async () => {
  const model = ruled(`\uFEFF{"rules": [\r
    {"match": "refund", "cell": "Support", "reply": "granted"},\r
    {"match": "refund", "cell": null, "reply": {"id": 12345678901234567890, "rate": 2.0, "why": "a \\" b"}},\r
    {"cell": "Critic", "reply": null}]}`);
  const answer = async (prompt, caller) => (await model.ask(request(prompt, { caller }))).text;
  expect(await answer("a refund please", "Support")).toBe("granted");
  expect(await answer("a refund please", "Critic")).toBe('{"id":12345678901234567890,"rate":2.0,"why":"a \\" b"}');
  expect(await answer("anything", "Critic")).toBe("null");
  expect(await answer("anything", "Support")).toBe("anything");
});

test("rules come from the first folder that has the file", async () => {
  const model = ruled(undefined, '[{"reply": "second"}]', '[{"reply": "third"}]');
  expect((await model.ask(request())).text).toBe("second");
});

test.each([
  [undefined, /no mock rules file rules.json: looked for \//],
  ['[{"reply": }]', /cannot use the mock rules in .*\(1:12\)/],
  ["", /cannot use the mock rules in/],
  ['{"reply": "hi"}', /write a list of/],
  ['[{"reply": 1}, {"match": "a"}]', /rule 2 needs a "reply"/],
  ['[{"match": 3, "reply": ""}]', /the "match" of rule 1 must be a string/],
])("the rules %j are refused", (text, message) => {
  expect(() => ruled(text)).toThrow(UnknownMockError);
  expect(() => ruled(text)).toThrow(message);
});

test("an unknown mode is refused", () => {
  expect(() => modelOf({ mock: "fixed" })).toThrow(
    new UnknownMockError('unknown mock mode "fixed": use echo, fixed:TEXT or rules:FILE'),
  );
});
