import { describe, expect, test } from "vitest";
import { COUNTER, cell, served } from "./support";

async function answerTo(code: string, ...sections: string[]) {
  const { post, lines } = await served(cell(`on go() { ${code} }`, ...sections));
  const { status, headers, text } = await post("/go");
  return { status, headers, text, lines };
}

const JSON_TYPE = { "content-type": "application/json; charset=utf-8", "x-content-type-options": "nosniff" };

describe("results", () => {
  test.each<[string, number, string, object?]>([
    ['map("a", [1, 2.0])', 200, '{"a":[1,2.0]}', JSON_TYPE],
    ["()", 200, "null"],
    ['" [1,  2]"', 200, " [1,  2]"],
    ['"[1,"', 200, '{"result":"[1,"}'],
    ['"7"', 200, '{"result":"7"}'],
    ["true", 200, '{"result":true}'],
    ['map("_status", 404, "_body", "x")', 200, '{"_status":404,"_body":"x"}'],
    ['response(201, "made", "X-Id", 7)', 201, '{"result":"made"}', { ...JSON_TYPE, "x-id": "7" }],
    ['response(200, "a,b", "content-type", "text/csv")', 200, "a,b", { "content-type": "text/csv" }],
    ['response(200, "x") |> with("X-Late", "y")', 200, '{"result":"x"}', { "x-late": "y" }],
    ['response(200, "abc", "Content-Length", 1)', 200, '{"result":"abc"}'],
    ['response(99, "x")', 500, '{"result":"x"}'],
    ['response(600, "x")', 500, '{"result":"x"}'],
    ['html("<p>é</p>")', 200, "<p>é</p>", { "content-type": "text/html; charset=utf-8" }],
    ['html(404, "<p>", "X-A", "b")', 404, "<p>", { "x-a": "b" }],
    ['redirect("/né")', 302, "", { location: "/n%C3%A9" }],
  ])("%s", async (code, status, text, headers = {}) => {
    expect(await answerTo(`return ${code}`)).toMatchObject({ status, text, headers });
  });

  test.each([204, 304])("%i has no body and no type", async (status) => {
    const answer = await answerTo(`response(${status}, "x", "Content-Type", "text/plain")`);
    expect([answer.status, answer.text, answer.headers["content-type"]]).toEqual([status, "", undefined]);
  });

  test("a header that would split the answer is left out", async () => {
    const { headers } = await answerTo('response(200, 1, "X-A", "a\\r\\nX-B: b", "X C", "c", "X-D", "d")');
    expect(Object.keys(headers).filter((name) => /^x.[a-d]$/.test(name))).toEqual(["x-d"]);
  });

  test("a refusal commits, and an error does not", async () => {
    const { post, get } = await served(
      cell(
        COUNTER,
        'on soft() { bump() return refusal("conflict", "no") }',
        'on hard() { bump() fail("conflict", "no") }',
      ),
    );
    for (const path of ["/soft", "/hard"]) {
      expect(await post(path)).toMatchObject({ status: 409, text: '{"error":"conflict: no","kind":"conflict"}' });
    }
    expect((await get("/count")).json).toEqual({ result: 1 });
  });
});

describe("errors", () => {
  const MISSING = 'let name = "none" let r = try { delegate("App", name) }';

  test.each<[string, number, string]>([
    ['fail("unauthorized")', 401, "unauthorized"],
    ['fail("forbidden")', 403, "forbidden"],
    ["require false else not_found", 404, "not_found"],
    ["ensure false", 422, "ensure"],
    ['fail("too_many_requests")', 429, "too_many_requests"],
    ["1 / len([])", 400, "division_by_zero"],
    ['fail("budget")', 400, "budget"],
    ['fail("deadline")', 400, "deadline"],
    ['require false else storage "full"', 400, "storage"],
    ['let r = try { fail("llm") } r?', 400, "llm"],
    ['let name = "none" delegate("App", name)', 500, "no_handler"],
    [`${MISSING} fail(r)`, 500, "no_handler"],
    [`${MISSING} r?`, 500, "no_handler"],
    ["go() + 1", 500, "stack_overflow"],
  ])("%s", async (code, status, kind) => {
    const answer = await answerTo(code);
    expect([answer.status, JSON.parse(answer.text).kind]).toEqual([status, kind]);
  });

  const SECRETS = [
    "memory { limits: Map<String, Int> invariant limits < 4242 invariant 100 / limits != 4242 }",
    "state s { initial: a  a -> b { guard { len(_id) == 4242 } } }",
    "face { signal _typed() -> Int }",
    "on _secret(n: Int) { n }",
    'on _typed() { from_json("[]") }',
  ];

  test.each<[string, number, string]>([
    ['limits.set("k", 5000)', 422, "memory invariant violated on 'limits' — rejected write of 5000"],
    ['limits.set("k", 0)', 422, "could not be evaluated (division by zero)"],
    ['transition("k", "b")', 403, 'guard failed for transition a → b"'],
    ['let r = try { transition("k", "b") } fail("conflict", "so: {r.error}")', 409, "so: guard failed"],
    ['_secret(from_json("[]"))', 400, "a private handler: parameter 'n' expects Int"],
    ['let owner = "None" delegate(owner, "_secret", 1)', 500, "no handler found for signal (private)"],
    ["_typed()", 400, "a private handler: the face declares"],
  ])("%s keeps its insides for the log", async (code, status, message) => {
    const answer = await answerTo(code, ...SECRETS);
    expect([answer.status, answer.text]).toEqual([status, expect.stringContaining(message)]);
    expect(answer.text).not.toMatch(/4242|_secret|_typed/);
    expect(answer.lines[0]).toMatch(/app\.cell:\d+:\d+: .*(4242|_secret|_typed)/);
  });
});

describe("the log", () => {
  const APP = cell('on say(text: String) { require text == "hi" else rude "{text}" return text }');

  test("has one line for each request, whatever a client sends", async () => {
    const { get, lines } = await served(APP);
    await get("/say/hi?");
    await get("/say?text=a%0AGET%20/forged%1B");
    expect(lines).toEqual([
      expect.stringMatching(/^GET \/say\/hi → 200 \d+ms$/),
      expect.stringMatching(/^GET \/say → 400 \d+ms error\[rude\] at \S+: rude: a␊GET \/forged␛$/),
    ]);
  });

  test("has arguments and answers when verbose", async () => {
    const { get, lines } = await served(APP, { verbose: true });
    await get("/say/hi");
    expect(lines[0]).toContain('arguments: ["hi"] answer: {"result":"hi"}');
  });
});
