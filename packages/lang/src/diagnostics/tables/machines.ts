/** State machines, their guards and the transitions that drive them. */
import { type DiagnosticTable, inCell } from "../definition";

const ORDER = "state order { placed -> paid -> shipped }";
const GUARDED_ORDER = "state order { placed -> paid { guard { amount > 0 } } }";

export const MACHINE_DIAGNOSTICS = {
  "machine-empty": {
    severity: "error",
    message: "the machine `«name»` has no states",
    fix: "Add an edge, such as `draft -> done`, or remove the machine.",
    about: "Every instance is in some state, so a machine needs at least one.",
    example: inCell("state order {}"),
  },
  "machine-initial-missing": {
    severity: "error",
    message: "the machine `«name»` starts with a `*` edge, so it has no initial state",
    fix: "Name the state that instances start in, as in `initial: draft`.",
    about: "Without `initial:`, instances start in the source of the first edge.",
    example: inCell("state order {", "    * -> cancelled", "    placed -> paid", "}"),
  },
  "machine-type-unknown": {
    severity: "error",
    message: "there is no sum type `«name»`",
    fix: "Declare it as `cell type «name» { variants { … } }`, or leave the machine untyped.",
    about: "The states of a typed machine are the variants of its type.",
    example: inCell("state order: Stage { Placed -> Paid }"),
  },
  "state-unknown": {
    severity: "error",
    message: "the machine `«machine»` has no state `«name»`",
    fix: "Use one of its states, or add an edge that leads to this one.",
    about: "A machine's states are the names that its edges and `initial:` mention.",
    example: inCell(ORDER, 'on ship(id: String) { transition(id, "shiped") }'),
  },
  "state-outside-type": {
    severity: "error",
    message: "`«name»` is not a variant of `«type»`, the type of the machine `«machine»`",
    fix: "Use one of its variants, or add this one to the type.",
    about: "The states of a typed machine are the variants of its type.",
    example: `cell type Stage { variants { Placed  Paid } }\n${inCell("state order: Stage { Placed -> Paied }")}`,
  },
  "state-final-has-exit": {
    severity: "error",
    message: "`«name»` is listed as final, but an edge leads from it to `«to»`",
    fix: "Take it out of `final:`, or remove the edge. A `*` edge spares it with `except [«name»]`.",
    about: "A final state is one that an instance never leaves, and proofs of liveness rely on that.",
    example: inCell("state order {", "    final: [paid]", "    placed -> paid", "    * -> cancelled", "}"),
  },
  "edge-except-without-wildcard": {
    severity: "error",
    message: "`except` has no meaning on an edge that leaves one state",
    fix: "Remove it, or write the edge as `* -> «to»`.",
    about: "`except` lists the states that a `*` edge does not leave.",
    example: inCell("state order { placed -> cancelled except [paid] }"),
  },
  "transition-edge-missing": {
    severity: "error",
    message: "the machine `«machine»` has no edge `«from» -> «to»`",
    fix: "Go through the states in between, or declare the edge if the lifecycle should allow it.",
    about: "The call would raise `invalid_transition` on every run.",
    example: inCell(ORDER, 'on ship(id: String) { transition(id, "placed", "shipped") }'),
  },
  "transition-without-machine": {
    severity: "warning",
    message: "`«name»` always raises here: this cell has no state machine, and the program has «count»",
    fix: "Add a `state` section, or call a handler of the cell that has the machine.",
    about: "From a cell without a machine, these builtins work only if the program has exactly one.",
    example: inCell('on pay(id: String) { transition(id, "paid") }'),
  },
  "guard-impure": {
    severity: "error",
    message: "a guard cannot «action»",
    fix: "Do that in the handler before `transition`, and let the guard test a variable that holds the result.",
    about: "A guard only decides whether an edge may be taken. It runs in the middle of a transition.",
    example: inCell("state order { placed -> paid { guard { funded(_id) } } }", "on funded(id: String) { true }"),
  },
  "guard-calls-given-lambda": {
    severity: "error",
    message: "this guard may call a lambda from outside it, and such a lambda may «action»",
    fix: "Write the lambda in the guard itself, or call it in the handler and let the guard test the result.",
    about: "A guard may only read and compute, and the check cannot follow a function held in a variable.",
    example: inCell(
      "state order { placed -> paid { guard { all(items, allowed) } } }",
      "on pay(id: String, items: List) {",
      "    let allowed = item => next_id() < 100",
      '    transition(id, "paid")',
      "}",
    ),
  },
  "guard-variable-unbound": {
    severity: "error",
    message: "the guard of `«edge»` reads `«name»`, which is not a variable here",
    fix: "Bind it before the call, with `let «name» = …` or a parameter.",
    about: "A guard reads the variables of the code that calls `transition`, so each such caller must have them.",
    example: inCell(GUARDED_ORDER, 'on pay(id: String) { transition(id, "paid") }'),
  },
  "guard-variable-never-bound": {
    severity: "warning",
    message: "no caller of `transition` has a variable `«name»`, so this guard raises when it runs",
    fix: "Bind it before the call, with `let «name» = …` or a parameter.",
    about: "A transition to a computed state may take any edge, and its guard reads the caller's variables.",
    example: inCell(GUARDED_ORDER, "on move(id: String, to: String) { transition(id, to) }"),
  },
} as const satisfies DiagnosticTable;
