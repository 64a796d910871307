/** Models, tools, tasks and hordes. */
import { type DiagnosticTable, inCell, inHandler } from "../definition";

const MACHINE = "state job { initial: open  final: [done]  open -> done }";

function withWorker(...lines: string[]): string {
  return inCell("on _work(n: Int) { n * n }", ...lines);
}

export const MODEL_DIAGNOSTICS = {
  "attribute-unknown": {
    severity: "error",
    message: "«owner» has no attribute `«name»`",
    fix: "It may have «known».",
    about: "Attributes choose a model and confine a tool, so a misspelt one must not be ignored.",
    example: inCell('face { tool find(id: String) [capabilty: "net:shop.example"] }', "on find(id: String) { id }"),
  },
  "model-unknown": {
    severity: "warning",
    message: "soma.toml has no `[models.«name»]`, so this cell uses `[agent]`",
    fix: "Add that table, or remove the attribute.",
    about: "Another model than the one that was meant may cost more, or see what it should not.",
    example: "cell agent Writer [model: small] {\n    on draft(topic: String) { think(topic) }\n}",
  },
  "model-lacks-capability": {
    severity: "error",
    message: "the model of `«table»` does not have the capability `«name»`",
    fix: "Choose a model that has it, and list it under `capabilities` in soma.toml.",
    about: "`requires` keeps a change of model from quietly taking away what a prompt depends on.",
    example: inHandler('return think("Plan the route", map("requires", ["reasoning"]))'),
  },
  "tool-unknown": {
    severity: "error",
    message: "`«cell»` has no tool `«name»`",
    fix: "`tools_allowed` lists tools that the cell's own face declares.",
    about: "The model would be offered fewer tools than was meant.",
    example: inHandler('return think("Where is it?", map("tools_allowed", ["find"]))'),
  },
  "option-unknown": {
    severity: "error",
    message: "`«builtin»` has no option `«name»`",
    fix: "Its options are «known».",
    about: "Options set limits, so a misspelt one must not be ignored.",
    example: inHandler('return think("Say hello", map("max_token", 20))'),
  },
  "option-invalid": {
    severity: "error",
    message: "`«name»` must be «expected»",
    fix: "Write such a value here.",
    about: "The call would raise each time that it ran.",
    example: inHandler('return think("Say hello", map("max_tokens", 0))'),
  },
} as const satisfies DiagnosticTable;

export const TASK_DIAGNOSTICS = {
  "task-called-from-plain": {
    severity: "warning",
    message: "called from here, the task `«name»` runs as one transaction and holds the lock while it waits",
    fix: "Mark the caller `[task]` too.",
    about: "Only the annotation of the entry point divides an invocation into steps.",
    example: inCell("on draft(topic: String) [task] { think(topic) }", 'on run() { draft("tides") }'),
  },
  "task-never-thinks": {
    severity: "warning",
    message: "this task never calls a model, so it is a single step",
    fix: "Remove `[task]`.",
    about: "A task gives up the lock only at `think`, `think_json` and `vote`, not for HTTP calls or `sleep`.",
    example: inCell("on pause() [task] { sleep(1000) }"),
  },
  "task-stale-read": {
    severity: "warning",
    message: "`«slot»` is written after a model call, but was last read before it",
    fix: "Read it again after the call, and decide on that value.",
    about: "Other invocations run while a task waits, and this write could overwrite theirs.",
    example: inCell(
      "memory { notes: Map<String, String> }",
      "on extend(id: String) [task] {",
      '    let old = notes.get(id) ?? ""',
      "    notes.set(id, old + think(old))",
      "}",
    ),
  },
  "task-try-committed": {
    severity: "warning",
    message: "the `try` around this cannot undo it, since a model call commits it first",
    fix: "Move it after the model call, or out of the `try`.",
    about: "In a task, a failure undoes only what happened since the latest model call.",
    example: inCell(
      "memory { asked: List }",
      "on ask(question: String) [task] {",
      "    return try { asked.push(question)  think(question) }",
      "}",
    ),
  },
  "task-transition-early": {
    severity: "warning",
    message: "this transition is committed before a model call, and stays if the task then fails",
    fix: "Make it after the last model call, unless something else moves on an instance that is left in this state.",
    about: "A timeout or a crash ends a task between two steps, and nothing starts it again.",
    example: inCell(MACHINE, "on close(id: String) [task] {", '    transition(id, "done")', "    think(id)", "}"),
  },
  "task-ensure-committed": {
    severity: "warning",
    message: "this `ensure` cannot undo what the task wrote before a model call",
    fix: "Move those writes after the last model call.",
    about: "In a task, a failed `ensure` undoes only the open step.",
    example: inCell(
      "memory { asked: List }",
      "on ask(question: String) [task] {",
      "    asked.push(question)",
      "    let answer = think(question)",
      '    ensure answer != ""',
      "}",
    ),
  },
} as const satisfies DiagnosticTable;

export const HORDE_DIAGNOSTICS = {
  "target-not-literal": {
    severity: "error",
    message: "`«builtin»` must name the handler that it runs",
    fix: "Write `Cell.handler` here.",
    about: "The proofs and the cost bounds follow the call to that handler.",
    example: withWorker("on run(name: String) { horde(name, [1, 2]) }"),
  },
  "target-unknown": {
    severity: "error",
    message: "there is no handler `«name»` to run",
    fix: "Name a handler, as `name` or `Cell.name`.",
    about: "The call would raise each time that it ran.",
    example: withWorker('on run() { horde("App._wrok", [1, 2]) }'),
  },
  "target-parameter-count": {
    severity: "error",
    message: "`«builtin»` cannot call `«signature»` with «given»",
    fix: "Change the handler's parameters to match.",
    about:
      "A target takes the input, and then the `snapshot` if there is one. `on_result` and `apply` take the result, " +
      "or the input and the result. `on_error` takes the input and the error, and `on_done` the horde's id.",
    example: withWorker('on run() { horde(_work, [1, 2], map("snapshot", 10)) }'),
  },
  "horde-options-not-literal": {
    severity: "error",
    message: "the options of `horde` must be written in place, with literal keys",
    fix: 'Write them as `map("concurrency", width, …)`. Values other than callbacks may be computed.',
    about: "The options name callbacks, which the proofs and the cost bounds must follow.",
    example: withWorker("on run(options: Map) { horde(_work, [1, 2], options) }"),
  },
  "horde-option-not-built": {
    severity: "error",
    message: "the option `«name»` of `horde` is not built yet",
    fix: "Remove it. Put what each task needs into its input, or into `snapshot`.",
    about: "The name is reserved. To ignore the option would run the horde in another way than it asks for.",
    example: withWorker('on run() { horde(_work, [1, 2], map("seed", 7)) }'),
  },
  "horde-options-conflict": {
    severity: "error",
    message: "a horde takes `on_result` or `apply`, not both",
    fix: "Keep `on_result` to store results as they come, or `apply` to store them at the end, in input order.",
    about: "Each result is handed over exactly once.",
    example: withWorker('on run() { horde(_work, [1], map("on_result", "_work", "apply", "_work")) }'),
  },
  "horde-budget-computed": {
    severity: "warning",
    message: "this `budget_tokens` is computed, so it proves no bound",
    fix: "Write the number literally.",
    about: "The ceiling is enforced all the same, but whoever chooses the value decides what the horde may cost.",
    example: withWorker('on run(tokens: Int) { horde(_work, [1, 2], map("budget_tokens", tokens)) }'),
  },
  "horde-callback-public": {
    severity: "warning",
    message: "the callback `«name»` is public, so anyone can call it with a result of their own",
    fix: "Rename it to `_«name»`.",
    about: "A server makes an endpoint of a public handler.",
    example: withWorker(
      "on keep(result: Int) { print(result) }",
      'on run() { horde(_work, [1], map("apply", "keep")) }',
    ),
  },
  "horde-callback-task": {
    severity: "warning",
    message: "as a callback, the task `«name»` runs as one transaction and holds the lock while it waits",
    fix: "Remove `[task]`, or have the callback start a horde for the slow work.",
    about: "A callback commits together with the record that it ran, so that a crash can neither repeat nor halve it.",
    example: withWorker(
      "on _sum(id: String) [task] { think(id) }",
      'on run() { horde(_work, [1], map("on_done", "_sum")) }',
    ),
  },
  "horde-target-not-task": {
    severity: "warning",
    message: "`«name»` thinks while it holds the lock, so this horde runs one task at a time",
    fix: "Mark `«name»` as `[task]`.",
    about: "Only a task lets others run while it waits for the model.",
    example: inCell("on _ask(topic: String) { think(topic) }", 'on run() { horde(_ask, ["tides", "wind"]) }'),
  },
} as const satisfies DiagnosticTable;
