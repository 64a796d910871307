/** The built grammar, run by VS Code's own tokeniser and held to what @soma/lang reads. */
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { BUILTINS, check, memoryFiles, RESERVED_WORDS } from "@soma/lang";
import { beforeAll, expect, test } from "vitest";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { contributes } from "../package.json";

const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");
let grammar: textmate.IGrammar;

beforeAll(async () => {
  await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
  const [{ path, scopeName }] = contributes.grammars;
  const loadGrammar = async () => textmate.parseRawGrammar(read(`../${path}`), path);
  grammar = await new textmate.Registry({ onigLib: Promise.resolve(oniguruma), loadGrammar }).loadGrammar(scopeName);
});

/** Each token with its offset and innermost scope. Whatever the text opens, it must close. */
function tokenise(source: string) {
  let stack = textmate.INITIAL;
  const tokens = [...source.matchAll(/^.*$/gm)].flatMap(({ 0: line, index }) => {
    const result = grammar.tokenizeLine(line, stack);
    stack = result.ruleStack;
    return result.tokens.map(({ startIndex, endIndex, scopes }) => ({
      text: line.slice(startIndex, endIndex),
      start: index + startIndex,
      scope: scopes.at(-1).replace(/\.soma$/, ""),
    }));
  });
  expect(stack.depth).toBe(1);
  return tokens;
}

const KEYWORD = /^(keyword\.(?!operator)|storage|constant\.language)/;
const NUMBER_OR_SIGN = /^(constant\.numeric|keyword\.operator)/;

function textsIn(source: string, scope: RegExp) {
  return tokenise(source).flatMap((token) => (scope.test(token.scope) ? [token.text] : []));
}

function* nodesOf(tree: unknown) {
  if (typeof tree !== "object" || tree === null) return;
  if ("span" in tree) yield tree;
  for (const [key, child] of Object.entries(tree)) if (key !== "span") yield* nodesOf(child);
}

/** For each kind of the parser's nodes, the scope that its first token must have. */
const FIRST_TOKENS = {
  int: NUMBER_OR_SIGN,
  float: NUMBER_OR_SIGN,
  string: /^string/,
  template: /^string/,
  name: /^(variable|entity\.name)/,
  ...Object.fromEntries(
    "bool let if for while match try return require ensure emit handler machine memory face rules prove"
      .split(" ")
      .map((kind) => [kind, KEYWORD]),
  ),
};

const EXAMPLES = readdirSync(new URL("../../../examples", import.meta.url), { recursive: true, encoding: "utf8" });

test.each(EXAMPLES.filter((path) => path.endsWith(".cell")))("it agrees with the parser on examples/%s", (path) => {
  const source = read(`../../../examples/${path}`);
  const scopes = new Map(tokenise(source).map(({ start, scope }) => [start, scope]));
  const [module] = check("app.cell", memoryFiles({ "app.cell": source })).program.modules;
  const expected = [...nodesOf(module)].filter(({ kind }) => kind in FIRST_TOKENS);
  const wrong = expected.filter(({ kind, span }) => !FIRST_TOKENS[kind].test(scopes.get(span.start)));
  expect(wrong.map(({ kind, span }) => `${kind}: ${source.slice(span.start, span.end)}`)).toEqual([]);
  expect(textsIn(source, KEYWORD)).toContain("cell");
  if (source.includes(" on ")) expect(expected.length).toBeGreaterThan(5);
});

test("every reserved word is a keyword", () => {
  expect(textsIn([...RESERVED_WORDS].join("\n"), KEYWORD)).toEqual([...RESERVED_WORDS]);
});

test("every builtin is one when it is called, and nothing else is", () => {
  const names = [...BUILTINS.keys()];
  const source = names.map((name) => `${name}(${name}, a.${name}(), my_${name}(), ${name}_of_mine())`).join("\n");
  expect(textsIn(source, /^support\.function/)).toEqual(names);
});

test.each([
  ['cell test T { rules { assert_fails f() matching "x" } }', "cell test rules assert_fails matching"],
  ["cell test { memory { invariant !n } }", "cell memory invariant"],
  ["state s: S { initial: a", "state initial"],
  ["  final: [b]  * -> b except [a] { guard { ok } effect { emit e() } }", "final except guard effect emit"],
  ["prove { r: forall id: m.has(id) except [f] }", "prove forall except"],
  ['property "p" forall n: Int in 1..9 count 5 ensures n > 0', "property forall in count ensures"],
  ["every 5s { } after 1min { } face { signal f() }", "every after face signal"],
  ["for state in memory { state.guard = every + after[0] }", "for in"],
  ["if check { let count = start } else { return a.match }", "if let else return"],
])("in `%s` the keywords are: %s", (source, keywords) => {
  expect(textsIn(source, KEYWORD).join(" ")).toBe(keywords);
});

test.each([
  ["0xFF_00 0b10 1_000 1.5e-3 1.5s 2years 12%", ["0xFF_00", "0b10", "1_000", "1.5e-3", "1.5s", "2years", "12%"]],
  ["1..4 2.abs() 7%2 x1", ["1", "4", "2", "7", "2"]],
])("the numbers in `%s`", (source, numbers) => {
  expect(textsIn(source, /^constant\.numeric/)).toEqual(numbers);
});

test.each([
  ["/* a /* b */ c\n d */ e // f", "e"],
  [String.raw`"a \" b // c \\" d`, "d"],
  ['"""\n a " b \\""" c', "c"],
  ['"p { margin: m } x{2,4} {} {{a}}"', ""],
  ['"td { width: {w}px; }"', "w"],
  [String.raw`"{\"box\": {\"w\": {w}}}"`, "w"],
  [String.raw`"{ f(a, \"b: c\") }" """{m["k"]}"""`, "a m"],
  ['"{" a "}" """{""" b """}"""', "a b"],
])("the variables in %j are: %s", (source, variables) => {
  expect(textsIn(source, /^variable/).join(" ")).toBe(variables);
});
