/** Addresses, models and keys. The providers' own addresses are only ever given to a `fetch` that sends nothing. */
import { expect, test } from "vitest";
import { ModelError } from "../src";
import { offline, request } from "./support";

const OPENAI = "https://api.openai.com/v1/chat/completions";
const ANTHROPIC = "https://api.anthropic.com/v1/messages";
const OTHER = "https://models.example/chat";
const VENDORS = { OPENAI_API_KEY: "from-openai", ANTHROPIC_API_KEY: "from-anthropic" };
const reference = (name) => `\${${name}}`;

test.each([
  [{}, {}, OPENAI, "gpt-4o-mini", "Bearer from-openai"],
  [{ provider: "groq" }, {}, OPENAI, "gpt-4o-mini", "Bearer from-openai"],
  [{ provider: "anthropic", model: "claude" }, {}, ANTHROPIC, "claude", "from-anthropic"],
  [{ provider: "ollama" }, {}, "http://localhost:11434/v1/chat/completions", "gemma3:12b", null],
  [{ url: OTHER }, {}, OTHER, "gpt-4o-mini", null],
  [{ url: `${OPENAI}/../x` }, {}, "https://api.openai.com/v1/chat/x", "gpt-4o-mini", null],
  [{ url: OPENAI, model: "a" }, { SOMA_LLM_URL: OTHER, SOMA_LLM_MODEL: "b" }, OTHER, "b", null],
  [{ url: OTHER, key: `k-${reference("MINE")}` }, { MINE: "$&1\n" }, OTHER, "gpt-4o-mini", "Bearer k-$&1"],
  [{ key: reference("UNSET") + reference("toString") }, {}, OPENAI, "gpt-4o-mini", "Bearer from-openai"],
  [{ key: "table" }, { SOMA_LLM_KEY: "first" }, OPENAI, "gpt-4o-mini", "Bearer first"],
  [{ key: "table" }, { SOMA_LLM_KEY: "", SOMA_LLM_URL: "" }, OPENAI, "gpt-4o-mini", "Bearer table"],
])("%j with %j", async (settings, env, url, name, key) => {
  const { models, sent } = offline({ ...VENDORS, ...env });
  const model = models.model(settings);
  await model.ask(request());
  expect(model).toMatchObject({ name, mock: undefined });
  expect(sent).toMatchObject([{ url, model: name }]);
  expect(sent[0].headers.get("authorization") ?? sent[0].headers.get("x-api-key")).toBe(key);
});

test("a missing key fails every round and is noted once; Anthropic's key is not sent to OpenAI", async () => {
  const { models, sent, warnings } = offline({ ANTHROPIC_API_KEY: "from-anthropic" });
  for (const settings of [{}, { provider: "openai" }]) {
    await expect(models.model(settings).ask(request())).rejects.toThrow(
      "no key for api.openai.com: set OPENAI_API_KEY",
    );
  }
  expect(warnings).toEqual([expect.stringContaining("SOMA_LLM_MOCK=echo")]);
  expect(sent).toEqual([]);
});

test.each([
  [{ provider: "anthropic" }, {}, "has no default model"],
  [{ url: "sk-secret" }, {}, "must be a whole http or https address"],
  [{ url: "localhost:8080/secret" }, {}, "must be a whole http or https address"],
  [{ url: "https://me:secret@models.example/" }, {}, "has a user name or password"],
  [{ key: "secret\nsecret" }, {}, "has a line break"],
  [{}, { SOMA_LLM_RPM: "many" }, 'SOMA_LLM_RPM is "many": set it to a whole number'],
  [{}, { SOMA_LLM_TIMEOUT_MS: "-1" }, "SOMA_LLM_TIMEOUT_MS"],
])("%j with %j is refused when it is used", async (settings, env, message) => {
  const { models, sent } = offline({ ...VENDORS, ...env });
  const model = models.model(settings);
  const error = await model.ask(request()).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ModelError);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain("secret");
  expect(sent).toEqual([]);
});
