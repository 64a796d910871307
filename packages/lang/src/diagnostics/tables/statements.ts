/** Statements that never run, or that do not do what they seem to. */
import { type DiagnosticTable, inCell, inHandler } from "../definition";

export const STATEMENT_DIAGNOSTICS = {
  "string-after-return": {
    severity: "error",
    message: "this string is not part of the returned value",
    fix: "Write one string, or join the two with `+`.",
    about: "Adjacent strings are not joined. The second is a statement of its own, which never runs.",
    example: inHandler('return "Dear customer, " "your order has shipped"'),
  },
  "code-unreachable": {
    severity: "warning",
    message: "this code can never run",
    fix: "Remove it, or move it before the statement that leaves the block.",
    about: "Nothing runs after `return`, `break` or `continue` in the same block.",
    example: inHandler("return 1", 'print("done")'),
  },
  "jump-outside-loop": {
    severity: "error",
    message: "`«keyword»` is not inside a loop",
    fix: "Use `return` to leave the handler.",
    about: "`break` and `continue` act on the innermost `for` or `while` whose body they are in.",
    example: inCell("on check(n: Int) {", "    if n < 0 { break }", "}"),
  },
  "jump-leaves-lambda": {
    severity: "warning",
    message: "`«keyword»` cannot leave a lambda, so it raises when it runs",
    fix: "Let the lambda end with its value, using `if … else` to choose one.",
    about: "A lambda gives the value of its last statement. Only that statement itself may be a `return`.",
    example: inHandler("return map([1, -2], n => {", "    if n < 0 { return 0 }", "    n", "})"),
  },
  "result-discarded": {
    severity: "warning",
    message: "`«name»` changes nothing in place, and its result is not used",
    fix: "Keep the result, as in `«variable» = «name»(«variable»«rest»)`.",
    about: "Values behave as copies: a builtin returns a new value and leaves its arguments as they were.",
    example: inHandler("let names = []", 'names.push("Ana")', "return names"),
  },
  "response-discarded": {
    severity: "warning",
    message: "`«name»` only builds a response, and this one is not used",
    fix: "Write `return «name»(…)`.",
    about: "Building a response neither sends it nor ends the handler, so the code after it still runs.",
    example: inCell("on pay(amount: Int) {", '    if amount < 0 { refusal("bad_amount") }', "    return amount", "}"),
  },
  "list-addition": {
    severity: "warning",
    message: "`+` adds lists of numbers element by element, and joins only other lists",
    fix: "Write `concat(a, b)` to join two lists, or `push(xs, item)` to add one item.",
    about: "`[1] + [2]` is `[3]`, so code that joins lists with `+` breaks once they hold numbers.",
    example: inCell("on record(scores: List, score: Int) { scores + [score] }"),
  },
  "loop-variable-assigned": {
    severity: "warning",
    message: "`«name»` is a copy of the loop's item, so this change is lost",
    fix: "Assign through the collection, as in `items[i] = …`, or build a new list from the changed items.",
    about: "`for` walks a snapshot and copies each item. Changing the copy affects neither the items nor the loop.",
    example: inCell("on close(orders: List) {", "    for order in orders { order.open = false }", "    orders", "}"),
  },
} as const satisfies DiagnosticTable;
