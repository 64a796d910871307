import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { check, locate, memoryFiles, textOf } from "../src";

function read(toml: string) {
  const { program, diagnostics } = check("app.cell", memoryFiles({ "app.cell": "cell App {}", "soma.toml": toml }));
  const problems = diagnostics.map(({ code, span }) => `${locate(span).line}: ${code} ${textOf(span)}`);
  return { manifest: program.manifest, valid: program.valid, diagnostics, problems };
}

const FULL = `docs_dir = "manual"
generated_dir = "out"

[package]
name = "shop"
description = """two
lines"""
author = "Zoë"
version = "2.0.0"
entry = "app.cell"
license = "MIT"

[serve]
cors = ["*"]
token_env = "TOKEN"
rate_limit = 60
max_body = 1_024
deadline = 0.5
tls_cert = "cert.pem"
tls_key = "key.pem"
trust_proxy = true

[agent]
mock = "echo"
usd_per_million_tokens = 3

[models.rubric]
provider = "ollama"
model = "small"
url = "http://localhost:1"
key = "k"
retries = 0
rpm = 10
tpm = 20
usd_per_million_tokens = 0.25
capabilities = ["vision"]

[peers]
billing = "nats://localhost:1"

[bus]
accept = ["paid"]

[cluster]
seeds = ["nats://localhost:2"]
name = "shops"
node_id = "n1"
credentials = "n1.creds"
stream_replicas = 3
`;

test("every key is read", () => {
  const { manifest, problems } = read(FULL);
  expect(problems).toEqual([]);
  expect(manifest).toMatchObject({
    docsDir: "manual",
    generatedDir: "out",
    package: { name: "shop", description: "two\nlines", author: "Zoë", version: "2.0.0", entry: "app.cell" },
    serve: {
      cors: ["*"],
      tokenEnv: "TOKEN",
      rateLimit: 60,
      maxBody: 1024,
      deadline: 0.5,
      tlsCert: "cert.pem",
      tlsKey: "key.pem",
      trustProxy: true,
    },
    agent: { mock: "echo", usdPerMillionTokens: 3 },
    peers: new Map([["billing", "nats://localhost:1"]]),
    bus: { accept: ["paid"] },
    cluster: { seeds: ["nats://localhost:2"], name: "shops", nodeId: "n1", credentials: "n1.creds", streamReplicas: 3 },
  });
  expect(manifest.models.get("rubric")).toEqual({
    provider: "ollama",
    model: "small",
    url: "http://localhost:1",
    key: "k",
    mock: undefined,
    retries: 0,
    rpm: 10,
    tpm: 20,
    usdPerMillionTokens: 0.25,
    capabilities: ["vision"],
  });
});

test("an empty file gives the defaults, as no file does", () => {
  const { manifest } = read("");
  expect(manifest).toEqual(check("app.cell", memoryFiles({ "app.cell": "cell App {}" })).program.manifest);
  expect(manifest).toMatchObject({
    docsDir: "docs",
    generatedDir: ".soma",
    package: { version: "0.1.0", entry: undefined },
    serve: { cors: [], maxBody: 10_485_760, deadline: 30, trustProxy: false },
    agent: { retries: 3, rpm: 0, tpm: 0 },
    cluster: { streamReplicas: 1 },
  });
});

test("a byte order mark and CRLF change no value and no position", () => {
  const saved = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  expect(read(saved(FULL)).manifest).toEqual(read(FULL).manifest);
  const places = (text: string) => read(text).diagnostics.map(({ span }) => locate(span));
  const wrong = "docs_dir = 1\n[serve]\n  crs = []\n";
  expect(places(saved(wrong))).toEqual(places(wrong));
  expect(places(wrong)).toHaveLength(2);
});

test.each([
  '[verify.after.paid]\nnever = ["open"]',
  '[verify]\nafter.paid.never = ["open"]',
  "verify = { after = { 'paid' = { never = ['open'] } } }",
])("names under [verify] keep their places, however the table is written: %j", (toml) => {
  const [after] = read(toml).manifest.verify.after;
  expect([after?.state, ...(after?.never ?? [])].map((name) => name && textOf(name.span).replace(/['"]/g, ""))).toEqual(
    ["paid", "open"],
  );
});

test("__proto__ is an ordinary key", () => {
  const { manifest, problems } = read('[models.__proto__]\nmodel = "m"\n[serve]\n__proto__ = 1\nconstructor = 2');
  expect(manifest.models.get("__proto__")?.model).toBe("m");
  expect(problems).toEqual(["4: manifest-unknown-key __proto__", "5: manifest-unknown-key constructor"]);
  expect({}).not.toHaveProperty("model");
});

test("all mistakes are reported in one run, each at its line", () => {
  const { problems, valid } = read(`[serv]
[serve]
max_body = -1
deadline = 0
trust_proxy = "yes"
cors = ["a", 2]
[agent]
retries = 1.5
modle = "m"
usd_per_million_tokens = nan
[models]
small = "m"
[verify.before.paid]
require = ["open"]
[[bus]]
[[plugins]]`);
  expect(valid).toBe(false);
  expect(problems).toEqual([
    "1: manifest-unknown-table serv",
    "3: manifest-invalid-value -1",
    "4: manifest-invalid-value 0",
    '5: manifest-invalid-value "yes"',
    "6: manifest-invalid-value 2",
    "8: manifest-invalid-value 1.5",
    "9: manifest-unknown-key modle",
    "10: manifest-invalid-value nan",
    '12: manifest-invalid-value "m"',
    "14: manifest-unknown-key require",
    "15: manifest-invalid-value bus",
    "16: manifest-unknown-table plugins",
  ]);
});

describe("a message names the key and the fix", () => {
  test.each([
    ["[verfy]", "error: unknown table `[verfy]`. Did you mean `verify`?"],
    ["[after.paid]", "error: unknown table `[after]`. Write `[verify.after…]`."],
    ["[verify]\neventualy = []", "error: unknown key `eventualy` under `[verify]`. Did you mean `eventually`?"],
    ['[verify]\nrequires = ["a"]', "Move it under `[verify.before.STATE]`."],
    ['[verify]\nnever = "lost"', 'error: `verify.never` cannot take `"lost"`. Make it a list, such as `["lost"]`.'],
    ['never = ["lost"]', "warning: the key `never` has no effect above the first table. Move it under `[verify]`"],
    [
      '[package]\nnever = ["lost"]',
      "warning: the key `never` has no effect under `[package]`. Move it under `[verify]`",
    ],
    ['[package]\nentyr = "a.cell"', "warning: the key `entyr` has no effect under `[package]`. Did you mean `entry`?"],
    ["[verify]\nnever = []", "warning: `verify.never` is empty"],
    ['[dependencies]\nhttp = "1"', "warning: the table `[dependencies]` has no effect"],
    ["[verify]\nnever\u00A0= []", "not valid TOML: unexpected character (the character U+00A0)"],
    ["[package]\nname = “a”", 'U+201C). Write a plain `"` in its place'],
    ['[package]\nname = "a";', "TOML has no `;`"],
    ['[package]\rname = "a"\r', "end in CR alone"],
    ['[package]\nentry = "src\\app.cell"', "Write `/` in a path"],
    ["```toml\n[package]\n```", "Remove this Markdown fence"],
    ["[serve]\ndeadline = 2000001", "at most 2000000"],
    ["[verify]\n[verify]", "error: this is not valid TOML: defining a key multiple times is invalid"],
  ])("%j", (toml, expected) => {
    const said = read(toml).diagnostics.map(({ severity, message, fix }) => `${severity}: ${message}. ${fix}`);
    expect(said).toEqual([expect.stringContaining(expected)]);
  });
});

test("deep nesting is an error, not a crash", () => {
  const nested = `[verify]\nnever = ${"[".repeat(20_000)}${"]".repeat(20_000)}\ncells = ${"{a=".repeat(20_000)}1${"}".repeat(20_000)}`;
  expect(read(nested).valid).toBe(false);
});

test("any damage to a file gives diagnostics inside it", () => {
  const damage = fc.tuple(
    fc.nat(FULL.length),
    fc.nat(12),
    fc.string({ unit: fc.constantFrom(..."[]{}=.,\"'\\#\n\r\0é1-e:u") }),
  );
  const staysInside = fc.property(damage, ([at, cut, inserted]) => {
    const toml = FULL.slice(0, at) + inserted + FULL.slice(at + cut);
    for (const { span } of read(toml).diagnostics)
      expect(0 <= span.start && span.start <= span.end && span.end <= toml.length).toBe(true);
  });
  fc.assert(staysInside, { seed: 1, numRuns: 1000 });
});
