import { describe, expect, test } from "vitest";
import { httpSurfaceOf, mayChangeState } from "../src/internal";
import { checked, findings, type Source } from "./support";

const request = (body: string) => `on request(method: String, path: String, body: String) { ${body} }`;

function programOf(source: Source) {
  const { program } = checked(source);
  expect(program.valid, findings(source).join()).toBe(true);
  return program;
}

const exposed = (source: Source) => [...httpSurfaceOf(programOf(source)).endpoints.keys()];

describe("exposure", () => {
  test("leaves out hooks, private handlers, tools and listeners", () => {
    const source = `cell agent App {
      face { tool search(q: String) -> String "Searches" }
      on open() { emit opened() } on opened() {} on search(q: String) { q } on _own() {}
      on start() {} on init() {} on ws(m: String) {}
    }
    cell test T { rules { let _ = fire() assert true } on fire() { emit open() } }`;
    expect(exposed(source)).toEqual(["open"]);
  });

  test.each([
    "guarded(1)",
    "path.guarded()",
    "path |> guarded()",
    '"{guarded(1)}"',
    "[1] |> map(x => guarded(x))",
    "Other.relay()",
    "emit relayed()",
    'delegate("App", "guarded", 1)',
  ])("leaves out what request reaches by %s", (code) => {
    const other = "cell Other { on relay() { App.guarded(1) } on relayed() { relay() } }";
    expect(exposed(`${other} cell App { ${request(code)} on guarded(x: Any) {} on open() {} }`)).toEqual(["open"]);
  });

  test("a computed delegate reaches every handler", () => {
    expect(exposed(`cell App { ${request('delegate("App", body)')} on open() {} }`)).toEqual([]);
  });

  test("without request, the HTTP cell is the entry file's first with handlers", () => {
    const app = "use lib\ncell Empty {} cell A { on a() {} } cell B { on b() {} }";
    expect(exposed({ "app.cell": app, "lib.cell": "cell Lib { on c() {} }" })).toEqual(["a"]);
  });
});

test.each<[string, boolean]>([
  ['s.get("k")', false],
  ['get_status("k")', false],
  ['print("k")', false],
  ['s.set("k", 1)', true],
  ['s["k"] = 1', true],
  ['[1] |> map(x => s.delete("k"))', true],
  ['transition("k", "b")', true],
  ["emit heard()", true],
  ['publish("a", 1)', true],
  ["next_id()", true],
  ['remember("k", 1)', true],
  ['horde_cancel("h")', true],
  ["Other.pure()", true],
])("%s may change state: %s", (code, changes) => {
  const program = programOf(`cell App {
    memory { s: Map<String, Int> } state m { initial: a  a -> b }
    on go() { _inner() } on _inner() { ${code} } on heard() {}
  } cell Other { on pure() { 1 } }`);
  expect(program.handlersByName.get("go")?.map((handler) => mayChangeState(handler, program))).toEqual([changes]);
});

describe("claims", () => {
  test.each([
    ['match path { "/a" || "/b" -> 1  "/c/" + id -> 2  _ -> 3 }', ["/a", "/b", "/c/*"]],
    ['match map("m", method, "p", path) { {m: "GET", p: "/a"} -> 1  _ -> 2 }', ["/a"]],
    ['let r = map("path", path) match r { {path: "/a/" + id} -> 1  _ -> 2 }', ["/a/*"]],
    ['path == "/a" || "/b" == path || starts_with(path, "/c") || path.starts_with("/d")', ["/a", "/b", "/c*", "/d*"]],
    ['[1] |> any(x => path == "/a")', ["/a"]],
    ['match body { "/a" -> path != "/b"  _ -> body == "/c" }', []],
  ])("%s", (code, texts) => {
    const { claims } = httpSurfaceOf(programOf(`cell App { ${request(code)} }`));
    expect(claims.map(({ text, isPrefix }) => (isPrefix ? `${text}*` : text))).toEqual(texts);
  });

  test.each([
    ['path == "/stats"', 1],
    ['path == "/stats/all"', 1],
    ['starts_with(path, "/st")', 1],
    ['path == "/statsy"', 0],
    ['if path == "/stats" { stats() }', 0],
  ])("%s draws %i warnings about the endpoint stats", (code, count) => {
    const found = findings(`cell App { ${request(code)} on stats() { 1 } }`);
    expect(found).toEqual(Array(count).fill(expect.stringContaining("claim-hides-endpoint")));
  });
});
