/** Two declarations of one name. */
import { type DiagnosticTable, inCell, inHandler } from "../definition";

export const DUPLICATE_DIAGNOSTICS = {
  "duplicate-cell": {
    severity: "error",
    message: "there is already a cell named `«name»`",
    fix: "Rename one of them, or merge the two.",
    about: "The cells of a program, imported and interior ones included, share one namespace.",
    example: "cell Orders {}\ncell Orders {}",
  },
  "duplicate-slot": {
    severity: "error",
    message: "this cell already has a slot named `«name»`",
    fix: "Rename or remove one of them.",
    about: "A slot is stored under its name, so two of one name could not be told apart.",
    example: inCell("memory {", "    stock: Map<String, Int>", "    stock: List<Int>", "}"),
  },
  "duplicate-handler": {
    severity: "error",
    message: "this cell already has a handler named `«name»`",
    fix: "Give each handler a name of its own.",
    about: "Handlers are not overloaded: a name selects one handler, whatever the arguments.",
    example: inCell("on area(side: Int) { side * side }", "on area(width: Int, height: Int) { width * height }"),
  },
  "duplicate-signature": {
    severity: "error",
    message: "this face already has a «kind» named `«name»`",
    fix: "Keep the declaration that matches the handler, and remove the other.",
    about: "A handler has one contract. With two, callers could not know which is enforced.",
    example: inCell("face {", "    signal total() -> Int", "    signal total() -> Float", "}", "on total() { 0 }"),
  },
  "duplicate-variant": {
    severity: "error",
    message: "there is already a variant named `«name»`",
    fix: "Rename one of them, for instance by putting its type's name in front.",
    about: "A variant is written without its type, so its name must be unique in the whole program.",
    example: "cell type Door { variants { Open  Shut } }\ncell type Ticket { variants { Open  Solved } }",
  },
  "duplicate-machine": {
    severity: "error",
    message: "this cell already has a state machine",
    fix: "Move `«name»` and the handlers that drive it into a cell of their own.",
    about: "`transition` and `get_status` name no machine: they mean the one machine of their cell.",
    example: inCell("state order { placed -> paid }", "state parcel { packed -> sent }"),
  },
  "duplicate-initial": {
    severity: "error",
    message: "this machine already has an initial state",
    fix: "Keep one `initial:`, and reach `«name»` by an edge.",
    about: "An instance that has never moved is in the initial state, so there can be only one.",
    example: inCell("state order {", "    initial: draft", "    initial: placed", "    draft -> placed", "}"),
  },
  "duplicate-parameter": {
    severity: "error",
    message: "there is already a parameter named `«name»`",
    fix: "Rename one of them.",
    about: "The later parameter would hide the earlier one, whose argument could never be read.",
    example: inCell("on add(n: Int, n: Int) { n + n }"),
  },
  "duplicate-field": {
    severity: "error",
    message: "this variant already has a field named `«name»`",
    fix: "Rename or remove one of them.",
    about: "A variant holds one value under each name.",
    example: "cell type Point { variants { Point { x: Int, x: Int } } }",
  },
  "duplicate-field-value": {
    severity: "warning",
    message: "the field `«name»` is given twice, so its first value is lost",
    fix: "Rename or remove one of them.",
    about: "A record holds one value under each name, and the last one written wins.",
    example: inHandler("return Point { x: 1, x: 2 }"),
  },
  "duplicate-binding": {
    severity: "warning",
    message: "this pattern binds `«name»` twice, so one value is lost",
    fix: "Use two names, and compare them in an `if` guard if the values must be equal.",
    about: "A name in a pattern always binds. Repeating it does not ask for equal values.",
    example: inCell(
      "on length(trip: Map) {",
      "    match trip {",
      "        { from: city, to: city } -> 0",
      "    }",
      "}",
    ),
  },
} as const satisfies DiagnosticTable;
