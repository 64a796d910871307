import { describe } from "vitest";
import { app, cases, tests } from "./cases";

const APP = app("on total() { 0 }");
const mocking = (target: string) => APP + tests(`mock ${target} 1`, "assert true");
const helper = (name: string) => `${APP}cell test T { on ${name}() {} assert true }`;

describe("test cells", () => {
  cases(
    ["no assertion", APP + tests("let x = total()"), "test-without-assertion: Tests"],
    ["only assert_fails", tests("assert_fails 1 / 0")],
    ["only a property", tests('property "p" forall n: Int in 0..3 ensures n >= 0')],
    ["an assertion in a plain cell", app("assert true"), "test-rule-outside-test: assert true"],
    ["a mock of a handler", mocking("total")],
    ["of a qualified handler", mocking("App.total")],
    ["of a builtin", mocking("now")],
    ["of nothing", mocking("totl"), "mock-target-unknown: totl"],
    ["of no cell", mocking("Ap.total"), "mock-target-unknown: Ap"],
    ["of a builtin under a cell", mocking("App.now"), "mock-target-unknown: now"],
    ["a helper", helper("setup")],
    ["a helper named like a handler", helper("total"), "test-handler-hides: total"],
    ["a helper named like a builtin", helper("think"), "test-handler-hides: think"],
    ["one helper name in two test cells", `${helper("setup")} cell test U { on setup() {} assert setup() == () }`],
  );
});

describe("other sections", () => {
  const SERVING = "cell Web { on request() {} on ws() {} after 1s {} on other() {} }";
  cases(
    ["a zero period", app("every 0 {}"), "timer-period-zero: 0"],
    ["a period cut to zero", app("after 0.5ms {}"), "timer-period-zero: 0.5ms"],
    ["a shard", app("memory { s: Map }", "scale { shard: s }")],
    ["a shard of nothing", app("scale { replicas: 2 shard: s }"), "shard-slot-unknown: s"],
    ["entry points in the entry file", SERVING],
    [
      "entry points in an import",
      { "app.cell": "use web\ncell App {}", "web.cell": SERVING },
      "import-adds-entry-point: request",
      "import-adds-entry-point: ws",
      "import-adds-entry-point: after",
    ],
    ["an effect", app("state m { a -> b { effect { print(1) } } }"), "effect-never-runs: { print(1) }"],
    ["a protocol", "protocol P { a -> b: hello() }", "protocol-unchecked: P"],
  );
});
