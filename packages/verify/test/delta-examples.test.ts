/** The examples, edited at random: as a team refactors them, which is no change, and blindly, which must not throw. */
import { readdirSync, readFileSync } from "node:fs";
import { check, memoryFiles, qualifiedName, walk } from "@soma/lang";
import fc from "fast-check";
import { expect, test } from "vitest";
import { deltaAsMarkdown } from "../src/delta";
import { deltaOf, sentences } from "./delta-support";

const EXAMPLES = new URL("../../../examples/", import.meta.url);
const PROJECTS = readdirSync(EXAMPLES, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => {
    const files = readdirSync(new URL(name, EXAMPLES)).filter((file) => /\.(cell|toml)$/.test(file));
    return Object.fromEntries(files.map((file) => [file, readFileSync(new URL(`${name}/${file}`, EXAMPLES), "utf8")]));
  });

const programOf = (texts) => check("app.cell", memoryFiles(texts)).program;
const textOf = ({ span }) => span.file.text.slice(span.start, span.end);
const cellsOf = ({ cells }) => [...cells.values()].filter(({ kind }) => kind !== "test");
const handlersOf = (program) => cellsOf(program).flatMap(({ handlers }) => [...handlers.values()]);
const before = ({ span }, text) => [{ ...span, end: span.start }, text];
const after = ({ span }, text) => [{ ...span, start: span.end }, text];

function applied(texts, edits) {
  const result = { ...texts };
  for (const [{ file, start, end }, text] of edits.toSorted(([a], [b]) => b.start - a.start || b.end - a.end))
    result[file.path] = result[file.path].slice(0, start) + text + result[file.path].slice(end);
  return result;
}

function nodesOf({ body }, kind) {
  const found = [];
  walk(body.block, (node) => {
    if (node.kind === kind) found.push(node);
  });
  return found;
}

function requiresOf(program) {
  return handlersOf(program).flatMap((handler) => nodesOf(handler, "require").map((node) => ({ handler, node })));
}

/** The variables that some code reads, as parameters and as arguments. */
function inputsOf(node, program) {
  const names = nodesOf({ body: { block: node } }, "name").filter((name) => {
    const { local } = program.bindings.get(name) ?? {};
    return local && (local.captures ?? local).declaration.span.start < node.span.start;
  });
  const words = [...new Set(names.map(({ text }) => text))];
  return { parameters: words.map((word) => `${word}: Any`).join(", "), args: words.join(", ") };
}

/** Each lists the edits that it could make, given a name that the program does not have yet. */
const REFACTORINGS = {
  "add a comment": (program) => handlersOf(program).map(({ syntax }) => [before(syntax, "/* on x */\n\n\t")]),
  "swap two sections": (program) =>
    cellsOf(program).flatMap(({ syntax: { sections } }) =>
      sections.slice(1).map((next, n) => [
        [next.span, textOf(sections[n])],
        [sections[n].span, textOf(next)],
      ]),
    ),
  "rename a variable": (program, name) =>
    handlersOf(program).flatMap((handler) =>
      nodesOf(handler, "let").map((node) => {
        const isIt = (local) => local && (local === program.locals.get(node.name) || isIt(local.captures));
        const uses = [...program.bindings].filter(([, { local }]) => isIt(local)).map(([use]) => use);
        return [...new Set([node.name, ...uses])].map(({ span }) => [span, name]);
      }),
    ),
  "rename a helper": (program, name) =>
    handlersOf(program)
      .filter((handler) => handler.name.startsWith("_"))
      .map((handler) => {
        const calls = [...program.calls.values()].filter(({ target }) => target.handler === handler);
        return [handler.syntax, ...calls.map(({ node }) => node)].map((node) => [node.name.span, `_${name}`]);
      }),
  "name a condition": (program, name) =>
    requiresOf(program).map(({ node }) => [
      before(node, `let ${name} = ${textOf(node.condition)}\n`),
      [node.condition.span, name],
    ]),
  "extract a condition": (program, name) =>
    requiresOf(program).map(({ handler, node: { condition } }) => {
      const { parameters, args } = inputsOf(condition, program);
      const helper = `\non _${name}(${parameters}) { return ${textOf(condition)} }`;
      return [[condition.span, `_${name}(${args})`], after(handler.syntax, helper)];
    }),
  "extract a require": (program, name) =>
    requiresOf(program).map(({ handler, node }) => {
      const { parameters, args } = inputsOf(node, program);
      return [
        [node.span, `_${name}(${args})`],
        after(handler.syntax, `\non _${name}(${parameters}) { ${textOf(node)} }`),
      ];
    }),
  "tighten a require": (program) =>
    requiresOf(program).map(({ node: { condition } }) => [[condition.span, `(${textOf(condition)}) && now() > 0`]]),
  "add a handler": (program, name) =>
    handlersOf(program).map(({ syntax }) => [
      after(syntax, `\non ${name}(n: Int) { require n > 0 else no  return n }`),
    ]),
  "add a rule": (program, name) =>
    cellsOf(program).flatMap(({ slots, syntax: { sections } }) =>
      [...slots.values()].map((slot) => [after(sections[0], `\nprove { ${name}: ${qualifiedName(slot)}.len >= 0 }`)]),
    ),
  "add a test": (program) =>
    [...program.cells.values()].flatMap(({ testRules }) =>
      testRules.map(({ syntax }) => [before(syntax, "assert 1 < 2\n")]),
    ),
};

const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(REFACTORINGS)), fc.nat()), {
  minLength: 1,
  maxLength: 4,
});

test("refactoring an example changes nothing", async () => {
  let [tried, made] = [0, 0];
  const refactor = (texts, [name, pick], n) => {
    const choices = REFACTORINGS[name](programOf(texts), `fresh${n}`);
    const next = applied(texts, choices[pick % choices.length] ?? []);
    // A variable that a guard reads cannot be renamed alone, for one.
    const isMade = choices.length > 0 && programOf(next).valid;
    [tried, made] = [tried + 1, made + Number(isMade)];
    return isMade ? next : texts;
  };
  const property = fc.asyncProperty(fc.constantFrom(...PROJECTS), steps, async (base, edits) => {
    expect(await sentences(base, edits.reduce(refactor, base)), edits.join("; ")).toEqual([]);
  });
  await fc.assert(property, { seed: 8, numRuns: 100, endOnFailure: true });
  expect(made / tried).toBeGreaterThan(0.7);
});

test("no mutant of an example makes the delta throw, or name a file that did not change", async () => {
  const mutation = fc.tuple(fc.nat(), fc.nat(), fc.nat(), fc.integer({ min: 1, max: 6 }));
  const property = fc.asyncProperty(fc.constantFrom(...PROJECTS), mutation, async (base, [file, to, from, length]) => {
    const [path, text] = Object.entries(base)[file % Object.keys(base).length];
    const lines = text.split(length % 2 ? /(?<=\n)/ : /\b/);
    const mutant = lines.toSpliced(to % lines.length, length > 2 ? 1 : 2, lines[from % lines.length]).join("");
    const head = { ...base, [path]: mutant };
    for (const delta of [await deltaOf(base, head, false), await deltaOf(head, base, false)]) {
      expect(delta.changes.filter((change) => change.path !== path)).toEqual([]);
      expect(deltaAsMarkdown(delta)).toMatch(/^(## |No change)/);
    }
  });
  await fc.assert(property, { seed: 8, numRuns: 50, endOnFailure: true });
});
