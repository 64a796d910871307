import { describe, expect, test } from "vitest";
import { tableWith } from "../table";
import { builtins } from "./library";

const table = tableWith({ native: true });

describe("arrays", () => {
  table`
    let b = buffer(2)  buf_set(b, 1, -7)  buf_get(b, 0) + buf_get(b, 1) ⟶ -7
    let b = buffer(1)  buf_set(b, 0, 9223372036854775807)  buf_get(b, 0) ⟶ 9223372036854775807
    let b = buffer(1)  buf_set(b, 0, -9223372036854775808)  buf_set(b, 0, 3)  buf_get(b, 0) ⟶ 3
    let b = buffer(1)  buf_set(b, 0, 9223372036854775808) ⟶ raises range
    let b = buffer(1)  buf_set(b, 0, 1.5) ⟶ raises type
    let b = buffer(2)  buf_get(b, 2) ⟶ raises index: buffer index 2 out of bounds (length 2)
    let b = buffer(2)  buf_set(b, -1, 0) ⟶ raises index
    let b = buffer(2)  buf_get(b, 0.0) ⟶ raises type
    let b = buffer(-1)  0 ⟶ raises range
    let b = buffer(100000001)  0 ⟶ raises range
    let b = buffer_f(3)  buf_set_f(b, 0, 2)  buf_set_f(b, 1, 0.5)  buf_get_f(b, 0) + buf_get_f(b, 1) + buf_get_f(b, 2) ⟶ 2.5
    let b = buffer_f(1)  buf_get_f(b, 1) ⟶ raises index
  `;
});

describe("tables and builders", () => {
  table`
    let h = hashmap()  hm_set(h, 1, 10)  hm_inc(h, 1)  hm_inc(h, shl(1, 60))  hm_get(h, 1) + hm_get(h, shl(1, 60)) + hm_get(h, 3) ⟶ 12
    let h = hashmap()  hm_set(h, 1, 0)  hm_get(h, 2)  hm_has(h, 1) && !hm_has(h, 2) && hm_len(h) == 1 ⟶ true
    let h = hashmap()  hm_set(h, "a", 1) ⟶ raises type
    let b = strbuf(4)  sb_push(b, "é")  sb_push_int(b, -12)  sb_push_char(b, 128512)  sb_finish(b) + to_string(sb_len(b)) ⟶ é-12😀9
    let b = strbuf()  for i in range(0, 5000) { sb_push_int(b, i % 10) }  len(sb_finish(b)) ⟶ 5000
    let b = strbuf()  sb_push_char(b, -1) ⟶ raises type
    let s = "ab"  for i in range(0, 20) { s = s + s }  let b = strbuf()  while true { sb_push(b, s) } ⟶ raises range
  `;
});

test("a container of the wrong kind is refused at run time too", () => {
  expect(() => builtins.buf_get(builtins.buffer_f(1), 0)).toThrow(
    "buf_get() expects a buffer(), got Buffer <buffer_f>",
  );
  expect(() => builtins.hm_len(builtins.strbuf())).toThrow("hm_len() expects a hashmap(), got Buffer <strbuf>");
});
