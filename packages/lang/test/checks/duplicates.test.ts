import { describe } from "vitest";
import { handler } from "../support";
import { app, cases } from "./cases";

describe("two of one name", () => {
  cases(
    ["cells", "cell A {}\ncell agent A {}", "duplicate-cell: A"],
    ["an interior cell and a top-level one", `${app("interior { cell B {} }")}cell B {}`, "duplicate-cell: B"],
    ["cells in two files", { "app.cell": "use lib\ncell A {}", "lib.cell": "cell A {}" }, "duplicate-cell: A"],
    ["slots in two sections", app("memory { s: Map }", "memory { s: List }"), "duplicate-slot: s"],
    [
      "handlers, each repeat",
      app("on f() {}", "on f(a: Int) {}", "on f() {}"),
      "duplicate-handler: f",
      "duplicate-handler: f",
    ],
    ["signals", app("face { signal f() signal f() }", "on f() {}"), "duplicate-signature: f"],
    ["tools", app("face { tool f() tool f() }", "on f() {}"), "duplicate-signature: f"],
    ["machines", app("state a { x -> y }", "state b { x -> y }"), "duplicate-machine: b"],
    ["initial states", app("state m { initial: a initial: b a -> b }"), "duplicate-initial: b"],
    ["parameters", app("on f(a: Int, a: Int) {}"), "duplicate-parameter: a"],
    ["declared fields", "cell type T { variants { V { a: Int, a: Int } } }", "duplicate-field: a"],
    ["written fields", handler("P { a: 1, b: 2, a: 3 }"), "duplicate-field-value: a"],
    ["bindings", handler("match m { { a: x, b: x } -> x }", "m: Map"), "duplicate-binding: x"],
    [
      "variants, with no further complaint about their uses",
      `cell type T { variants { A B } } cell type U { variants { B C } }
       ${app("state m: U { B -> C }", "on f(u: U) { match u { C -> 1 } }")}`,
      "duplicate-variant: B",
    ],
  );
});

describe("names that may repeat", () => {
  cases(
    [
      "slots and handlers of two cells",
      "cell A { memory { s: Map } on f() {} }\ncell B { memory { s: Map } on f() {} }",
    ],
    ["a signal that is also a tool", app("face { signal f() tool f() }", "on f() {}")],
    ["a record type and its variant", "cell type P { variants { P { x: Int } } }"],
    ["a variant named like a standard one", "cell type Step { variants { Approval Other } }"],
    ["ignored parameters", app("on f(_: Int, _: Int) {}")],
    ["a binding in two alternatives", handler("match m { { a: x } || { b: x } -> x }", "m: Map")],
    ["a file imported twice", { "app.cell": "use lib\nuse lib\ncell A {}", "lib.cell": "cell B {}" }],
  );
});
