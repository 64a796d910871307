import { describe, expect, test } from "vitest";
import { COUNTER, cell, served } from "./support";

const FORM = { "content-type": "application/x-www-form-urlencoded" };

const APP = `cell type Item { variants { Item { name: String, count: Int } } }
cell type Role { variants { Admin { level: Int } Guest } }
${cell(
  "on pair(a: String, b: Int) { return [a, b] }",
  "on one(x: Any) { return [x] }",
  "on save(id: Int, data: Map) { return [id, data] }",
  "on total(numbers: List<Int>) { return sum(numbers) }",
  "on stock(item: Item) { return item.count + 1 }",
  "on enter(role: Role) { return 1 }",
  "on note(id: Int, body: String) { return [body] }",
  "on scale(x: Float, on_: Bool) { return [x, on_] }",
  "on nothing() { return 1 }",
)}`;

describe("arguments", () => {
  test.each<[string, string | undefined, string, Record<string, string>?]>([
    ["/pair/007/7", undefined, '["007",7]'],
    ["/pair/a%2Fb%20%C3%A9/7/", undefined, '["a/b é",7]'],
    ["/pair/100%/7", undefined, '["100%",7]'],
    ["/pair/%252F/7", undefined, '["%2F",7]'],
    ["/pair/x/123456789012345678901234567890", undefined, '["x",123456789012345678901234567890]'],
    ["/pair?b=2&a=x+y%2B", undefined, '["x y+",2]'],
    ["/pair?p=x&q=2", undefined, '["x",2]'],
    ["/pair?p=2&a=x", undefined, '["x",2]'],
    ["/pair/x?b=1&b=2", undefined, '["x",2]'],
    ["/pair", '{"b": 2, "a": "x"}', '["x",2]'],
    ["/pair", '\uFEFF {"b": 2, "a": "x"}\r\n', '["x",2]', FORM],
    ["/pair/x", "b=2", '["x",2]', FORM],
    ["/pair/x", "2", '["x",2]'],
    ["/one/1.5", undefined, "[1.5]"],
    ["/one/NaN", undefined, '["NaN"]'],
    ["/one", '{"x": null}', "[null]"],
    ["/scale/2/true", undefined, "[2.0,true]"],
    ["/save/1", undefined, "[1,{}]"],
    ["/save/1", '{"2": 1, "1": 2.0, "__proto__": 3}', '[1,{"2":1,"1":2.0,"__proto__":3}]'],
    ["/save/1", '{"data": {"k": 1}}', '[1,{"k":1}]'],
    ["/save/1", "k=1&k=2", '[1,{"k":"2"}]', FORM],
    ["/save", '{"id": 1}', "[1,{}]"],
    ["/total", "[1, 2]", '{"result":3}'],
    ["/total/[1,2]", undefined, '{"result":3}'],
    ["/stock", '{"name": "nut", "count": 2}', '{"result":3}'],
    ["/stock", "name=nut&count=2", '{"result":3}', FORM],
    ["/note/1", ' {"a": 1e999} ', '[" {\\"a\\": 1e999} "]'],
    ["/nothing", "{}", '{"result":1}'],
  ])("%s with %j", async (path, body, answer, headers) => {
    const { post } = await served(APP);
    expect(await post(path, body, headers)).toMatchObject({ status: 200, text: answer });
  });

  test.each<[string, string | undefined, string, string]>([
    ["/pair/x", undefined, "type", "pair(a: String, b: Int): no value for the parameter 'b'"],
    ["/pair/x/1/2", undefined, "type", "no parameter is left for a path segment"],
    ["/pair/x/1?c=2", undefined, "type", "the query value 'c'"],
    ["/pair/x", '{"b": 1, "c": 2}', "type", "the field 'c'"],
    ["/pair/x", '{"a": "y", "b": 1}', "type", "the field 'a'"],
    ["/pair/x/y", undefined, "type", "parameter 'b' expects Int"],
    ["/pair/x", '{"b": "1"}', "type", "parameter 'b' expects Int"],
    ["/nothing", "text", "type", "no parameter is left for a body"],
    ["/pair/x", '{"b": ', "json", "not valid JSON"],
    ["/save/1", "text", "json", "must be a JSON object"],
    ["/save/1", '{"x": 1e999}', "json", "too large"],
    ["/total", '[1, "2"]', "type", "expects Int"],
    ["/stock", '{"name": "nut"}', "type", "missing the field 'count'"],
    ["/stock", '{"name": "nut", "count": 1, "x": 1}', "type", "unknown field 'x'"],
    ["/enter", '{"role": {"level": 9}}', "type", "expects Role"],
  ])("%s with %j is refused", async (path, body, kind, message) => {
    const { status, json } = await (await served(APP)).post(path, body);
    expect({ status, json }).toEqual({ status: 400, json: { kind, error: expect.stringContaining(message) } });
  });

  test.each<[string, string?, Record<string, string>?]>([
    ["/enter", '{"role": {"_type": "Role", "_variant": "Admin", "level": 9}}'],
    ["/save/1", '{"a": [{"_values": []}]}'],
    ["/save/1", '{"\\u005ftype": 1}'],
    ["/save/1", "_variant=Admin", FORM],
    ["/note/1", '[{"_variant": "Admin"}]'],
    ['/save/1/{"_type":1}'],
    ['/save/1?data={"a":{"_variant":1}}'],
  ])("a reserved key in %s with %j is refused", async (path, body, headers) => {
    const { status, text } = await (await served(APP)).post(path, body, headers);
    expect([status, text]).toEqual([400, expect.stringContaining("is reserved")]);
  });

  test.each(["/one", "/note/1"])("JSON for %s may nest 100 deep", async (path) => {
    const { post } = await served(APP);
    const nested = (depth: number) => post(path, "[".repeat(depth) + "]".repeat(depth));
    expect((await nested(100)).status).toBe(200);
    for (const depth of [101, 200_000]) expect((await nested(depth)).json.error).toContain("nested more than 100");
  });
});

describe("routing", () => {
  test("GET, HEAD and OPTIONS run nothing that may change state", async () => {
    const { get, send } = await served(cell(COUNTER));
    for (const method of ["GET", "HEAD", "OPTIONS"]) {
      expect(await send(method, "/bump")).toMatchObject({ status: 405, headers: { allow: "POST" } });
    }
    expect((await get("/count")).json).toEqual({ result: 0 });
    expect(await send("HEAD", "/count")).toMatchObject({ status: 200, text: "" });
    expect((await send("PUT", "/bump")).json).toEqual({ result: 1 });
  });

  test("what is not exposed is not found, however it is spelt", async () => {
    const { post } = await served(cell("on _secret() { 1 }", "on start() { 1 }", "on open() { 1 }"));
    for (const path of ["/", "/_secret", "/%5Fsecret", "/start", "/App.open", "//open", "/constructor"]) {
      const { status, json } = await post(path);
      expect([path, status, json.kind]).toEqual([path, 404, "not_found"]);
    }
  });

  const ROUTED = cell(
    `on request(method: String, path: String, body: String, headers: Map, query: Map) {
      if path == "/stats/all" { return "claimed" }
      if path == "/guarded" { return guarded() }
      return map("method", method, "path", path, "body", body, "query", query, "tag", headers.get("x-tag"))
    }`,
    'on stats(which: String) { return "direct" }',
    'on guarded() { return "through request" }',
  );

  test("a claim comes before a direct endpoint, and request gets the rest", async () => {
    const { get, send } = await served(ROUTED);
    expect((await get("/stats/all")).json).toEqual({ result: "claimed" });
    expect((await get("/stats/%61ll")).json).toEqual({ result: "claimed" });
    expect((await get("/stats/one")).json).toEqual({ result: "direct" });
    expect((await get("/guarded/")).json.path).toBe("/guarded/");
    for (const method of ["OPTIONS", "DELETE", "PROPFIND"]) expect((await send(method, "/")).json.method).toBe(method);
    for (const path of ["/__soma/none", "/%5F_soma/none", "/static/none"]) expect((await get(path)).status).toBe(404);
  });

  test("request gets the decoded path, the query, the headers and the untouched body", async () => {
    const { raw } = await served(ROUTED);
    const headers = ["Host: localhost", "X-Tag: a", "x-tag: é", "Content-Length: 4"];
    const { text } = await raw("POST /a%20b%2Fc%zz%FF?x=1&x=a+b%2B&bare", headers, " hi\n");
    const query = { x: "a b+", bare: "" };
    expect(JSON.parse(text)).toEqual({ method: "POST", path: "/a b%2Fc%zz%FF", body: " hi\n", query, tag: "a, é" });
  });

  test("request sees HEAD, and may write on a GET", async () => {
    const source = cell(COUNTER, 'on request(method: String, path: String) { response(200, bump(), "X-Was", method) }');
    const { get, send } = await served(source);
    expect((await send("HEAD", "/x")).headers["x-was"]).toBe("HEAD");
    expect((await get("/x")).json).toEqual({ result: 2 });
  });

  test("a Map body is an object, a form or nothing", async () => {
    const { post } = await served(cell("on request(method: String, path: String, body: Map) { return body }"));
    expect((await post("/", ' {"a": 1}\n')).json).toEqual({ a: 1 });
    expect((await post("/", "a=1&b=x+y&a=2", FORM)).json).toEqual({ a: "2", b: "x y" });
    expect((await post("/")).json).toEqual({});
    for (const body of ["[1]", "7", "words", "{", new Uint8Array([0x7b, 0xff, 0x7d])]) {
      const { status, json } = await post("/", body, FORM);
      expect([status, json.kind]).toEqual([400, "json"]);
    }
  });
});
