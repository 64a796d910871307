import { describe } from "vitest";
import { app, cases, everywhere, tests } from "./cases";

const machine = (body: string) => app(`state m { ${body} }`);
const ORDER = "cell Order { state m { a -> b -> c\n* -> x except [c] } }\n";
const STAGE = "cell type Stage { variants { Open Shut Spare } }\ncell type Other { variants { Odd } }\n";
const moving = (states: string) => app(`on go(id: String) { transition(id, ${states}) }`) + ORDER;
const typed = (target: string) =>
  STAGE + app("state m: Stage { Open -> Shut }", `on go() { transition(1, ${target}) }`);
const guarded = (guard: string, ...handlers: string[]) =>
  app("memory { s: Map [persistent] }", `state m { a -> b { guard { ${guard} } } c -> b\nb -> c }`, ...handlers);

describe("declarations", () => {
  cases(
    ["no states", machine(""), "machine-empty: m"],
    ["only an initial state", machine("initial: a")],
    ["a wildcard first", machine("* -> b\na -> b"), "machine-initial-missing: * -> b"],
    ["a wildcard first, with initial", machine("* -> b\ninitial: a")],
    ["except on a plain edge", machine("a -> b except [a]"), "edge-except-without-wildcard: a"],
    ["except naming no state", machine("a -> b\n* -> c except [b, d]"), "state-unknown: d"],
    ["a final that is no state", machine("final: [z]\na -> b"), "state-unknown: z"],
    ["a final with an edge", machine("final: [a, b]\na -> b"), "state-final-has-exit: a"],
    ["a final with a loop", machine("final: b\na -> b -> b"), "state-final-has-exit: b"],
    ["a final under a wildcard", machine("final: [b, x]\na -> b\n* -> x"), "state-final-has-exit: b"],
    ["a final that the wildcard spares", machine("final: [b, x]\na -> b\n* -> x except [b]")],
    ["an unknown type", app("state m: Stage { A -> B }"), "machine-type-unknown: Stage"],
    ["a state outside the type", STAGE + app("state m: Stage { Open -> Odd -> Open }"), "state-outside-type: Odd"],
  );
});

describe("transitions", () => {
  everywhere("to no state", 'transition(1, "z")', 'state-unknown: "z"', ORDER);
  cases(
    ["from no state", moving('"z", "b"'), 'state-unknown: "z"'],
    ["along no edge", moving("a, c"), "transition-edge-missing: a, c"],
    ["along an edge", moving('"a", "b"')],
    ["along a wildcard", moving('"b", "x"')],
    ["staying in a wildcard's target", moving('"x", "x"')],
    ["from a state that the wildcard spares", moving('"c", "x"'), 'transition-edge-missing: "c", "x"'],
    ["computed", moving('id, "{id}x"')],
    ["inside a handler's try", app('on go() { try { transition(1, "z") } }') + ORDER, 'state-unknown: "z"'],
    [
      "expected by a test to fail",
      tests('assert_fails transition(1, "z")', "assert_fails transition(1, a, c)") + ORDER,
    ],
    ["to a variant", typed("Shut")],
    ["to a variant of another type", typed("Odd"), "state-outside-type: Odd"],
    ["to a string outside the type", typed('"shut"'), 'state-outside-type: "shut"'],
    ["to a variant that no edge enters, left to the verifier", typed("Spare")],
    ["with no machine", app("on go() { get_status(1) }"), "transition-without-machine: get_status"],
    [
      "with two machines elsewhere",
      `${moving('"b"')}cell Second { state n { p -> q } }`,
      "transition-without-machine: transition",
    ],
  );
});

describe("what a guard may do", () => {
  const OK = "on ok(n: Any) { true }";
  cases(
    ["read and compute", guarded("s.has(_id) && now() > 0 && get_status(_id) == _from && any([1], n => n > 0)")],
    ["call a handler", guarded("ok(1)", OK), "guard-impure: ok"],
    ["through a pipe", guarded("1 |> ok", OK), "guard-impure: ok"],
    ["through a method", guarded("_id.ok()", OK), "guard-impure: ok"],
    ["through a value's method", guarded("_id.has(1)", "on has(a: Any, b: Any) { true }"), "guard-impure: has"],
    ["through a hole", guarded('"{ok(1)}" == "true"', OK), "guard-impure: ok"],
    ["through nested lambdas", guarded("any([[1]], xs => any(xs, n => ok(n)))", OK), "guard-impure: ok"],
    ["through delegate", guarded('delegate("App", "ok", 1)', OK), "guard-impure: delegate"],
    ["through emit", guarded("if true { emit ok(1)\ntrue } else { false }", OK), "guard-impure: ok"],
    ["write", guarded("s.delete(_id)"), "guard-impure: s.delete(_id)"],
    ["assign an entry", guarded("try { s[_id] = 1 }.error == ()"), "guard-impure: s[_id] = 1"],
    ["draw an id", guarded("next_id() > 0"), "guard-impure: next_id"],
    ["remember", guarded('remember("k", 1) == ()'), "guard-impure: remember"],
    ["transition", guarded('transition(_id, "c") != ()'), "guard-impure: transition"],
    ["think", guarded('think("?") == "yes"'), "guard-impure: think"],
    ["sleep", guarded("sleep(1) == ()"), "guard-impure: sleep"],
    ["fetch", guarded("http_get(_id) != ()"), "guard-impure: http_get"],
    [
      "call a caller's lambda that writes",
      guarded("all([1], test)", 'on go() { let test = n => s.delete(n)\ntransition(1, "a", "b") }'),
      "guard-calls-given-lambda: all([1], test)",
    ],
    [
      "call a caller's harmless lambda",
      guarded("all([1], test)", 'on go() { let test = n => n > 0\ntransition(1, "b") }'),
    ],
    [
      "call its own lambda beside one that writes",
      guarded("all(xs, n => n > 0)", "on go() { map([1], n => s.delete(n)) }"),
    ],
  );
});

describe("the variables of a guard", () => {
  const UNBOUND = "guard-variable-unbound: transition";
  const needingAmount = (code: string) => guarded("amount > 0 && amount < 9", code);
  cases(
    ["a parameter", needingAmount('on go(amount: Int) { transition(1, "b") }')],
    ["captured by a lambda", needingAmount('on go(amount: Int) { map([1], id => transition(id, "b")) }')],
    ["unbound", needingAmount('on go() { transition(1, "b") }'), UNBOUND],
    ["bound too late", needingAmount('on go() { transition(1, "b")\nlet amount = 1 }'), UNBOUND],
    [
      "bound only by the caller's caller",
      needingAmount('on f(amount: Int) { g() } on g() { transition(1, "b") }'),
      UNBOUND,
    ],
    ["unbound in a timer", needingAmount('every 1s { transition(1, "b") }'), UNBOUND],
    ["read in the guard's lambda", guarded("any([1], n => n < amount)", 'on go() { transition(1, "b") }'), UNBOUND],
    ["another target", needingAmount('on go() { transition(1, "c") }')],
    ["another edge into the state", needingAmount('on go() { transition(1, "c", "b") }')],
    ["slots and states need no variable", guarded("len(s) > 0 && _to == b", 'on go() { transition(1, "b") }')],
    ["a test's let", needingAmount("") + tests("let amount = 1", 'assert transition(1, "b").to == "b"')],
    [
      "a computed target",
      needingAmount("on go(to: String) { transition(1, to) }"),
      "guard-variable-never-bound: amount",
    ],
    [
      "a computed target, bound by one caller",
      needingAmount("on f(to: String) { transition(1, to) } on g(to: String, amount: Int) { transition(1, to) }"),
    ],
  );
});
