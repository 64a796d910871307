/** Calls that cannot work, or that may not reach what their author meant. */
import { type DiagnosticTable, inCell, inHandler } from "../definition";

export const CALL_DIAGNOSTICS = {
  "argument-count": {
    severity: "error",
    message: "`«name»` takes «expected», but gets «given»",
    fix: "Call it as «usage».",
    about:
      "The call would raise `type` on every run. A piped value or a method's receiver counts as the first argument.",
    example: inCell("on area(width: Int, height: Int) { width * height }", "on run() { area(3) }"),
  },
  "argument-count-caught": {
    severity: "warning",
    message: "`«name»` takes «expected», but gets «given», so this always raises",
    fix: "Unless that error is the point, call it as «usage».",
    about: "Inside `try` or `assert_fails` a wrong call may be deliberate, but it can also hide a mistake for good.",
    example: inHandler('return try { split("a,b") }'),
  },
  "call-ambiguous": {
    severity: "error",
    message: "both `«first»` and `«second»` could answer this call",
    fix: "Name the cell, as in `«first»(…)`.",
    about: "Otherwise the order of cells and imports would decide which handler runs.",
    example: [
      "cell Orders { on total() { 1 } }",
      "cell Refunds { on total() { 2 } }",
      "cell Report { on run() { total() } }",
    ].join("\n"),
  },
  "call-prefers-own-handler": {
    severity: "warning",
    message: "this calls the cell's own `«name»`, though `«other»` exists too",
    fix: "Write `«own»(…)` or `«other»(…)` to say which is meant.",
    about: "A cell that forwards to another under the same name calls itself unless it names that cell.",
    example: "cell Api {\n    on total() { total() }\n}\ncell Orders {\n    on total() { 0 }\n}",
  },
  "call-prefers-builtin": {
    severity: "warning",
    message: "with «given» this calls the builtin `«name»`, not the handler, which takes «expected»",
    fix: "Rename the handler, or pass the arguments that it takes.",
    about: "A handler replaces the builtin of its name only in calls whose argument count it accepts.",
    example: inCell("on merge(from: Int, to: Int, step: Int) { from }", "on run() { merge(map(), map()) }"),
  },
  "call-recurses-over-builtin": {
    severity: "warning",
    message: "this calls the handler `«name»` itself, not the builtin",
    fix: "Rename the handler. The method form, `value.«name»(…)`, also reaches the builtin.",
    about: "Inside its own cell a handler replaces the builtin of its name, even in its own body.",
    example: inCell("on sort(scores: List) { sort(scores) }"),
  },
  "handler-name-reserved": {
    severity: "error",
    message: "a handler cannot be named `«name»`",
    fix: "Rename it, for instance to `«name»_request`.",
    about: "Proofs, budgets and approvals depend on a few builtins, which no handler may replace.",
    example: inCell("on approve(id: String) { id }"),
  },
  "emit-without-listener": {
    severity: "warning",
    message: "no handler listens to `«name»`",
    fix: "Add `on «name»(…)` to a cell, or remove the statement.",
    about: "An event that nobody handles is dropped silently, so a misspelt name would go unnoticed.",
    example: inCell("on shipped(id: String) { id }", 'on run() { emit shiped("a1") }'),
  },
  "emit-listener-refuses": {
    severity: "warning",
    message: "the listener `«listener»` takes «expected», so this `emit` always raises",
    fix: "Give all listeners of the event the same parameters, or rename the handler that is not meant as one.",
    about: "Every handler with the event's name is called, in whichever cell, and its error fails the emitter.",
    example: [
      "cell Shipping { on paid(id: String) { id } }",
      "cell Reports { on paid() { 0 } }",
      inHandler('emit paid("a1")'),
    ].join("\n"),
  },
  "delegate-target-unknown": {
    severity: "error",
    message: "there is no «kind» `«name»` to delegate to",
    fix: "Name a cell and one of its handlers.",
    about: "The call would raise `no_handler` on every run.",
    example: inCell("on total() { 0 }", 'on run() { delegate("App", "totals") }'),
  },
  "delegate-target-unknown-caught": {
    severity: "warning",
    message: "there is no «kind» `«name»` to delegate to, so this always raises",
    fix: "Unless that error is the point, name a cell and one of its handlers.",
    about: "Inside `try` or `assert_fails` a wrong name may be deliberate, but it can also hide a mistake for good.",
    example: inHandler('return try { delegate("Billing", "total") }'),
  },
  "pipe-stage-not-a-call": {
    severity: "warning",
    message: "what follows `|>` is not a call, so this always raises",
    fix: "Write `value |> f(…)`. To compute with the result, put the pipe in parentheses: `(xs |> len()) + 1`.",
    about: "Arithmetic binds tighter than `|>`, so in `xs |> len() + 1` the stage is the whole sum.",
    example: inHandler("return [1, 2] |> len() + 1"),
  },
} as const satisfies DiagnosticTable;
