/** Builtins that ask a model or a person, and those that run many tasks. */
import type { Group, Traits } from "../row";

// A model may call the cell's tools, which are handlers.
const THINKS: Traits = { effects: ["model", "waits", "dispatch"] };
const READS: Traits = { effects: ["reads-state"] };
const WRITES: Traits = { effects: ["writes-state"] };

// biome-ignore format: one row a line
export const MODELS: Group = { title: "Models", rows: [
  ["think(prompt, system?, options?)", "The model's reply, after it has used any of the cell's tools. Options: `max_tokens`, `timeout`, `max_rounds`, `tools_allowed` and `requires`.", { ...THINKS, returns: "String" }],
  ["think_json(prompt, system?, options?)", "As `think`, giving the JSON object in the reply as a Map. Raises `json` if it holds none.", THINKS],
  ["approve(action)", "Whether a person agrees to the action. Raises `approval_required` if nobody can be asked.", { returns: "Bool", effects: ["model", "outside", "waits"] }],
  ["set_budget(tokens)", "Caps the tokens that this invocation may spend. A handler that it calls can only lower the cap.", WRITES],
  ["tokens_used()", "The tokens that this invocation has spent.", { ...READS, returns: "Int" }],
  ["tokens_remaining()", "The tokens left in the budget, or -1 if none was set.", { ...READS, returns: "Int" }],
  ["trace()", "The model rounds, tool calls, approvals and transitions so far, as `TraceStep` variants from the oldest.", READS],
  ["clear_trace()", "Forgets the steps that `trace` lists.", WRITES],
  ["clear_context()", "Forgets this cell's conversation with the model.", WRITES],
] };

// biome-ignore format: one row a line
export const HORDES: Group = { title: "Hordes", rows: [
  ["horde(handler, inputs, options?)", "Queues a call of the handler for each input, to start once the transaction commits, and gives the horde's id.", { returns: "String", effects: ["dispatch", "writes-state"] }],
  ["horde_status(id)", "The horde's `state`, the `tokens` it has spent, and its tasks counted as `total`, `queued`, `running`, `done`, `failed` and `cancelled`.", READS],
  ["horde_results(id)", "Each task's result in the order of the inputs, with `()` for one that has not succeeded.", READS],
  ["horde_cancel(id)", "Stops further tasks from starting, and gives whether the horde was running.", { returns: "Bool", effects: ["reads-state", "writes-state"] }],
  ["vote(handler, input, k)", "Calls the handler `k` times (1 to 25) and gives `{winner, count, k, unanimous, errors, votes}`.", { effects: ["dispatch", "waits"] }],
] };
