/** Operands and arguments are evaluated from left to right, also where the engine takes a shortcut. */
import { describe } from "vitest";
import { SHAPES, tableWith } from "./table";

const table = tableWith({
  declarations: SHAPES,
  host: { sleep: async () => {} },
});

describe("a variable is read at its turn", () => {
  table`
    let f = x => "old"  f(if true { f = x => "new"  1 } else { 0 }) ⟶ old
    let f = x => "old"  return [if true { f = 1  1 } else { 0 } |> f, f] ⟶ ["old", 1]
    let abs = 0  abs(if true { abs = x => "new"  1 } else { 0 }) ⟶ 1
    let xs = [1]  xs.get(if true { xs = [2]  0 } else { 0 }) ⟶ 1
    let n = 1  let xs = []  xs = push(push(xs, n), if true { n = 2  xs = [9]  n } else { 0 })  xs ⟶ [1, 2]
    let xs = [1]  xs[0] = 2  xs = push(push(xs, 3), len(xs))  xs ⟶ [2, 3, 1]
    let i = 0  let xs = [1, 2]  xs[i] = if true { i = 1  xs = [3, 4]  5 } else { 0 }  xs ⟶ [5, 4]
  `;
});

describe("an inner call raises before the outer one's arguments are evaluated", () => {
  table`
    let x = 1  x = push(push(x, 2), fail("later")) ⟶ raises type
    let x = 1  x = x |> without("a") |> without(fail("later")) ⟶ raises type
    let x = [1]  x = x |> with("a", 1) |> with("b", fail("later")) ⟶ raises type
    let m = map("k", 1)  m.k = push(push(m.k, 2), fail("later")) ⟶ raises type
    let p = Point { x: 1, y: 2 }  p = p |> with("x", 3) |> with("y", "no") |> with("x", fail("later")) ⟶ raises type
    let p = Point { x: 1, y: 2 }  p = p |> with("x", 3) |> with("y", p.x)  p ⟶ Point { x: 3.0, y: 1.0 }
    let xs = range(0, 9999999)  xs = push(push(xs, 1, 2), fail("later")) ⟶ raises range
    let xs = [1]  xs[0] = 2  try { xs = push(push(xs, 3), fail("later")) }  xs ⟶ [2]
  `;
});

describe("a builtin checks its arguments before it calls a lambda", () => {
  table`
    sort_by([1], x => fail("later"), 5) ⟶ raises type
    sort_by([1], x => { sleep(1)  fail("later") }, 5) ⟶ raises type
  `;
});
