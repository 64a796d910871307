/** Diagnostics of name resolution. */
import { type DiagnosticTable, inCell, inHandler } from "../definition";

export const NAME_DIAGNOSTICS = {
  "undefined-variable": {
    severity: "error",
    message: "`«name»` is not defined",
    fix: "Bind it with `let «name» = …` before this point, in this block or one around it.",
    about:
      "A bare name is a variable, a slot of this cell, a variant without fields, or a state of this cell's machine.",
    example: inHandler("let total = 3", "return totl"),
  },
  "undefined-variable-in-try": {
    severity: "warning",
    message: "`«name»` is not defined, so this `try` fails when it gets here",
    fix: "Bind it with `let «name» = …` before this point.",
    about: "`try` catches the error, which makes a misspelt name easy to miss.",
    example: inHandler("return try { totl }"),
  },
  "handler-as-value": {
    severity: "error",
    message: "`«name»` is a function, not a value",
    fix: "Call it, or pass it on in a lambda: `x => «name»(x)`.",
    about: "Only lambdas are values; handlers and builtins are called by name.",
    example: inHandler("return map([-1, 2], abs)"),
  },
  "undefined-function": {
    severity: "error",
    message: "there is no handler or builtin `«name»`",
    fix: "Declare it with `on «name»(…) { … }`, or import the file that does.",
    about: "A call goes to a lambda in a variable, a handler or a builtin.",
    example: inHandler('return uppercas("soma")'),
  },
  "undefined-handler": {
    severity: "error",
    message: "the cell `«cell»` has no handler `«name»`",
    fix: "Add `on «name»(…) { … }` to `«cell»`.",
    about: "`Cell.name(…)` always calls a handler of that cell.",
    example: `${inHandler("return Bank.balanse()")}\ncell Bank {\n    on balance() { return 0 }\n}`,
  },
  "undefined-method": {
    severity: "error",
    message: "there is no method `«name»`",
    fix: "Use a builtin or a handler: `x.f(a)` calls `f(x, a)`.",
    about: "Slots have methods of their own; on any other value a method is a function given that value first.",
    example: inHandler('return " soma ".trimm()'),
  },
  "builtin-not-built": {
    severity: "error",
    message: "the builtin `«name»` is not built yet",
    fix: "Write it as a handler of that name, or do without it.",
    about: "A few builtins of Soma 2.8 have no implementation here.",
    example: inHandler("return svd_lowrank([[1.0]], 1)"),
  },
  "invariant-unknown-name": {
    severity: "error",
    message: "an invariant cannot see `«name»`",
    fix: "Use a slot of this cell, or `value`, `key`, `size` or `status`.",
    about: "An invariant is checked on every write, whichever handler makes it, so it sees no handler's variables.",
    example: inCell("memory {", "    balances: Map<String, Int>", "    invariant balance >= 0", "}"),
  },
  "slot-of-another-cell": {
    severity: "error",
    message: "the slot `«name»` belongs to the cell `«cell»`",
    fix: "Add a handler to `«cell»` that does this, and call it.",
    about: "Slots are private, so a cell's own code shows every way in which its data can change.",
    example: `${inHandler('return balances.get("ana")')}\ncell Bank {\n    memory { balances: Map<String, Int> }\n}`,
  },
  "slot-assigned-whole": {
    severity: "error",
    message: "the slot `«name»` cannot be assigned as a whole",
    fix: "Write its entries one by one: `«name».set(key, value)`, `«name».push(value)` or `«name».delete(key)`.",
    about: "Invariants are checked entry by entry.",
    example: inCell("memory { totals: Map<String, Int> }", "on reset() { totals = map() }"),
  },
  "slot-method-on-value": {
    severity: "error",
    message: "`.«name»` changes a slot, and this is not one",
    fix: "To change a variable, write `x[key] = value` or `x = without(x, key)`.",
    about: "No method changes a variable: every value behaves as a copy.",
    example: inHandler("let totals = map()", 'totals.set("ana", 1)'),
  },
  "slot-method-arguments": {
    severity: "error",
    message: "`«slot».«name»` takes «expected», not «count»",
    fix: "Write `«slot».«name»(«parameters»)`.",
    about: "Each slot method has a fixed number of arguments.",
    example: inCell("memory { totals: Map<String, Int> }", 'on run() { totals.set("ana") }'),
  },
} as const satisfies DiagnosticTable;
