import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cell, served } from "./support";

const FILES = [
  "static/app.css",
  "static/a b/é%.txt",
  "static/blob.zzz",
  "static/.env",
  "static/.git/x",
  "static2/x",
  "secret",
];

function site() {
  const directory = mkdtempSync(join(tmpdir(), "soma-static-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const path of FILES) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), path);
  }
  const links = { out: "../secret", beside: "../static2", hidden: ".env", "in.txt": "app.css" };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(directory, "static", name));
  return served(cell('on request(method: String) { "request" }'), { directory });
}

test.each([
  ["app.css?v=2", "text/css; charset=utf-8", "static/app.css"],
  ["a%20b/%C3%A9%25.txt", "text/plain; charset=utf-8", "static/a b/é%.txt"],
  ["blob.zzz", "application/octet-stream", "static/blob.zzz"],
  ["in.txt", "text/plain; charset=utf-8", "static/app.css"],
])("%s is served as %s", async (path, type, text) => {
  expect(await (await site()).get(`/static/${path}`)).toMatchObject({
    status: 200,
    text,
    headers: { "content-type": type },
  });
});

test("nothing hidden or outside the folder is served", async () => {
  const { raw } = await site();
  const outside = ["../secret", "%2e%2e/secret", "..%2fsecret", "a%20b/../app.css", "..\\secret", "out", "beside/x"];
  for (const path of [...outside, ".env", "%2eenv", ".git/x", "hidden", "none", "", "a%20b", "app.css%00", "%zz"]) {
    const { status, text } = await raw(`GET /static/${path}`);
    expect([path, status, JSON.parse(text).kind]).toEqual([path, 404, "not_found"]);
  }
});

test("caches and ranges work, and other methods are the program's", async () => {
  const { get, raw, send } = await site();
  const { etag } = (await get("/static/app.css")).headers;
  expect((await raw("GET /static/app.css", ["Host: localhost", `If-None-Match: ${etag}`])).status).toBe(304);
  expect(await get("/static/app.css", { range: "bytes=0-5" })).toMatchObject({ status: 206, text: "static" });
  expect(await send("HEAD", "/static/app.css")).toMatchObject({ status: 200, headers: { "content-length": "14" } });
  expect((await send("POST", "/static/app.css")).json).toEqual({ result: "request" });
});
