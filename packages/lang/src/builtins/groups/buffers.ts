/** The containers of `[native]` handlers, which change in place and never leave their variable. */
import type { Group, Traits } from "../row";

const ONLY: Traits = { native: "only" };
const ONLY_INT: Traits = { native: "only", returns: "Int" };

// biome-ignore format: one row a line
export const BUFFERS: Group = { title: "Native buffers", rows: [
  ["buffer(n)", "An array of `n` zeros, at most 100,000,000, that holds Ints of 64 bits with a sign.", ONLY],
  ["buf_get(buffer, i)", "The Int at position `i`. Raises `index` outside the buffer.", ONLY_INT],
  ["buf_set(buffer, i, value)", "Stores an Int at position `i`. Raises `range` if it needs more than 64 bits.", ONLY],
  ["buffer_f(n)", "An array of `n` zeros that holds Floats.", ONLY],
  ["buf_get_f(buffer, i)", "The Float at position `i`. Raises `index` outside the buffer.", { ...ONLY, returns: "Float" }],
  ["buf_set_f(buffer, i, value)", "Stores a number at position `i`, as a Float.", ONLY],
  ["hashmap()", "An empty table with Int keys and Int values, for up to 10,000,000 keys.", ONLY],
  ["hm_get(table, key)", "The key's value, or 0 if it has none.", ONLY_INT],
  ["hm_set(table, key, value)", "Stores a value under the key.", ONLY],
  ["hm_inc(table, key)", "Adds one to the value under the key.", ONLY],
  ["hm_has(table, key)", "Whether the key was ever stored.", { ...ONLY, returns: "Bool" }],
  ["hm_len(table)", "The number of keys.", ONLY_INT],
  ["strbuf(capacity?)", "An empty builder of text. The capacity has no effect.", ONLY],
  ["sb_push(builder, s)", "Adds a String to the text.", ONLY],
  ["sb_push_int(builder, n)", "Adds an Int's digits to the text.", ONLY],
  ["sb_push_char(builder, code)", "Adds the character with that code point to the text.", ONLY],
  ["sb_len(builder)", "How many bytes the text takes in UTF-8.", ONLY_INT],
  ["sb_finish(builder)", "The text built so far.", { ...ONLY, returns: "String" }],
] };
