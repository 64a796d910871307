/** Cells that break their contract, a checker's rule, or their siblings' expectations. */
import { type DiagnosticTable, inCell } from "../definition";

export const FACE_DIAGNOSTICS = {
  "face-handler-missing": {
    severity: "error",
    message: "the «kind» `«name»` has no handler",
    fix: "Add `on «signature» { … }` to the cell, or remove the «kind».",
    about: "A face is the cell's contract: all that it offers must exist.",
    example: inCell("face { signal refund(id: String) }"),
  },
  "face-parameter-count": {
    severity: "error",
    message: "the «kind» `«name»` declares «declared», but its handler has «actual»",
    fix: "Give both the same parameters. The handler is `«signature»`.",
    about: "Callers and models go by the face, so it must describe the handler that answers them.",
    example: inCell("face { signal refund(id: String) }", "on refund(id: String, amount: Int) { amount }"),
  },
  "promise-broken": {
    severity: "error",
    message: "the cell `«cell»` does not keep this promise",
    fix: "Change the cell so that `«claim»` holds, or remove the promise.",
    about: "A promise that is not a string is a claim about the cell's structure, and is checked.",
    example: inCell("face { promise all_persistent }", "memory { sessions: Map<String, Int> [ephemeral] }"),
  },
  "checker-failed": {
    severity: "error",
    message: "the cell `«cell»` fails the checker `«checker»`: «reason»",
    fix: "Change the cell so that `«claim»` holds.",
    about: "A `cell checker` states a rule of the project that every plain or agent cell must meet.",
    example: "cell checker documented {\n    rules { check { require has_face else FaceMissing } }\n}\ncell App {}",
  },
  "await-without-handler": {
    severity: "warning",
    message: "the cell awaits `«name»`, but has no handler for it",
    fix: "Add `on «signature» { … }` to the cell, or remove the `await`.",
    about: "An `await` only declares an interest. A handler of that name is what receives the event.",
    example: inCell("face { await paid(id: String) }"),
  },
  "await-unanswered": {
    severity: "error",
    message: "no other interior cell of `«parent»` signals `«name»`",
    fix: "Declare `signal «signature»` in a sibling's face, or remove the `await`.",
    about: "The cells of an `interior` are wired to one another, so what one awaits another must send.",
    example: inCell(
      "interior {",
      "    cell Shipping {",
      "        face { await paid(id: String) }",
      "        on paid(id: String) { id }",
      "    }",
      "}",
    ),
  },
  "await-signature-differs": {
    severity: "error",
    message: "this awaits `«awaited»`, but `«sibling»` signals `«signalled»`",
    fix: "Give both the same parameter types.",
    about: "The arguments that one interior cell sends are the ones that its sibling receives.",
    example: inCell(
      "interior {",
      "    cell Billing {",
      "        face { signal paid(id: Int) }",
      "        on paid(id: Int) { id }",
      "    }",
      "    cell Shipping {",
      "        face { await paid(id: String) }",
      "        on paid(id: String) { id }",
      "    }",
      "}",
    ),
  },
  "agent-without-machine": {
    severity: "warning",
    message: "the agent `«name»` has no state machine",
    fix: "Declare its lifecycle in a `state` section, or make it a plain `cell`.",
    about: "A machine is what bounds an agent whatever the model replies. Without one, no order of steps is proven.",
    example: "cell agent Writer {\n    on draft(topic: String) { think(topic) }\n}",
  },
} as const satisfies DiagnosticTable;
