/** Models, tasks and hordes in real processes, with a provider on loopback. */
import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { type Provider, startProvider } from "../../../packages/llm/test/provider";
import { held, tool } from "../../../packages/runtime/test/agents/support";
import { somaServe } from "./serving";
import { folder, somaAsync } from "./soma";

const DESK = `cell Desk {
  memory { log: List [persistent] }
  on note(text: String) { log.push(text) }
  on work() [task] { note("before")  note(think("work"))  fail("late") }
  on _ask(n: Int) [task] { return "{n}:" + think("{n}") }
  on _keep(result: String) { log.push(result) }
  on _done(id: String) { log.push("done")  print("closed {id}") }
  on gather(n: Int) { return horde(_ask, range(0, n), map("concurrency", 2, "on_result", "_keep", "on_done", "_done")) }
  on view() { return sort(log) }
  on ask() { return think("ask") }
  on steps() { return "{trace()}" }
}`;

function desk(provider: Provider) {
  return folder({ "app.cell": DESK, "soma.toml": `[agent]\n${provider.toml()}retries = 0` });
}

test("a task keeps its earlier steps, and other requests are served while it waits", async () => {
  const reply = held();
  const provider = await startProvider([reply.step]);
  const { post } = await somaServe(desk(provider));
  const task = post("/work");
  await provider.received(1);
  await post("/note/meanwhile");
  reply.give();
  expect([(await task).json.kind, (await post("/view")).json]).toEqual(["late", ["before", "meanwhile"]]);
});

test("a horde whose server is killed finishes after a restart, with each result recorded once", async () => {
  const provider = await startProvider(["a", "a", "a", { fault: "stall" }, { fault: "stall" }], "b");
  const project = desk(provider);
  const first = await somaServe(project);
  await first.post("/gather/6");
  await provider.received(5);
  await first.stop("SIGKILL");
  const second = await somaServe(project);
  await second.printed("stdout", /closed Desk:h1/);
  const expected = ["0:a", "1:a", "2:a", "3:b", "4:b", "5:b", "done"];
  const log: string[] = (await second.post("/view")).json;
  expect(log.map((line) => line[0])).toEqual(expected.map((line) => line[0]));
  expect([log.filter((line) => line.endsWith("a")).length, provider.requests.length]).toEqual([3, 8]);
});

test("`soma run` leaves its horde to a server, and works on it itself beside one that never leads", async () => {
  const project = folder({ "app.cell": DESK });
  const gather = () => somaAsync(project, ["run", "gather", "1"], { env: { SOMA_LLM_MOCK: "fixed:run" } });
  const { post } = await somaServe(project, ["--no-schedule"], { SOMA_LLM_MOCK: "fixed:follower" });
  expect(await gather()).toEqual({ status: 0, stdout: "Desk:h1\nclosed Desk:h1\n", stderr: "" });
  await somaServe(project, [], { SOMA_LLM_MOCK: "fixed:leader" });
  expect(await gather()).toMatchObject({ status: 0, stdout: "Desk:h2\n", stderr: expect.stringContaining("a server") });
  expect((await post("/view")).json).toEqual(["0:leader", "0:run", "done", "done"]);
});

test("a key that the provider echoes shows in no answer, log, trace or page", async () => {
  const key = "sk-test-0123456789abcdef";
  const refusal = (request) => ({ status: 401, message: `bad key ${request.key}` });
  const provider = await startProvider([(request) => `your key is ${request.key}`], refusal);
  const project = desk(provider);
  const { url, post, printed, output } = await somaServe(project, ["--verbose"], { SOMA_LLM_KEY: key });
  const answers = [await post("/ask"), await post("/ask"), await post("/gather/1"), await post("/steps")];
  await printed("stdout", /closed/);
  await printed("stderr", /task 0 failed: .*bad key \[key\]/);
  const pages = ["", "hordes", "metrics", "openapi.json"].map(async (path) =>
    (await fetch(`${url}/__soma/${path}`)).text(),
  );
  const run = await somaAsync(project, ["run", "ask"], { env: { SOMA_LLM_KEY: key } });
  expect([provider.requests[0]?.key, answers[0]?.json, run.status]).toEqual([key, { result: "your key is [key]" }, 1]);
  expect(JSON.stringify([answers, await Promise.all(pages), run, output])).not.toContain(key);
});

test("the support example lets a model refund within the payment, once, and only for its ticket", async () => {
  const refunds = [
    ["other", 100],
    ["t", 5000],
    ["t", 700],
    ["t", 100],
  ];
  const calls = refunds.flatMap(([ticket, cents]) => tool("refund", { ticket, cents }).calls);
  const provider = await startProvider([{ calls }, "Refunded."]);
  const project = folder({ "soma.toml": `[agent]\n${provider.toml()}` });
  for (const name of ["app.cell", "skill.md"]) {
    cpSync(new URL(`../../../examples/support/${name}`, import.meta.url), `${project}/${name}`);
  }
  const { post } = await somaServe(project);
  for (const path of ["/sell/mug/1200", "/open/t/mug", "/open/other/mug"]) await post(path);
  expect((await post("/answer/t/cracked")).json).toEqual({ result: "Refunded." });
  expect(provider.requests[1]).toMatchObject({
    system: expect.stringContaining("small shop"),
    toolResults: [/not answering/, /invariant/, /^700$/, /^tool error/].map((text) => expect.stringMatching(text)),
  });
  expect((await post("/show/t")).json).toEqual({ status: "closed", paid: 1200, refunded: 700 });
  expect((await post("/refund/other/100")).status).toBe(404);
});
