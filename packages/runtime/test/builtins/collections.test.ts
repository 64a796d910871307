import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { equal } from "../../src/values/compare";
import { Float } from "../../src/values/value";
import { table, typedTable } from "../table";
import { builtins, nested, SEEDED } from "./library";

describe("Lists", () => {
  typedTable`
    [list(), list([1], 2), push([1], [2], 3)] ⟶ [[], [[1], 2], [1, [2], 3]]
    [range(0, 3), range(5, 0, -2), range(3, 0), range(0, 3, -1), range(0, 4, 2)] ⟶ [[0, 1, 2], [5, 3, 1], [], [], [0, 2]]
    range(9007199254740991, 9007199254740994) ⟶ [9007199254740991, 9007199254740992, 9007199254740993]
    range(0, 3, 0) ⟶ raises range
    range(0, 3.0) ⟶ raises type
    range(0, 10000001) ⟶ raises range: a List or matrix may hold at most 10,000,000 elements
    len(push(range(0, 10000000), 1)) ⟶ raises range
    let xs = range(0, 10000)  flatten(map(xs, x => xs)) ⟶ raises range
    [nth([1, 2], -1), nth([1, 2], 2), nth([1, 2], -3)] ⟶ [2, null, null]
    [slice([1, 2, 3], -2), slice([1, 2, 3], 1, ()), slice([1, 2, 3], -9, -1), slice([1], 1, 0)] ⟶ [[2, 3], [2, 3], [1, 2], []]
    [slice("a😀c", 1), slice("a😀c", -2, -1), slice("abc", -9, 9), slice("abc", 0, -9)] ⟶ ["😀c", "😀", "abc", ""]
    [top([3, 1, 2], 2), bottom([3, 1, 2], 2), bottom([1], 0), bottom([1, 2], 3)] ⟶ [[3, 1], [1, 2], [], [1, 2]]
    top([1], -1) ⟶ raises type
    [contains([[1], 2], [1.0]), contains([1], "1"), contains(map("1", ()), 1), index_of([1, Idle], Idle), index_of([], 1)] ⟶ [true, false, true, 1, -1]
    [reverse([1, 2]), flatten([[1, [2]], 3, []])] ⟶ [[2, 1], [1, [2], 3]]
    reverse("ab") ⟶ raises type
    [zip([1, 2], ["a"]), enumerate(["a"])] ⟶ [[{"left": 1, "right": "a"}], [{"index": 0, "value": "a"}]]
    [sort([10, 9, -1]), sort([1, 2], "desc"), sort([true, false]), sort([])] ⟶ [[-1, 9, 10], [2, 1], [false, true], []]
    [sort(["b", "B", "a"]), sort(["😀", "\u{ff5e}"])] ⟶ [["B", "a", "b"], ["～", "😀"]]
    sort([0.0 / 0, 1.0, 9007199254740993, 1, 1.0 / 0]) ⟶ [1.0, 1, 9007199254740993, inf, NaN]
    sort([1, 2.0, 1.0, 2], "desc") ⟶ [2.0, 2, 1, 1.0]
    sort([1, "a"]) ⟶ raises type
    sort([()]) ⟶ raises type
    distinct([1, 1.0, "1", (), (), Idle, Idle, [0.0 / 0], [0.0 / 0]]) ⟶ [1, "1", null, Idle, [NaN], [NaN]]
    len(distinct(map(range(0, 100000), i => map("n", i % 50000)))) ⟶ 50000
  `;

  test("distinct keeps just the values that equal no earlier one", () => {
    const floats = [0, -0, 1, 0.5, 2 ** 70, Number.NaN].map((value) => new Float(value));
    const leaf = fc.constantFrom(0, 1, 2n ** 70n, "1", "", "null", '"1 1', null, true, ...floats);
    const property = fc.property(fc.array(nested(leaf), { maxLength: 30, size: "max" }), (list) => {
      const expected = list.filter((item, i) => !list.slice(0, i).some((earlier) => equal(earlier, item)));
      expect(builtins.distinct(list)).toEqual(expected);
    });
    fc.assert(property, SEEDED);
  });
});

describe("Maps", () => {
  typedTable`
    let pairs = map("a", 1, 2, [], "a", 3)  list(pairs, map()) ⟶ [{"a": 3, "2": []}, {}]
    map("a", 1, "b") ⟶ raises type
    [keys(Pin { x: 1 }), values(Pin { x: 1 }), entries(map("a", 1))] ⟶ [["_type", "x"], ["Pin", 1], [{"key": "a", "value": 1}]]
    [keys(Point { y: 1, x: 2 }), values(Point { y: 1, x: 2 })] ⟶ [["y", "x"], [1.0, 2.0]]
    keys(Idle) ⟶ raises type
    let m = map("a", 1)  list(with(m, "b", 2, "a", 3), with(m, "b", 4), with(m, "c", 5), m) ⟶ [{"a": 3, "b": 2}, {"a": 1, "b": 4}, {"a": 1, "c": 5}, {"a": 1}]
    let m = map("a", 1)  let n = with(m, "b", 2)  m.c = 3  n.d = 4  list(with(m, "b", 5), n) ⟶ [{"a": 1, "c": 3, "b": 5}, {"a": 1, "b": 2, "d": 4}]
    with(without(map("a", 1, "b", 2, "c", 3), "a"), "a", 4) ⟶ {"b": 2, "c": 3, "a": 4}
    with(map(), "a", 1, "b") ⟶ raises type
    with(Point { x: 1, y: 2 }, "y", 5) ⟶ Point { x: 1.0, y: 5.0 }
    with(Point { x: 1, y: 2 }, "z", 5) ⟶ raises type
    with(Point { x: 1, y: 2 }, "x", "5") ⟶ raises type
    with([1, 2], 1, "b") ⟶ [1, "b"]
    with([1, 2], -1, 0) ⟶ raises index
    with([1, 2], 2, 0) ⟶ raises index
    without(map("a", 1, "1", 2, "c", 3), 1, "z") ⟶ {"a": 1, "c": 3}
    [merge(map("a", 1, "b", 2), map("c", 3, "a", 4)), merge(map("a", 1), ()), merge(1, map())] ⟶ [{"a": 4, "b": 2, "c": 3}, {"a": 1}, 1]
  `;
});

describe("lambdas", () => {
  table`
    [map([1, 2], x => x * 2), filter([1, 2, 3], x => x > 1), filter([1], x => ()), count([1, 2], x => x > 1)] ⟶ [[2, 4], [2, 3], [], 1]
    [find([1, 0], x => 1 / x == 1), find([1], x => false), any([1, 0], x => 1 / x == 1), all([1, 0], x => 1 / x == 2)] ⟶ [1, null, true, false]
    [any([], x => true), all([], x => false)] ⟶ [false, true]
    [reduce([1, 2], "s", p => "{p.acc}{p.val}"), reduce([], 7, p => 0)] ⟶ ["s12", 7]
    map("f", x => x) ⟶ {"f": <lambda(x)>}
    filter([1], x => x) ⟶ raises type
    filter(map(), x => true) ⟶ raises type
    any([1], true) ⟶ raises type
    map([1], x => fail("mine")) ⟶ raises mine
    [sort_by(["bb", "a", "cc"], s => len(s)), sort_by(["bb", "a", "cc"], s => len(s), "desc")] ⟶ [["a", "bb", "cc"], ["bb", "cc", "a"]]
    sort_by([map(), [1, 2], [1], [0, 9], "a", 1.5, 1, true, false, ()], x => x) ⟶ [null, false, true, 1, 1.5, "a", [0, 9], [1], [1, 2], {}]
    sort_by([1, 2, 3], x => { sleep(0)  0 - x }) ⟶ [3, 2, 1]
    find([1, 0], x => { sleep(0)  1 / x == 1 }) ⟶ 1
    reduce([1, 2], 0, p => { sleep(0)  p.acc + p.val }) ⟶ 3
  `;
});

const ROWS = `let t = [map("id", 1, "k", "a", "n", 5), map("id", 2, "k", "b", "n", "7.5"), map("id", 3, "k", "a", "n", 5.0), map("id", 4)]`;

describe("rows", () => {
  typedTable`
    ${ROWS}  list(filter_by(t, "n", 5), filter_by(t, "n", ">=", "5"), filter_by(t, "k", "!=", "a"), filter_by(t, "k", "=", "b"), filter_by(t, "k", "<", "z")) |> map(r => pluck(r, "id")) ⟶ [[1, 3], [1, 3], [2], [2], []]
    filter_by([], "n", "~", 1) ⟶ raises type
    ${ROWS}  list(pluck(t, "k"), pluck(sort_by(t, "k", "desc"), "id")) ⟶ [["a", "b", "a", null], [2, 1, 3, 4]]
    let t = map([1, 0.0 / 0, 2], n => map("n", n))  list(pluck(sort_by(t, "n"), "n"), pluck(sort_by(t, "n", "desc"), "n")) ⟶ [[1, 2, NaN], [2, 1, NaN]]
    ${ROWS}  select(bottom(t, 2), "k", "id") ⟶ [{"k": "a", "id": 3}, {"id": 4}]
    ${ROWS}  list(sum_by(t, "id"), sum_by(t, "n"), avg_by(t, "id"), sum_by((), "n"), avg_by(t, "none")) ⟶ [10, 17.5, 2.5, 0, null]
    sum_by([map("n", " "), map("n", ()), map("n", "2")], "n") ⟶ 2
    ${ROWS}  sum_by(t, "k") ⟶ raises type: sum_by() expects numbers in the field 'k', got String a
    ${ROWS}  list(min_by(t, "n").id, max_by(t, "n").id, max_by(t, "k"), count_by(t, "id", "2")) ⟶ [1, 2, null, 1]
    ${ROWS}  group_by(select(t, "k"), "k") ⟶ {"a": [{"k": "a"}, {"k": "a"}], "b": [{"k": "b"}], "unknown": [{}]}
    ${ROWS}  agg(t, "k", "id:sum", "id:avg", "id:min", "n:max", "n:count", "n:odd").first ⟶ {"k": "a", "count": 2, "id_sum": 4, "id_avg": 2, "id_min": 1, "n_max": 5.0, "n_count": 2, "n_odd": null}
    ${ROWS}  agg(t, "id", "n:sum", "n:avg").last ⟶ {"id": "4", "count": 1, "n_sum": 0, "n_avg": null}
    ${ROWS}  list(distinct(t, "n"), pluck(distinct_by(t, "k"), "id"), len(unique_by(t, "n"))) ⟶ [[5, "7.5"], [1, 2, 4], 3]
    let a = [map("id", 1, "x", 1), map("id", 2), map()]  let b = [map("id", "1", "x", 9, "y", 2), map("id", 1, "y", 3), map()]  list(inner_join(a, b, "id"), join(a, b, "id") == inner_join(a, b, "id"), left_join(a, b, "id")) ⟶ [[{"id": 1, "x": 1, "y": 2}], true, [{"id": 1, "x": 1, "y": 2}, {"id": 2}, {}]]
    sum_by([Point { x: 1, y: 2 }], "y") ⟶ 2.0
    pluck([1], "n") ⟶ raises type: pluck() expects each row to be a Map, got Int 1
    let t = map(range(0, 50000), i => map("id", i))  len(inner_join(t, t, "id")) + len(group_by(t, "id")) ⟶ 100000
  `;
});
