import { execFileSync } from "node:child_process";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { somaServe } from "./serving";
import { folder, isInstalled, soma } from "./soma";

const counter = (...more: string[]) => `cell App {
  memory { counts: Map<String, Int> [persistent] }
  on bump(key: String) { counts.set(key, count(key) + 1) return count(key) }
  on count(key: String) { return counts.get(key) ?? 0 }
  ${more.join("\n")}
}`;

test("it prints a banner, logs requests, shares its data with run, and exits 0 on a signal", async () => {
  const project = folder({ "app.cell": counter() });
  const { post, stop, output, url } = await somaServe(project);
  expect(output.stdout).toContain(
    "cell:      App\nendpoints: POST /bump/{key: String}\n           GET  /count/{key: String}\n",
  );
  expect(output.stdout).toContain(
    `${join(project, ".soma_data/soma.db")}\ndashboard: ${url}/__soma/\ncluster:   standalone\nlistening: ${url}\n`,
  );
  await post("/bump/a");
  expect(soma(project, ["run", "bump", "a"]).stdout).toBe("2\n");
  expect(soma(project, ["run", "--fresh", "count", "a"]).status).toBe(1);
  expect((await post("/count/a")).json).toEqual({ result: 2 });
  expect(await stop("SIGINT")).toBe(0);
  expect(output.stderr).toMatch(/^POST \/bump\/a → 200 \d+ms\nPOST \/count\/a → 200 \d+ms\nSIGINT/);
});

test("with --json, every line is JSON", async () => {
  const { post, stop, output, url } = await somaServe(folder({ "app.cell": counter('on start() { print("up") }') }), [
    "--json",
  ]);
  await post("/bump");
  await stop("SIGTERM");
  expect(JSON.parse(output.stdout)).toMatchObject({ ok: true, url, cell: "App" });
  expect(
    output.stderr
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { msg: "up", printed: true },
    { level: "info", method: "POST", path: "/bump", handler: "bump", status: 400, error: { kind: "type" } },
    { signal: "SIGTERM" },
  ]);
});

describe("shutting down", () => {
  const waiting = (ms: number) =>
    folder({ "app.cell": counter(`on wait() { bump("w") print("waiting") sleep(${ms}) }`) });

  test("finishes a request that is under way", async () => {
    const { post, printed, stop } = await somaServe(waiting(300));
    const answer = post("/wait");
    await printed("stdout", /waiting/);
    expect([await stop("SIGTERM"), (await answer).status]).toEqual([0, 200]);
  });

  test("after the grace it exits all the same, and rolls it back", async () => {
    const project = waiting(25_000);
    const { post, printed, stop, output } = await somaServe(project, ["--grace", "0.05"]);
    const answer = post("/wait").catch(() => "none");
    await printed("stdout", /waiting/);
    expect([await stop("SIGTERM"), await answer]).toEqual([0, "none"]);
    expect(output.stderr).toContain("stopping now");
    expect(soma(project, ["run", "count", "w"]).stdout).toBe("0\n");
  });

  test("a second signal rolls it back", async () => {
    const project = waiting(25_000);
    const { post, printed, stop } = await somaServe(project);
    const answer = post("/wait").catch(() => "none");
    await printed("stdout", /waiting/);
    void stop("SIGTERM");
    await printed("stderr", /SIGTERM/);
    expect([await stop("SIGTERM"), await answer]).toEqual([0, "none"]);
    expect(soma(project, ["run", "count", "w"]).stdout).toBe("0\n");
  });
});

describe("refusing to start", () => {
  const settings = (text: string) => ({ "app.cell": counter(), "soma.toml": `[serve]\n${text}` });

  test.each<[string, Record<string, string>, string[], number, string]>([
    ["a check error", { "app.cell": "cell A { on a() { b } }" }, [], 1, "has 1 error"],
    ["a failing hook", { "app.cell": counter('on start() { fail("no_config") }') }, [], 1, "no_config"],
    ["an unset token", settings('token_env = "APP_TOKEN"'), [], 1, "APP_TOKEN"],
    ["half of TLS", settings('tls_cert = "cert.pem"'), [], 1, "both tls_cert and tls_key"],
    ["a missing certificate", settings('tls_cert = "c.pem"\ntls_key = "k.pem"'), [], 1, "c.pem"],
    ["a port that is none", settings(""), ["--port", "70000"], 2, "0 to 65535"],
    ["a grace that is none", settings(""), ["--grace", "10s"], 2, "--grace takes seconds"],
    ["an empty address", settings(""), ["--host", ""], 2, "--host"],
  ])("%s", (_, files, args, status, message) => {
    const result = soma(folder(files), ["serve", "--port", "0", ...args]);
    expect(result).toEqual({ status, stdout: "", stderr: expect.stringContaining(message) });
    expect(result.stderr).not.toContain("    at ");
  });

  test.each<[string, (bytes: Buffer) => Buffer, RegExp]>([
    ["no database", () => Buffer.from("notes ".repeat(100)), /not a database.*backup/],
    ["damaged", (bytes) => bytes.fill(0xff, 4096, 8192), /backup/],
    ["of a newer format", (bytes) => bytes.fill(9, 63, 64), /newer/],
  ])("a file that is %s is left untouched", (_, spoil, advice) => {
    const project = folder({ "app.cell": counter() });
    soma(project, ["run", "bump", "a"]);
    const path = join(project, ".soma_data/soma.db");
    const spoilt = spoil(readFileSync(path));
    writeFileSync(path, spoilt);
    expect(soma(project, ["serve", "--port", "0"])).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(advice),
    });
    expect(readFileSync(path).equals(spoilt)).toBe(true);
  });
});

test("data that breaks an invariant is warned of, and served", async () => {
  const project = folder({ "app.cell": counter() });
  soma(project, ["run", "bump", "a"]);
  writeFileSync(join(project, "app.cell"), counter().replace("[persistent]", "[persistent] invariant counts > 5"));
  const { post, printed } = await somaServe(project);
  await printed("stderr", /^warning: stored data: .*counts/);
  expect((await post("/count/a")).json).toEqual({ result: 1 });
});

test.runIf(isInstalled("openssl", "the test of TLS"))("TLS and the token come from soma.toml", async () => {
  const manifest = '[serve]\ntls_cert = "cert.pem"\ntls_key = "key.pem"\ntoken_env = "APP_TOKEN"';
  const project = folder({ "app.cell": counter(), "soma.toml": manifest });
  const request =
    "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", request.split(" "), { cwd: project, stdio: "ignore" });
  const { url, stop } = await somaServe(folder(), [join(project, "app.cell")], { APP_TOKEN: "secret" });
  const ca = readFileSync(join(project, "cert.pem"));
  const ask = (authorization: string) =>
    new Promise((resolve) =>
      get(`${url}/count/a`, { ca, headers: { authorization } }, (answer) => resolve(text(answer))),
    );
  expect(await ask("Bearer guess")).toContain("unauthenticated");
  expect(await ask("Bearer secret")).toBe('{"result":0}');
  expect(await stop("SIGTERM")).toBe(0);
});

test("--watch restarts on the same port, but only for source that checks", async () => {
  const version = (text: string) => `cell Lib { on version() { ${text} } }`;
  const project = folder({
    "app.cell": `use lib\n${counter("on which() { Lib.version() }")}`,
    "lib.cell": version("1"),
  });
  const save = (name: string, text: string) => {
    writeFileSync(join(project, "draft"), text);
    renameSync(join(project, "draft"), join(project, name));
  };
  const { post, printed, stop } = await somaServe(project, ["--watch"]);
  await post("/bump/a");
  save("lib.cell", version("two"));
  await printed("stderr", /undefined-variable.*not restarting/s);
  expect((await post("/which")).json).toEqual({ result: 1 });
  save("lib.cell", version("2"));
  await printed("stdout", /(listening.*){2}/s);
  expect([(await post("/which")).json, (await post("/count/a")).json]).toEqual([{ result: 2 }, { result: 1 }]);

  save("soma.toml", '[serve]\ntoken_env = "UNSET"');
  await printed("stderr", /not serving until the next change: .*UNSET/);
  save("soma.toml", "");
  await printed("stdout", /(listening.*){3}/s);
  expect(await stop("SIGTERM")).toBe(0);
});

describe("ticks", () => {
  test("one server runs them, and another takes over when it is killed", async () => {
    const project = folder({ "app.cell": counter('every 1h { let n = bump("t") print("tick {n}") }') });
    const unscheduled = await somaServe(project, ["--no-schedule"]);
    const first = await somaServe(project);
    await first.printed("stdout", /tick 1/);
    const second = await somaServe(project);
    await second.printed("stderr", /another server runs this program's ticks/);
    expect((await second.post("/count/t")).json).toEqual({ result: 1 });
    await first.stop("SIGKILL");
    await second.printed("stdout", /tick 2/);
    expect((await unscheduled.post("/count/t")).json).toEqual({ result: 2 });
  });

  test("they follow the start hooks, and one that fails is rolled back and fires again", async () => {
    const source = counter('on start() { bump("s") }', 'every 5ms { bump("t") fail("broken", count("s")) }');
    const { printed, post } = await somaServe(folder({ "app.cell": source }));
    await printed("stderr", /^(App every 5ms was rolled back: error\[broken\].*broken: 1\n){2}/);
    expect((await post("/count/t")).json).toEqual({ result: 0 });
  });
});

test("a horde that a start hook queues is worked off, and the banner says that the model is a mock", async () => {
  const source = `cell agent App {
    on start() { let id = horde("_ask", ["a"], map("on_result", "_keep")) }
    on _ask(topic: String) [task] { return think(topic) }
    on _keep(result: Any) { print("kept {result}") }
  }`;
  const { output, printed } = await somaServe(folder({ "app.cell": source }), [], { SOMA_LLM_MOCK: "fixed:yes" });
  expect(output.stdout).toMatch(/llm: +MOCK fixed:yes/);
  await printed("stdout", /kept .*yes/);
});
