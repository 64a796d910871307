/** Slots, their properties and their invariants. */
import { type DiagnosticTable, inCell } from "../definition";

const STOCK = "memory { stock: Map<String, Int> }";

export const SLOT_DIAGNOSTICS = {
  "slot-type-scalar": {
    severity: "error",
    message: "a slot is a Map or a List, and cannot be one `«type»`",
    fix: "Declare `«name»: Map<String, «type»>`, and keep the value under a key.",
    about: "Slots start empty and are written one entry at a time, which is what invariants check.",
    example: inCell("memory { visits: Int [persistent] }"),
  },
  "slot-hidden-by-parameter": {
    severity: "error",
    message: "the parameter `«name»` has the name of a slot",
    fix: "Rename the parameter.",
    about: "The handler could not reach the slot, and what looks like stored data would come from the caller.",
    example: inCell(STOCK, "on restock(stock: Int) { stock }"),
  },
  "slot-hidden-by-let": {
    severity: "warning",
    message: "this variable hides the slot `«name»`",
    fix: "Rename the variable.",
    about: "To the end of the block the name means the variable, so writes to it store nothing.",
    example: inCell(STOCK, "on count(item: String) {", "    let stock = stock.get(item)", "    stock ?? 0", "}"),
  },
  "slot-durability-unstated": {
    severity: "warning",
    message: "the slot `«name»` is lost at a restart, though the machine's instances are kept",
    fix: "Mark it `[persistent]`, or `[ephemeral]` if losing it is intended.",
    about: "After a restart, instances would be in states whose data is gone.",
    example: inCell(STOCK, "state order { placed -> paid }"),
  },
  "property-unknown": {
    severity: "warning",
    message: "`«name»` is not a known property, and has no effect",
    fix: "Remove it, or declare it with `cell property «name» { … }`.",
    about: "A misspelt `persistent` would leave the data in memory without a word.",
    example: inCell("memory { stock: Map<String, Int> [persistant] }"),
  },
  "property-unenforced": {
    severity: "warning",
    message: "nothing enforces `«name»`",
    fix: "Remove it, and «instead».",
    about: "The property is accepted so that existing programs load, but it changes nothing when they run.",
    example: inCell("memory { sessions: Map<String, Int> [ephemeral, ttl(30min)] }"),
  },
  "property-conflict": {
    severity: "error",
    message: "the slot `«slot»` cannot be both «first» and «second»",
    fix: "Remove one of the two.",
    about: "Some properties exclude each other, directly or through the properties that they imply.",
    example: inCell("memory { stock: Map<String, Int> [persistent, ephemeral] }"),
  },
  "property-unmet": {
    severity: "error",
    message: "«property» needs `«required»` on the same slot",
    fix: "Add `«required»` to the properties of `«slot»`.",
    about: "Some properties make sense only beside another, as `evict` does beside `capacity`.",
    example: `cell property audited { rules { requires [persistent] } }\n${inCell("memory { log: List<Map> [audited] }")}`,
  },
} as const satisfies DiagnosticTable;

export const INVARIANT_DIAGNOSTICS = {
  "invariant-impure": {
    severity: "error",
    message: "an invariant cannot «action»",
    fix: "Use only the value being written, slots and builtins that compute. Do the rest in the handler.",
    about: "An invariant runs inside every write and is relied on by proofs, so it may only read and compute.",
    example: inCell(
      "memory {",
      "    stock: Map<String, Int>",
      "    invariant stock <= limit()",
      "}",
      "on limit() { 9 }",
    ),
  },
  "invariant-reads-other-key": {
    severity: "error",
    message: "an invariant between slots cannot use `«name».get(…)`",
    fix: "Write `«name»` alone: it is that slot's value at the key being written, or `()`.",
    about: "The invariant is checked one key at a time, so a rule over other keys could be broken unnoticed.",
    example: inCell(
      "memory {",
      "    stock: Map<String, Int>",
      "    held: Map<String, Int>",
      "    invariant (held ?? 0) <= (stock.get(key) ?? 0)",
      "}",
    ),
  },
  "invariant-status-without-machine": {
    severity: "error",
    message: "this invariant uses `status`, but the cell has no state machine",
    fix: "Add a `state` section. For a field of the stored value, write `value.status`.",
    about: "`status` is the state of the machine instance whose id is the key being written.",
    example: inCell("memory {", "    owed: Map<String, Int>", '    invariant status != "paid" || owed == 0', "}"),
  },
} as const satisfies DiagnosticTable;
