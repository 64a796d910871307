/** The rules of `prove` sections. */
import { type DiagnosticTable, inCell } from "../definition";

const STOCK = "memory { stock: Map<String, Int> }";
const KEPT = "kept: stock.len == old(stock.len)";

function proving(rule: string, ...sections: string[]): string {
  return inCell(STOCK, `prove { ${rule} }`, ...sections);
}

export const RULE_DIAGNOSTICS = {
  "duplicate-rule": {
    severity: "error",
    message: "this cell already has a rule named `«name»`",
    fix: "Give each rule a name of its own.",
    about: "Reports and errors refer to a rule by its name.",
    example: inCell(STOCK, "prove {", "    small: stock.len < 9", "    small: sum(stock.values) < 99", "}"),
  },
  "rule-misplaced": {
    severity: "error",
    message: "a `cell «kind»` cannot state rules to prove",
    fix: "Move the `prove` section to a plain or agent cell. A rule can read any cell's slots as `Cell.slot`.",
    about: "Rules bind the program as it runs, and this kind of cell is no part of that.",
    example: "cell type Size {\n    variants { Small }\n    prove { trivial: true }\n}",
  },
  "rule-impure": {
    severity: "error",
    message: "a rule cannot «action»",
    fix: "Write one expression over slots, machines and builtins that compute.",
    about: "A rule is about stored state alone: between two commits, nothing may change its answer.",
    example: proving("fresh: forall id: (stock.get(id) ?? 0) <= now()"),
  },
  "rule-not-a-condition": {
    severity: "error",
    message: "this rule can never be `true`",
    fix: "Compare the value with something.",
    about: "A rule holds only when it gives `true`.",
    example: proving("total: sum(stock.values) + 1"),
  },
  "rule-default-swallows-comparison": {
    severity: "error",
    message: "`??` takes the whole comparison as its default",
    fix: "Put the read and its default in parentheses: `(slot.get(id) ?? 0) >= 0`.",
    about: "`a ?? 0 >= 0` means `a ?? (0 >= 0)`, which gives the stored number and compares nothing.",
    example: proving("covered: forall id: stock.get(id) ?? 0 >= 0"),
  },
  "rule-variable-misused": {
    severity: "error",
    message: "`«name»` can only be a key, or be compared by `==` or `!=` with a literal or something stored",
    fix: "Use it as in `slot.get(«name»)`, `get_status(«name»)` or `owners.get(id) == «name»`.",
    about: "A `forall` variable stands for every String. Only for these uses can real data settle the rule.",
    example: proving("short: forall id: !stock.has(id) || len(id) < 9"),
  },
  "rule-slot-unqualified": {
    severity: "error",
    message: "the slot `«name»` belongs to `«cell»`",
    fix: "Write `«cell».«name»`.",
    about: "A rule may read the slots of every cell, and names the cell of those that are not its own.",
    example: `${inCell("prove { small: stock.len < 9 }")}\ncell Store { ${STOCK} }`,
  },
  "rule-without-machine": {
    severity: "error",
    message: "`«cell»` has no state machine for `«name»` to read",
    fix: "Name the cell that has the machine, as in `Orders.«name»(id)`.",
    about: "Without a machine the rule would raise, and a rule that raises is broken.",
    example: proving('held: forall id: stock.has(id) == (get_status(id) == "held")'),
  },
  "rule-old-nested": {
    severity: "error",
    message: "this `old` is inside another",
    fix: "Remove the inner one.",
    about: "A rule sees storage before and after one commit, and no further back.",
    example: proving("kept: stock.len >= old(old(stock.len))"),
  },
  "rule-except-on-state": {
    severity: "error",
    message: "`«name»` does not use `old`, so it can have no exceptions",
    fix: "Remove `except`, or say what a commit may change by comparing with `old(…)`.",
    about: "A state rule holds at all times. If one handler could break it, no other could rely on it.",
    example: proving("small: stock.len < 9 except [restock]", "on restock(id: String) { stock.set(id, 1) }"),
  },
  "rule-except-unknown": {
    severity: "error",
    message: "there is no handler `«name»` to except",
    fix: "List handlers by their names, or as `Cell.handler`.",
    about: "A misspelt exception would leave the intended handler bound by the rule.",
    example: proving(`${KEPT} except [restok]`, "on restock(id: String) { stock.set(id, 1) }"),
  },
  "rule-except-ambiguous": {
    severity: "error",
    message: "this could except `«first»` or `«second»`",
    fix: "Write the cell's name too, as in `«first»`.",
    about: "An exception names one handler, so that adding a namesake elsewhere never widens it.",
    example: `${proving(`${KEPT} except [fill]`)}\ncell North { on fill() { 1 } }\ncell South { on fill() { 2 } }`,
  },
} as const satisfies DiagnosticTable;
