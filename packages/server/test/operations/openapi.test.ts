import { validate } from "@readme/openapi-parser";
import Ajv from "ajv/dist/2020";
import Fastify from "fastify";
import { expect, onTestFinished, test } from "vitest";
import { somaPlugin } from "../../src";
import { programOf, served } from "../support";

const SOURCE = `
cell type Size { variants { Small  Large  Exact(Int, Float)  Named { label: String } } }
cell type Item { variants { Item { sku: String, size: Size, parts: List<Item> } } }
cell App {
  face {
    signal add(n: Int, by: Float, options: Map) -> Float
    signal echo(item: Item) -> Item
    signal sizes() -> List<Size>
    signal shout(body: String) -> String
  }
  memory { totals: Map [persistent] }
  on add(n: Int, by: Float, options: Map) { totals.sum = n + by  return totals.sum }
  on echo(item: Item) { return item }
  on sizes() { return [Small, Exact(1, 2.5), Named { label: "x" }, ()] }
  on shout(body: String) { return body }
  on guarded() { return 1 }
  on _hidden() { return 1 }
  on request(method: String, path: String, body: String) { return guarded() }
}`;

test("the document is valid OpenAPI, and lists the direct endpoints with their methods", async () => {
  const { get } = await served(SOURCE, { token: "secret" });
  const { json } = await get("/__soma/openapi.json", { authorization: "Bearer secret" });
  expect(await validate(structuredClone(json))).toMatchObject({ valid: true, warnings: [] });
  expect(Object.entries(json.paths).map(([path, item]) => `${Object.keys(item as object)} ${path}`)).toEqual([
    "post /add",
    "get,post /echo",
    "get,post /sizes",
    "get,post /shout",
  ]);
  expect(json).toMatchObject({
    security: [{ token: [] }],
    info: { title: "App", description: expect.stringContaining("`request`") },
  });
});

const item = (size: unknown, parts: unknown = []) => ({ sku: "a", size, parts });

test("the server accepts the bodies that the schemas do, and answers as they say", async () => {
  const { get, post } = await served(SOURCE);
  const { paths, components } = (await get("/__soma/openapi.json")).json;
  const fits = (holder: { content: Record<string, { schema: object }> }, value: unknown) =>
    new Ajv({ strict: false }).validate({ ...holder.content["application/json"]?.schema, components }, value);
  for (const [path, body, isGood] of [
    ["/add", { n: 1, by: 2 }, true],
    ["/add", { n: 1, by: 2.5, options: { any: [] } }, true],
    ["/add", { n: 1.5, by: 2 }, false],
    ["/add", { n: 1 }, false],
    ["/add", { n: 1, by: 2, more: 3 }, false],
    ["/echo", { item: item("Small", [item("Large"), null]) }, true],
    ["/echo", { item: item("Small", null) }, true],
    ["/echo", { item: item("Exact") }, false],
    ["/echo", { item: item("Small", [{ sku: "b" }]) }, false],
  ] as const) {
    const { requestBody, responses } = paths[path].post;
    const { status, json } = await post(path, JSON.stringify(body));
    expect([fits(requestBody, body), status === 200], JSON.stringify(body)).toEqual([isGood, isGood]);
    expect(fits(responses[200], json), JSON.stringify(json)).toBe(isGood);
    expect(fits(components.responses.Failure, json)).toBe(!isGood);
  }
  expect(fits(paths["/sizes"].get.responses[200], (await get("/sizes")).json)).toBe(true);
  expect(fits(paths["/sizes"].get.responses[200], [{ _type: "Size", _variant: "Exact" }])).toBe(false);
  expect(paths["/shout"].post.requestBody.content).toHaveProperty(["text/plain"]);
  for (const text of ["hi", "[1]"]) {
    expect(fits(paths["/shout"].post.responses[200], (await post("/shout", text)).json)).toBe(true);
  }
});

test("under a prefix, the document says where the endpoints are", async () => {
  const app = Fastify().register(somaPlugin, { program: programOf("cell Empty { }"), prefix: "/shop", loopback: true });
  onTestFinished(() => app.close());
  const json = (await app.inject("/shop/__soma/openapi.json")).json();
  expect([json.servers, (await validate(json)).valid]).toEqual([[{ url: "/shop" }], true]);
});
