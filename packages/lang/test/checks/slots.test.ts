import { describe } from "vitest";
import { app, cases } from "./cases";

const STOCK = "memory { stock: Map<String, Int> }";
const slot = (properties: string) => app(`memory { s: Map [${properties}] }`);
const property = (name: string, rules: string) => `cell property ${name} { rules { ${rules} } }\n`;
const invariant = (condition: string) =>
  app(`memory { a: Map<String, Int> b: Map<String, Int> invariant ${condition} }`, "on limit() { 1 }");

describe("slots", () => {
  cases(
    ["a scalar", app("memory { n: Int }"), "slot-type-scalar: Int"],
    ["other containers", app("memory { a: Set<Int> b: Log<String> }")],
    ["hidden by a parameter", app(STOCK, "on f(stock: Int) {}"), "slot-hidden-by-parameter: stock"],
    ["hidden by a let in a timer", app(STOCK, "every 1s { let stock = 1 }"), "slot-hidden-by-let: stock"],
    ["a lambda's parameter", app(STOCK, "on f() { map([1], stock => stock) }")],
    ["another cell's slot", `${app(STOCK)}cell B { on f(stock: Int) { let stock = 1 } }`],
    ["durability beside a machine", app(STOCK, "state m { a -> b }"), "slot-durability-unstated: stock"],
    ["durability stated", app("memory { a: Map [ephemeral] b: Map [persistent] }", "state m { x -> y }")],
  );
});

describe("properties", () => {
  cases(
    ["unknown", slot("persistant"), "property-unknown: persistant"],
    ["unenforced", slot("persistent, ttl(1h)"), "property-unenforced: ttl"],
    ["on a machine", app("state m [max_instances(5)] { a -> b }"), "property-unenforced: max_instances"],
    ["compatible", slot("persistent, consistent, immutable")],
    ["in conflict", slot("ephemeral, persistent"), "property-conflict: persistent"],
    ["two consistencies", slot("local, eventual"), "property-conflict: eventual"],
    ["in conflict by implication", slot("immutable, local"), "property-conflict: local"],
    [
      "one conflict, not its echo",
      slot("retain(1d), ephemeral"),
      "property-unenforced: retain",
      "property-conflict: ephemeral",
    ],
    ["evict alone", slot("evict(lru)"), "property-unenforced: evict", "property-unmet: evict(lru)"],
  );
});

describe("declared properties", () => {
  cases(
    ["known", property("hot", "") + slot("hot")],
    [
      "contradicts",
      property("hot", "contradicts [persistent]") + slot("hot, persistent"),
      "property-conflict: persistent",
    ],
    ["implies", property("safe", "implies [persistent]") + slot("ephemeral, safe"), "property-conflict: ephemeral"],
    ["requires", property("safe", "requires [persistent]") + slot("safe"), "property-unmet: safe"],
    ["requires what is implied", property("safe", "requires [consistent]") + slot("safe, immutable")],
    [
      "one group",
      property("eu", "mutex_group region") + property("us", "mutex_group region") + slot("eu, us"),
      "property-conflict: us",
    ],
    ["two groups", property("eu", "mutex_group region") + property("hot", "mutex_group tier") + slot("eu, hot")],
    [
      "a standard rule stays",
      property("ephemeral", "") + slot("ephemeral, persistent"),
      "property-conflict: persistent",
    ],
  );
});

describe("invariants", () => {
  cases(
    ["a handler", invariant("a < limit()"), "invariant-impure: limit"],
    ["a handler in a lambda", invariant("all([1], n => App.limit() > n)"), "invariant-impure: limit"],
    ["a handler in a hole", invariant('key != "{limit()}"'), "invariant-impure: limit"],
    ["a model", invariant('think(key) == "yes"'), "invariant-impure: think"],
    ["I/O", invariant("print(a) == ()"), "invariant-impure: print"],
    ["a write", invariant("b.delete(key)"), "invariant-impure: b.delete(key)"],
    ["computing builtins and the clock", invariant("abs(a) < now() && all([1], n => n <= size)")],
    ["the stored value of the one slot", invariant("a >= (a.get(key) ?? 0)")],
    ["a second slot at the same key", invariant("(a ?? 0) <= (b ?? 0) && b.size < 9")],
    ["a second slot by get", invariant('a <= b.get("max")'), 'invariant-reads-other-key: b.get("max")'],
    [
      "status without a machine",
      invariant('status == "a" || status == "b"'),
      "invariant-status-without-machine: status",
    ],
    ["a field named status", invariant('a.status == "open"')],
    ["status with a machine", app('memory { s: Map [persistent] invariant status != "b" }', "state m { a -> b }")],
  );
});
