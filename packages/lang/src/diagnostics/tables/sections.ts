/** Cost bounds, timers, and the sections that do less than they seem to. */
import { type DiagnosticTable, inCell } from "../definition";

export const COST_DIAGNOSTICS = {
  "cost-exceeded": {
    severity: "error",
    message: "cost: '«axis»' budget exceeded: «entry» can cost «peak», and the bound is «limit»",
    fix: "Lower its «remedy», or raise the bound.",
    about: "A `cost` section bounds the dearest single handler or tick of its cell, with all that it calls.",
    example: inCell("cost { tokens: 500 }", 'on draft(topic: String) { think(topic, map("max_tokens", 800)) }'),
  },
  "cost-unprovable": {
    severity: "error",
    message: "cost: '«axis»' bound is advisory: «reason»",
    fix: "«remedy», or remove the bound.",
    about: "A bound that is stated must be proven, or readers would trust a limit that nothing keeps.",
    example: inCell(
      "cost { tokens: 500 }",
      "on draft(topics: List) {",
      '    for topic in topics { think(topic, map("max_tokens", 100)) }',
      "}",
    ),
  },
} as const satisfies DiagnosticTable;

export const SECTION_DIAGNOSTICS = {
  "timer-period-zero": {
    severity: "error",
    message: "a timer's period must be at least one millisecond",
    fix: "Give it a period, such as `1s`. Work to do at start-up belongs in `on start()`.",
    about: "A timer that never waits would leave the server no time for anything else.",
    example: inCell('every 0s { print("tick") }'),
  },
  "shard-slot-unknown": {
    severity: "error",
    message: "this cell has no slot `«name»` to shard",
    fix: "Name a slot of the cell's `memory` section.",
    about: "`shard` selects the slot that a cluster replicates.",
    example: inCell("memory { carts: Map<String, Map> }", "scale { shard: cart }"),
  },
  "import-adds-entry-point": {
    severity: "warning",
    message: "the imported cell `«cell»` has «entry», which a server of this program will run",
    fix: "Move it to the entry file if it is wanted, and remove it if not.",
    about: "An import should add handlers to call. This one answers the network or runs on its own.",
    example: { "app.cell": "use jobs\ncell App {}", "jobs.cell": 'cell Jobs {\n    every 1h { print("sweep") }\n}' },
  },
  "claim-hides-endpoint": {
    severity: "warning",
    message: "`request` claims this path, but does not call the handler `«name»` that is served there",
    fix: "Call `«name»` from `request`, or rename one of the two.",
    about: "A server gives a claimed path to `request`. Other paths still reach the handler, without its checks.",
    example: inCell(
      'on request(method: String, path: String, body: String) { if path == "/stats" { return "soon" } }',
      "on stats() { return 1 }",
    ),
  },
  "effect-never-runs": {
    severity: "warning",
    message: "an `effect` block never runs",
    fix: "Move its statements into the handler, after the call to `transition`.",
    about: "The block is accepted so that existing programs load, but taking the edge does not run it.",
    example: inCell('state order { placed -> paid { effect { print("paid") } } }'),
  },
  "protocol-unchecked": {
    severity: "warning",
    message: "nothing checks or enforces the protocol `«name»`",
    fix: "State the order of its steps as a state machine, which is both proven and enforced.",
    about: "A protocol is accepted so that existing programs load, but it is only documentation.",
    example: "protocol Checkout {\n    buyer -> seller: order(item: String)\n}",
  },
} as const satisfies DiagnosticTable;
