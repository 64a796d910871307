import { describe, expect, test } from "vitest";
import { display } from "../../src/hosting";
import { STORAGES } from "../storages";
import { failures, outcomeOf } from "../support";
import { held, thinking } from "./support";

const DESK = `cell Desk {
  memory { log: List [persistent]  cache: List [ephemeral] }
  on note(text: String) { log.push(text)  cache.push(text)  publish("note", text) }
  on work(ending: String) [task] { note("{next_id()}")  note(think("go"))  require ending == "well" else Badly  return next_id() }
  on guarded() [task] { try { note("kept")  try { think("go")  note("undone") }  fail("no") }  note("after") }
  on plain() { work("badly") }
  on judge(n: Int) { note("voter")  let answer = think("vote")  require answer != "bad" else Spoilt  return answer }
  on poll(k: Int) [task] { note("poll")  return vote(judge, 1, k) }
  on poll_in_turn(k: Int) { return vote("Desk.judge", 1, k) }
  on poll_within(n: Int) [task] { set_budget(n)  return [vote(judge, 1, 5).errors, tokens_used()] }
  on view() { require log == cache else Apart  return join(log, " ") }
}`;

describe.each(STORAGES)("a task on $name", ({ create }) => {
  const desk = (steps, options = {}) => thinking(DESK, steps, { storage: create(), ...options });

  test("commits its step and sends its events before it waits, and others are served meanwhile", async () => {
    const reply = held();
    const { app, call, provider } = await desk([reply.step], { deadline: 5000 });
    const events: string[] = [];
    app.subscribe(({ json }) => events.push(json));
    const task = call("work", "badly");
    await provider.received(1);
    expect(events).toEqual(['"1"']);
    await call("note", "meanwhile");
    reply.give();
    expect([await task, await call("view")]).toEqual([expect.stringMatching(/^raises Badly/), "1 meanwhile"]);
  });

  test("undoes only the open step of a try", async () => {
    const { call } = await desk(["ok"]);
    await call("guarded");
    expect(await call("view")).toBe("kept after");
  });

  test("is one transaction when a plain handler calls it", async () => {
    const { call } = await desk(["ok"]);
    expect([await call("plain"), await call("view")]).toEqual([expect.stringMatching(/^raises Badly/), ""]);
  });

  test("holds its key while it runs, and is not run again after failing half-way", async () => {
    const reply = held();
    const { app, provider } = await desk([reply.step]);
    const body = app.program.cells.get("Desk").handlers.get("work").body;
    const job = { body, arguments: ["badly"], key: "k", fingerprint: "f", present: display };
    const send = () => outcomeOf(app.invokeOnce({ ...job, presentFailure: ({ kind }) => kind }));
    const first = send();
    await provider.received(1);
    expect(await send()).toMatch(/^raises conflict/);
    reply.give();
    expect([await first, await send()]).toEqual([expect.stringMatching(/^raises Badly/), "Badly"]);
  });

  test("has its voters think at the same time, each in transactions of its own", async () => {
    const replies = ["yes", "bad", "yes"].map(held);
    const { call, provider } = await desk(replies.map(({ step }) => step));
    const poll = call("poll", 3);
    await provider.received(3);
    for (const { give } of replies) give();
    expect(await poll).toEqual({ winner: "yes", count: 2, k: 3, unanimous: false, errors: 1, votes: ["yes", "yes"] });
    expect(await call("view")).toBe("poll voter voter voter");
  });
});

test("outside a task voters take turns, a failed one is undone, and a tie goes to the earliest", async () => {
  const { call } = await thinking(DESK, ["b", "bad", "a", "bad"]);
  expect(await call("poll_in_turn", 3)).toMatchObject({ winner: "b", count: 1, errors: 1, votes: ["b", "a"] });
  expect([await call("poll_in_turn", 1), await call("view")]).toEqual([
    expect.stringMatching(/^raises Spoilt/),
    "voter voter",
  ]);
  expect(await call("poll_in_turn", 26)).toMatch(/^raises range/);
});

test("voters overshoot a budget by no more than one round", async () => {
  const { call } = await thinking(DESK, [], { otherwise: "yes" });
  expect(await call("poll_within", 20)).toEqual([3, 30]);
});

test("a mock ends a task's step in a test, as a model does", async () => {
  expect(
    await failures(`${DESK} cell test T { rules {
      assert_fails work("badly") matching "Badly"
      assert_fails plain() matching "Badly"
      assert work("well") == 3
      assert view() == "1 2 go"
      mock think ["a", "b", "b"]
      assert poll(3).votes == ["a", "b", "b"]
    } }`),
  ).toEqual([]);
});
