/** Each example is broken in small ways, and a mutant must lose the proof of whatever it breaks. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { check, memoryFiles, type Program, qualifiedName } from "@soma/lang";
import { openRuntime, SomaError } from "@soma/runtime";
import { verify } from "@soma/verify";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ROOT } from "../workspace";
import { read } from "./support";

type Files = Record<string, string>;

/** For each example, an edge that its soma.toml must refuse, and the property that says so. */
const SHORTCUTS: Record<string, [edge: string, property: string]> = {
  bank: ["unopened -> closed", "precedence"],
  escrow: ["funded -> released", "precedence"],
  interlock: ["open -> heating", "precedence"],
  orders: ["placed -> shipped", "precedence"],
};

const FLIPPED: Record<string, string> = { "<": ">=", "<=": ">", ">": "<=", ">=": "<" };

const ARGUMENTS: Record<string, fc.Arbitrary<unknown>> = {
  Int: fc.constantFrom(1, 2, 3, 40, 0, -1, -60),
  String: fc.constantFrom("a", "b", "c"),
};

function filesOf(example: string): Files {
  const names = readdirSync(join(ROOT, "examples", example)).filter((name) => /\.(cell|toml)$/.test(name));
  return Object.fromEntries(names.map((name) => [name, read(`examples/${example}/${name}`)]));
}

const programOf = (files: Files) => check("app.cell", memoryFiles(files)).program;

/** Each `require` dropped, and each with its comparison flipped. Lines keep their numbers. */
function* mutantsOf(files: Files) {
  for (const [name, text] of Object.entries(files)) {
    const lines = text.split("\n");
    for (const [at, line] of lines.entries()) {
      if (!/^\s*require /.test(line)) continue;
      for (const changed of new Set(["", line.replace(/ ([<>]=?) /, (_, operator) => ` ${FLIPPED[operator]} `)]))
        if (changed !== line) yield { ...files, [name]: lines.with(at, changed).join("\n") };
    }
  }
}

/** The places, as `file:line`, at which an invariant or a guard refused one of many random calls. */
async function refusalsOf(program: Program) {
  const calls = [...program.handlersByName.values()].flat().flatMap((handler) => {
    const args = handler.syntax.parameters.flatMap(({ type }) => ARGUMENTS[type.name] ?? []);
    return args.length === handler.syntax.parameters.length
      ? fc.tuple(fc.constant(qualifiedName(handler)), ...args)
      : [];
  });
  const refusals = new Set<string>();
  const app = await openRuntime(program);
  for (const [name, ...args] of fc.sample(fc.noBias(fc.oneof(...calls)), { seed: 5, numRuns: 400 })) {
    const error = await app.call(name, ...args).catch((error) => error);
    if (error instanceof SomaError && ["invariant", "guard_failed"].includes(error.kind))
      refusals.add(`${error.location?.file}:${error.location?.line}`);
  }
  await app.close();
  return refusals;
}

describe.each(Object.entries(SHORTCUTS))("examples/%s", (example, [edge, property]) => {
  test("loses the proof of each write and guard that a mutant's run breaks", async () => {
    let broken = 0;
    for (const mutant of mutantsOf(filesOf(example))) {
      const program = programOf(mutant);
      const { findings } = await verify(program, { solver: false });
      for (const place of await refusalsOf(program)) {
        const here = findings.filter(({ location }) => `${location.file}:${location.line}` === place);
        if (here.length === 0) continue;
        expect(
          here.map(({ verdict }) => verdict),
          place,
        ).not.toEqual(here.map(() => "proven"));
        broken++;
      }
    }
    expect(broken).toBeGreaterThan(0);
  }, 0);

  test(`fails ${property} with the edge ${edge}`, async () => {
    const files = filesOf(example);
    const source = files["app.cell"]?.replace(/^\s*initial: .*$/m, `$&\n${edge}`) as string;
    const { findings } = await verify(programOf({ ...files, "app.cell": source }), { solver: false });
    expect(findings).toContainEqual(expect.objectContaining({ property, verdict: "failed" }));
  });
});
