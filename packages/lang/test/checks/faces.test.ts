import { describe } from "vitest";
import { app, cases } from "./cases";

const interior = (...cells: string[]) => app(`interior { ${cells.join("\n")} }`);
const awaiting = (parameters: string) => `cell R { face { await paid(${parameters}) } on paid(${parameters}) {} }`;
const SENDER = "cell S { face { signal paid(id: Int) } on paid(id: Int) {} }";
const checker = (body: string) => `cell checker rule { rules { check { ${body} } } }\n`;

describe("a face and its handlers", () => {
  cases(
    ["a signal", app("face { signal f() }"), "face-handler-missing: f"],
    ["a tool", app('face { tool f() "does" }'), "face-handler-missing: f"],
    [
      "another cell's handler does not do",
      `${app("face { signal f() }")}cell B { on f() {} }`,
      "face-handler-missing: f",
    ],
    ["parameter counts", app("face { signal f(a: Int) }", "on f(a: Int, b: Map) {}"), "face-parameter-count: f"],
    ["names and types may differ", app("face { signal f(a: Int) }", "on f(b: Any) {}")],
    ["an await", app("face { await f() }"), "await-without-handler: f"],
    ["cells that run nothing", "cell backend b { face { signal get(k: String) } }"],
    ["an agent with no machine", "cell agent A {}", "agent-without-machine: A"],
    ["an agent with one", "cell agent A { state m { a -> b } }"],
  );
});

describe("promises", () => {
  const promising = (claim: string) =>
    app(`face { promise ${claim} }`, "memory { s: Map [persistent] t: Map [immutable, persistent] }");
  cases(
    ["kept", promising("all_persistent && has_memory && has_face && !has_signals")],
    ["broken by one slot", promising("all_consistent"), "promise-broken: all_consistent"],
    ["neither side", promising("all_encrypted || has_auth"), "promise-broken: all_encrypted || has_auth"],
    ["kept by implication", app("face { promise all_consistent }", "memory { s: Map [immutable] }")],
    ["kept by a given", app("face { given token: String promise has_auth }")],
    [
      "prose, comparisons and unknown predicates",
      app('face { promise "fast" promise latency < 5ms promise exactly_once }'),
    ],
  );
});

describe("checkers", () => {
  cases(
    [
      "each plain or agent cell, and no other",
      `${checker("require has_face else NoFace")}cell A {} cell B { face {} interior { cell C {} } } cell type T {}`,
      "checker-failed: A",
      "checker-failed: C",
    ],
    ["an implication", `${checker("require !has_memory || all_persistent else Lost")}cell A {}`],
    [
      "a requirement under a condition",
      `${checker("if has_memory { require has_face else NoFace }")}cell A {} cell B { memory { s: Map } }`,
      "checker-failed: B",
    ],
  );
});

describe("interior cells", () => {
  cases(
    ["agreeing", interior(SENDER, awaiting("key: Int"))],
    ["awaiting any type", interior(SENDER, awaiting("key: Any"))],
    ["a sibling that only emits", interior("cell S { on go() { emit paid(1) } }", awaiting("id: Int"))],
    ["no sender", interior(awaiting("id: Int")), "await-unanswered: paid"],
    ["a sender that is no sibling", interior(awaiting("id: Int")) + SENDER, "await-unanswered: paid"],
    ["another type", interior(SENDER, awaiting("id: String")), "await-signature-differs: paid"],
    ["another count", interior(SENDER, awaiting("")), "await-signature-differs: paid"],
  );
});
