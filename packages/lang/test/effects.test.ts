import { expect, test } from "vitest";
import { checked } from "./support";

/** What `run` may do, in a program that has something of everything. */
function effectsOf(code: string, others = "") {
  const { program, diagnostics } = checked(`
    cell agent App {
      face { tool write() "Writes." }
      memory { a: Map [persistent]  log: List [persistent]  limits: Map [persistent]  invariant log != limits }
      state m { new -> open { guard { a.has(_id) } }  new -> closed }
      on run(f: Any) { ${code} }
      on write() { a.set("k", 1) }
      on ping() { pong() }
      on pong() { if now() > 0 { ping() } }
      ${others}
    }
    cell Listener { memory { seen: List } on happened() { seen.push(1) } }`);
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  const of = (name: string) => program.effects.get(program.handlersByName.get(name)?.[0]?.body as never);
  const names = (things: Iterable<{ name: string }> = []) => [...things].map(({ name }) => name).sort();
  const run = of("run");
  const summary = [
    ...names(run?.reads).map((name) => `reads ${name}`),
    ...names(run?.writes).map((name) => `writes ${name}`),
    ...names(run?.transitions).map((name) => `moves ${name}`),
    ...(run?.suspends ? ["suspends"] : []),
  ];
  return { summary: summary.join(", "), of };
}

test.each([
  ["1 + 1", ""],
  ['let a = map() return a.get("k")', ""],
  ['return "{len(a)}"', "reads a"],
  ['a["k"] += 1', "reads a, writes a"],
  ["write()", "writes a"],
  ["try { App.write() }", "writes a"],
  ["[1] |> map(n => write())", "writes a"],
  ['delegate("App", "write")', "writes a"],
  ['delegate("Listener", f)', "writes seen"],
  ["emit happened()", "writes seen"],
  ["log.push(1)", "reads limits, reads log, writes log"],
  ['transition("1", open)', "reads a, moves m"],
  ['transition("1", closed)', "moves m"],
  ['transition("1", f)', "reads a, moves m"],
  ['think("Go")', "writes a, suspends"],
])("`%s`: %s", (code, summary) => expect(effectsOf(code).summary).toBe(summary));

test.each(["f(1)", "[1] |> sort_by(f)"])("`%s` may suspend only if some lambda does", (code) => {
  expect(effectsOf(code, "on other() { n => n }").summary).toBe("");
  expect(effectsOf(code, "on other() { n => sleep(n) }").summary).toBe("suspends");
});

test("the handlers on a cycle share their effects, and a caller of theirs is on none", () => {
  const { of } = effectsOf("ping()");
  expect(of("run")?.callees.map((body) => body.calls[0]?.node.name.text)).toEqual(["pong"]);
  expect(["run", "ping", "pong"].map((name) => of(name)?.cycle.length)).toEqual([0, 2, 2]);
  expect([...(of("run")?.builtins ?? [])]).toEqual(["clock"]);
});
