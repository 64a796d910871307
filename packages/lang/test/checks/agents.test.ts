import { describe } from "vitest";
import { app, cases, everywhere, tests } from "./cases";

describe("think", () => {
  const TOOL = "face { tool find(id: String) }  on find(id: String) { id }";
  const asking = (options: string) => app(TOOL, `on f(x: Any) { think("?", ${options}) }`);
  const needing = (header: string, toml: string) => ({
    "app.cell": `cell agent A ${header} { state s { initial: a  final: [a] }  on f() { think("?", map("requires", ["eyes"])) } }`,
    "soma.toml": toml,
  });
  everywhere("an unknown option", 'think("?", map("top", 1)) == ""', 'option-unknown: "top"');
  cases(
    [
      "every option",
      asking('"be brief", map("max_tokens", 9, "timeout", 2s, "max_rounds", 99, "tools_allowed", ["find"])'),
    ],
    ["computed options", asking('map(x, 0, "max_tokens", x, "tools_allowed", [x], "requires", x)')],
    ["a name that objects inherit", asking('map("constructor", 1)'), 'option-unknown: "constructor"'],
    ["out of range", asking('map("max_tokens", 0, "timeout_ms", -1)'), "option-invalid: 0", "option-invalid: -1"],
    ["ill-typed", asking('map("max_rounds", 1.5, "requires", [1])'), "option-invalid: 1.5", "option-invalid: [1]"],
    ["options that are no Map", asking("300"), "option-invalid: 300"],
    ["the system prompt last", asking('map(), "brief"'), 'option-invalid: "brief"'],
    ["a tool that is none", asking('map("tools_allowed", list("f"))'), 'tool-unknown: "f"'],
    ["a test that expects the failure", tests('assert_fails think("?", map("top", 1))')],
    ["a capability", needing("[model: big]", '[models.big]\ncapabilities = ["eyes"]')],
    [
      "of another table",
      needing("[model: big]", '[agent]\ncapabilities = ["eyes"]\n[models.big]'),
      'model-lacks-capability: "eyes"',
    ],
    ["a missing table", needing('[model: "big"]', '[agent]\ncapabilities = ["eyes"]'), 'model-unknown: "big"'],
    ["an unknown attribute", needing('[skil: "a.md"]', '[agent]\ncapabilities = ["eyes"]'), "attribute-unknown: skil"],
  );
});

describe("[task]", () => {
  const task = (body: string, ...others: string[]) =>
    app(
      "memory { s: Map [persistent]  t: Map [persistent] }  state m { initial: a  final: [b]  a -> b }",
      'on _ask(x: Any) { think("?") }  on _look() { s.get(1) }  on _put() { s.set(1, 2) }  on _move() { transition(1, "b") }',
      `on f(x: Any) [task] {\n${body}\n}`,
      ...others,
    );
  const STALE = "task-stale-read: s.set(1, 2)";
  cases(
    ["thinks first", task("_ask(1)\n _look()\n _put()\n _move()\n ensure x")],
    ["never thinks", task("_look()"), "task-never-thinks: task"],
    ["only starts a horde", task("horde(g, [1])", "on g(n: Int) [task] { _ask(n) }"), "task-never-thinks: task"],
    ["a timer that never thinks", app("every 1s [task] { print(1) }"), "task-never-thinks: task"],
    ["thinks through a cycle", task("g()", "on g() { h() }  on h() { g()  _ask(1) }")],
    ["thinks through a computed delegate", task('delegate("App", x)')],
    ["a stale read", task("_look()\n _ask(1)\n _put()"), STALE],
    ["with the pause and the write in a helper", task("_look()\n g()", "on g() { _ask(1)  _put() }"), STALE],
    ["through a listener and a delegate", task('emit _look()\n delegate("App", "_ask", 1)\n _put()'), STALE],
    ["across a vote", task("_look()\n vote(_ask, 1, 3)\n _put()"), STALE],
    ["across a lambda", task("_look()\n let all = map(x, n => _ask(n))\n _put()"), STALE],
    ["from one turn of a loop to the next", task("_look()\n for n in x { _put()  _ask(n) }"), STALE],
    ["read again on one path only", task("_look()\n _ask(1)\n if x { _look() }\n _put()"), STALE],
    ["read again", task("_look()\n _ask(1)\n _look()\n _put()")],
    ["updated in place", task("_look()\n _ask(1)\n s[1] += 1")],
    ["another slot", task("_look()\n _ask(1)\n t.set(1, 2)")],
    ["on paths that never meet", task("_look()\n if x { return _ask(1) }\n _put()")],
    ["a write in a try", task("try { _put()  _ask(1) }"), "task-try-committed: s.set(1, 2)"],
    ["an emit in a try", task("try { emit _look()  _ask(1) }"), "task-try-committed: emit _look()"],
    ["a write before the try, or after the call", task("_put()\n try { _ask(1)  _put() }")],
    ["an early transition", task("_move()\n _ask(1)\n _ask(2)"), "task-transition-early: transition"],
    ["one that returns", task("if x { _move()  return }\n _ask(1)")],
    ["a late ensure", task("_put()\n _ask(1)\n ensure x"), "task-ensure-committed: ensure x"],
    ["in a helper", task("_put()\n g(x)", "on g(y: Any) { _ask(1)  ensure y }"), "task-ensure-committed: ensure y"],
    ["all this outside a task", task("_ask(1)", "on g() { _look()  _move()  try { _put()  _ask(1) }  _put() }")],
    ["a vote from a plain handler", task("_ask(1)", "on g() { vote(f, 1, 3) }"), "task-called-from-plain: vote"],
  );
});

describe("horde and vote", () => {
  const calling = (call: string, others = "") =>
    app("on _one(n: Int) { n }  on _two(n: Int, m: Int) { n }", `on f(x: Any) { ${call} }`) + others;
  const given = (options: string) => calling(`horde(_one, x, map(${options}))`);
  const [B, C] = ["B", "C"].map((name) => `cell ${name} { on work(n: Int) { n } }\n`);
  cases(
    [
      "every option",
      given(
        '"concurrency", x, "max_attempts", 10, "budget_tokens", 5, "apply", "_two", "on_error", "_two", "on_done", "_one"',
      ),
    ],
    [
      "each way to name a target",
      calling('horde(B.work, x)  horde("work", x)  x |> map(n => vote("B.work", n, 25))', B),
    ],
    ["a computed target", calling("vote(x, 1, 3)"), "target-not-literal: x"],
    ["an undefined one", calling("horde(_on, x)"), "undefined-variable: _on"],
    ["in an undefined cell", calling("horde(Ap._one, x)"), "undefined-variable: Ap"],
    ["one that its cell lacks", calling("horde(App._on, x)"), "target-unknown: App._on"],
    ["an unknown one", calling('horde("App._one.x", x)'), 'target-unknown: "App._one.x"'],
    ["an ambiguous one", calling('horde("work", x)', B + C), 'call-ambiguous: "work"'],
    ["too many parameters", calling("vote(_two, 1, 3)"), "target-parameter-count: _two"],
    ["too few for a snapshot", given('"snapshot", x'), "target-parameter-count: _one"],
    ["a callback's parameters", given('"on_done", "_two"'), 'target-parameter-count: "_two"'],
    ["a computed callback", given('"on_done", x'), "option-invalid: x"],
    ["another cell's callback", given('"on_done", "work"') + B, 'undefined-handler: "work"'],
    ["a public callback", given('"on_done", "f"'), 'horde-callback-public: "f"'],
    ["computed options", calling("horde(_two, x, x)"), "horde-options-not-literal: x"],
    ["a computed key", given("x, 1"), "horde-options-not-literal: x"],
    ["ranges", given('"concurrency", 1001, "max_attempts", 0'), "option-invalid: 1001", "option-invalid: 0"],
    ["voters", calling("vote(_one, 1, 26)"), "option-invalid: 26"],
    [
      "planned options",
      given('"seed", 1, "instance", "id"'),
      'horde-option-not-built: "seed"',
      'horde-option-not-built: "instance"',
    ],
    [
      "a target that thinks in a helper",
      calling("horde(B.work, x)", 'cell B { on work(n: Int) { _ask() }  on _ask() { think("?") } }'),
      "horde-target-not-task: B.work",
    ],
  );
});
