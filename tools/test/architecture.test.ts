/** Which package may know which, and that every module says what it is for. */
import { existsSync, readdirSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { ROOT } from "../workspace";
import { foldersIn, read } from "./support";

const HTTP_SERVING = /^(fastify|@fastify\/)/;
const NATS = /^(nats$|@nats-io\/)/;
const MODEL_VENDORS = /^(ai$|@ai-sdk\/|openai$|@anthropic-ai\/)/;
const STORAGE = /sqlite/;
const SOLVER = /^z3-solver/;
const GIT = /^isomorphic-git/;
const COMMAND_LINE = /^commander$/;

interface Layer {
  /** The packages of ours that it may import. */
  readonly imports: readonly string[];
  readonly mustNotKnow: readonly RegExp[];
  /** The source files that may import Node's modules, if not all. */
  readonly nodeOnlyIn?: RegExp;
}

const LAYERS: Readonly<Record<string, Layer>> = {
  lang: { imports: [], mustNotKnow: [STORAGE, SOLVER], nodeOnlyIn: /^$/ },
  verify: { imports: ["lang"], mustNotKnow: [STORAGE], nodeOnlyIn: /\/src\/(z3|solver)[/.]/ },
  runtime: { imports: ["lang"], mustNotKnow: [HTTP_SERVING, NATS, MODEL_VENDORS, SOLVER] },
  ledger: { imports: [], mustNotKnow: [GIT] },
  concerns: { imports: ["ledger"], mustNotKnow: [MODEL_VENDORS] },
  llm: { imports: [], mustNotKnow: [] },
  server: { imports: ["lang", "runtime"], mustNotKnow: [COMMAND_LINE] },
  cluster: { imports: ["runtime"], mustNotKnow: [HTTP_SERVING, /^(node:)?http[s2]?$/] },
  lsp: { imports: ["lang", "verify"], mustNotKnow: [] },
};

function sourcesOf(folder: string) {
  if (!existsSync(join(ROOT, folder, "src"))) return [];
  const paths = readdirSync(join(ROOT, folder, "src"), { recursive: true, encoding: "utf8" });
  return paths.filter((path) => path.endsWith(".ts")).map((path) => join(folder, "src", path));
}

/** The imports of a file of `packages/<name>` that break its layer's rules. */
function breachesIn(name: string, path: string, text: string) {
  const { importedFiles } = ts.preProcessFile(text, true, true);
  return importedFiles.map(({ fileName }) => fileName).filter((specifier) => !isAllowed(name, path, specifier));
}

function isAllowed(name: string, path: string, specifier: string) {
  const { imports = [], mustNotKnow = [], nodeOnlyIn = /./ } = LAYERS[name] ?? {};
  if (specifier.startsWith(".")) return join(dirname(path), specifier).startsWith(`packages/${name}/`);
  if (specifier.startsWith("@soma/")) return imports.includes(specifier.split("/")[1] ?? "");
  return (!isBuiltin(specifier) || nodeOnlyIn.test(path)) && !mustNotKnow.some((pattern) => pattern.test(specifier));
}

describe.each(foldersIn("packages").filter((name) => sourcesOf(`packages/${name}`).length > 0))("@soma/%s", (name) => {
  test("has a row in the table", () => expect(Object.keys(LAYERS)).toContain(name));

  test("imports only what it may know", () => {
    const breachesOf = (path: string) => breachesIn(name, path, read(path)).map((each) => `${path}: ${each}`);
    expect(sourcesOf(`packages/${name}`).flatMap(breachesOf)).toEqual([]);
  });

  test("depends on nothing else, but for its tests", () => {
    const { dependencies, peerDependencies, optionalDependencies } = JSON.parse(read(`packages/${name}/package.json`));
    const needed = Object.keys({ ...dependencies, ...peerDependencies, ...optionalDependencies });
    expect(needed.filter((each) => !isAllowed(name, "package.json", each))).toEqual([]);
  });
});

test.each([
  ["lang", 'import { readFileSync } from "fs"'],
  ["verify", 'import type { Runtime } from "@soma/runtime"'],
  ["verify", 'export { x } from "../../runtime/src"'],
  ["runtime", 'const later = () => import("@ai-sdk/anthropic")'],
  ["cluster", 'import { createServer } from "node:http"'],
  ["lsp", 'require("@soma/runtime/testing")'],
])("in %s, %s is a breach", (name, text) => {
  expect(breachesIn(name, `packages/${name}/src/a.ts`, text)).toHaveLength(1);
});

test("every source module opens with a comment of its purpose", () => {
  const folders = ["apps", "packages"].flatMap((parent) => foldersIn(parent).map((name) => `${parent}/${name}`));
  expect(folders.flatMap(sourcesOf).filter((path) => !/^(#!.*\n)?\/\*\*/.test(read(path)))).toEqual([]);
});
