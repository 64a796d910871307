import { describe } from "vitest";
import { handler } from "../support";
import { app, cases, everywhere } from "./cases";

const withList = (body: string) => handler(body, "xs: List");

describe("code after a jump", () => {
  cases(
    ["a string", handler('return "a" "b"'), 'string-after-return: "b"'],
    ["a string with a hole", handler('return 1\n"{2 + 2}"'), 'string-after-return: "{2 + 2}"'],
    ["only the first statement is marked", handler("return 1\nprint(2)\nprint(3)"), "code-unreachable: print(2)"],
    ["after break", handler('while true { break\n"x" }'), 'code-unreachable: "x"'],
    ["after branches that all return", handler("if true { return 1 } else { return 2 }\n3"), "code-unreachable: 3"],
    ["after a branch that may not", handler("if true { return 1 } else if false { return 2 }\n3")],
    ["after fail", handler('fail("no")\nreturn 1')],
  );
});

describe("jumps", () => {
  everywhere("break with no loop", "try { break }", "jump-outside-loop: break");
  cases(
    ["after the loop", withList("for x in xs {}\ncontinue"), "jump-outside-loop: continue"],
    ["in the loop's own head", handler("while if true { break } else { true } {}"), "jump-outside-loop: break"],
    ["through match and try", withList("for x in xs { match x { 1 -> { try { break } } _ -> { continue } } }")],
    ["out of a lambda", withList("for x in xs { let ys = map(xs, y => { break }) }"), "jump-leaves-lambda: break"],
    ["in a lambda's own loop", withList("map(xs, y => { for x in xs { break } })")],
    ["an early return in a lambda", withList("map(xs, y => { if y { return 1 }\n2 })"), "jump-leaves-lambda: return"],
    ["a lambda's last return", withList("map(xs, y => { let z = y\nreturn z })")],
  );
});

describe("discarded results", () => {
  cases(
    ["a method", withList("xs.push(1)\nxs"), "result-discarded: push"],
    ["a pipe", withList("xs |> sort\nxs"), "result-discarded: sort"],
    ["at the end of a branch", withList("if true { reverse(xs) }\nxs"), "result-discarded: reverse"],
    ["at the end of an arm", withList("match 1 { _ -> with(xs, 0, 1) }\nxs"), "result-discarded: with"],
    ["at the end of a loop", withList("for x in xs { push(xs, x) }"), "result-discarded: push"],
    ["at the end of a timer", app("every 1s { push([], 1) }"), "result-discarded: push"],
    ["a refusal", handler('if true { refusal("no") }\n1'), "response-discarded: refusal"],
    ["the handler's value", withList("if true { push(xs, 1) } else { match 1 { _ -> sort(xs) } }")],
    ["a lambda's value", withList("let f = x => push(xs, x)\nf")],
    ["a slot's push", app("memory { log: List }", "on f() { log.push(1)\n1 }")],
    ["a call made to see it raise", withList('try { sort(xs) }\nfrom_json("1")\n1')],
    ["a handler of that name", app("on push(a: Int) {}", "on f() { push(1)\n1 }")],
  );
});

describe("+ with a list literal", () => {
  everywhere("two vectors", "[1] + [2]", "list-addition: [1]");
  cases(
    ["on the right", withList("xs + [xs[0]]"), "list-addition: [xs[0]]"],
    ["in a compound assignment", withList("xs += [1]"), "list-addition: [1]"],
    ["lists that can only be joined", withList('[xs + ["a"], [] + xs]')],
    ["a number added to each element", handler("[1, 2] + 1")],
  );
});

describe("assigning a loop variable", () => {
  cases(
    ["a field", withList("for x in xs { x.done = true }"), "loop-variable-assigned: x"],
    ["a field that is then only read", withList("for x in xs { x.n += 1\nprint(x.n) }"), "loop-variable-assigned: x"],
    ["the whole", withList("for x in xs { x = x * 2 }"), "loop-variable-assigned: x"],
    ["a copy that is kept", withList("for x in xs { x.done = true\nxs = push(xs, x) }")],
    ["a copy that a lambda keeps", withList("for x in xs { x.done = true\nxs = map(xs, y => x) }")],
    ["a copy that an inner lambda keeps", withList("for x in xs { x.done = true\nxs = map(xs, y => map(y, z => x)) }")],
    ["a replacement that is used", withList("for x in xs { x = trim(x)\nprint(x.len) }")],
    ["a counter of an inner loop", withList("for x in xs { while x > 0 { x -= 1 } }")],
    ["a variable that shadows it", withList("for x in xs { let x = x\nx.done = true }")],
  );
});
