/** Builtins that use a program's machines, counters and handlers. The engine implements them. */
import type { Group } from "../row";

// biome-ignore format: one row a line
export const STATE: Group = { title: "Program state", rows: [
  ["next_id()", "The next number, from 1, of this cell's counter. A failed handler gives its numbers back; a failed `try` does not.", { returns: "Int", effects: ["reads-state", "writes-state"] }],
  ["transition(id, from?, to)", "Moves an instance of the machine along an edge, and gives `{id, from, to}`. Raises `invalid_transition` with no such edge or if the instance is not in `from`.", { effects: ["reads-state", "transition"] }],
  ["get_status(id)", "The name of the instance's state. An instance that never moved is in the initial one.", { returns: "String", effects: ["reads-state"] }],
  ["has_state(id)", "Whether the instance has ever moved.", { returns: "Bool", effects: ["reads-state"] }],
  ["valid_transitions(id)", "The states that an edge leads to from the instance's state, whatever the guards would say.", { effects: ["reads-state"] }],
  ["remember(key, value)", "Stores a value for this cell without a slot, as part of the transaction.", { effects: ["writes-state"] }],
  ["recall(key)", "What this cell last remembered under the key, or `()`.", { effects: ["reads-state"] }],
  ["delegate(cell, handler, arguments…)", "Calls the handler that two Strings name. Raises `no_handler` if there is none.", { effects: ["dispatch"] }],
] };
