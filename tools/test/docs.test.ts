/**
 * The manual is executed. Each page (README.md, examples/README.md and docs/*.md, but for the generated ones) is
 * played from top to bottom in a scratch folder of its own, which starts with a copy of examples/. Words after a
 * block's language say what to do with it; readers of the rendered page do not see them.
 *
 *   ```soma                     A whole program, if it starts with `cell` or `use` after any comments: it must check
 *                               without warnings and pass its tests, if it has any. Anything else is a fragment.
 *   ```soma file=shop/app.cell  Also saved there for later blocks, replacing what was there. Any language may be
 *                               saved. A program is checked where it lands, so show its imports first.
 *   ```soma broken              A program that is wrong on purpose: it must fail `check` or `test`, or get a warning.
 *   ```console run              Each `$ ` line goes to one `sh`, where `soma` is the built command. The rest of the
 *                               block must be what they print, on either stream. A `…` stands for any text, over
 *                               any number of lines.
 *   ```console run=shop         The same, starting in that folder.
 *   ```console run=shop git     The same, once that folder has been made the git repository of test-repos/shop.ts.
 *   ```console run serving      The same, beside `soma serve` in that folder, to which `curl localhost:8080` leads.
 *                               With `serving=NAME`, that variable holds a token for both.
 *
 * Links between pages must lead to a file, and to a heading if they name one.
 */
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildRepo, GIT_ENV } from "../../test-repos/build";
import { SHOP } from "../../test-repos/shop";
import { anchorOf } from "../docs/markdown";
import { GENERATED_PAGES } from "../docs/pages";
import { ROOT, SOMA } from "../workspace";
import { type Block, blocksOf, folder, isInstalled, read, soma } from "./support";

const PAGES = [
  "README.md",
  "examples/README.md",
  ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : [])),
];

/** Gives what went wrong, one entry for each block. */
function play(markdown: string): string[] {
  const root = folder();
  const filter = (path: string) => basename(path) !== ".soma_data";
  cpSync(join(ROOT, "examples"), join(root, "examples"), { recursive: true, filter });
  return blocksOf(markdown).flatMap((block) => {
    const problem = playBlock(block, root);
    return problem === undefined ? [] : [`line ${block.line}: ${problem}`];
  });
}

function playBlock(block: Block, root: string): string | undefined {
  const { language, marks, text } = block;
  const unknown = [...marks.keys()].find((mark) => !["file", "broken", "run", "git", "serving"].includes(mark));
  if (unknown) return `there is no mark \`${unknown}\``;
  const file = marks.get("file");
  if (file) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text);
  }
  const cwd = join(root, marks.get("run") ?? "");
  if (marks.has("git")) buildRepo(cwd, SHOP);
  if (marks.has("run")) return transcriptProblem(text, cwd, marks.get("serving"));
  if (language !== "soma" || !/^(\s*\/\/.*\n)*\s*(cell|use) /.test(text)) return undefined;
  const problem = programProblem(file ? root : folder({ "app.cell": text }), file ?? "app.cell", text);
  if (marks.has("broken")) return problem === undefined ? "it is marked as broken, but works" : undefined;
  return problem;
}

function programProblem(cwd: string, file: string, text: string): string | undefined {
  const checked = soma(cwd, ["check", file]);
  if (checked.status !== 0 || checked.stderr !== "") return checked.stderr;
  if (!/^\s*cell test /m.test(text)) return undefined;
  const { status, stdout, stderr } = soma(cwd, ["test", file]);
  return status === 0 ? undefined : stdout + stderr;
}

/** Starts a server on a free port, and stops it when the shell ends. Each answer gets a line of its own. */
function servingSteps(tokenVariable: string): string[] {
  return [
    tokenVariable && `export ${tokenVariable}=secret`,
    'mkfifo .banner; "$NODE" "$SOMA" serve --port 0 >.banner 2>.log & server=$!',
    "trap 'kill $server; wait' EXIT",
    'while read -r label url && [ "$label" != listening: ]; do :; done <.banner; rm .banner',
    '[ -n "$url" ] || { cat .log; exit; }',
    'curl() { command curl -sS --connect-to "localhost:8080:$(echo "$url" | cut -d/ -f3)" "$@"; echo; }',
  ];
}

function transcriptProblem(shown: string, cwd: string, serving?: string): string | undefined {
  const prompts = shown.split("\n").filter((line) => line.startsWith("$ "));
  // Each prompt is echoed from an argument, so that the output is a transcript like the block.
  const steps = prompts.map((line, index) => `printf '%s\\n' "\${${index + 1}}"\n${line.slice(2)}`);
  const setUp = serving === undefined ? [] : servingSteps(serving);
  const script = ["exec 2>&1", 'soma() { "$NODE" "$SOMA" "$@"; }', ...setUp, ...steps].join("\n");
  const env = { ...GIT_ENV, NODE: process.execPath, SOMA };
  const { stdout, error } = spawnSync("sh", ["-c", script, "sh", ...prompts], { cwd, env, encoding: "utf8" });
  if (error) return `it cannot run in ${basename(cwd)}: ${error.message}`;
  const pieces = shown.split(/ *…/).map((piece) => piece.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return new RegExp(`^${pieces.join(".*")}$`, "s").test(stdout) ? undefined : `the commands print:\n${stdout}`;
}

function deadLinks(page: string): string[] {
  const prose = (path: string) => read(path).replace(/^ *(`{3,}).*\n[\s\S]*?^ *\1$/gm, "");
  const targets = [...prose(page).matchAll(/`[^`\n]*`|\]\(([^):]+)\)/g)].flatMap(([, target]) => target ?? []);
  return targets.filter((target) => {
    const [file, anchor] = target.split("#");
    const path = file ? join(dirname(page), file) : page;
    if (!existsSync(join(ROOT, path))) return true;
    if (anchor === undefined) return false;
    return ![...prose(path).matchAll(/^#+ (.*)/gm)].some(([, heading = ""]) => anchorOf(heading) === anchor);
  });
}

test.for(PAGES.filter((page) => !(page in GENERATED_PAGES)))("%s does what it shows", (page, { skip }) => {
  const usesCurl = blocksOf(read(page)).some(({ marks, text }) => marks.has("run") && text.includes("$ curl "));
  skip(usesCurl && !isInstalled("curl", `the commands of ${page}`));
  expect(play(read(page)).join("\n\n")).toBe("");
});

test.each(PAGES)("%s has no dead links", (page) => {
  expect(deadLinks(page)).toEqual([]);
});

describe("playing a page", () => {
  const block = (info: string, ...lines: string[]) => [`\`\`\`${info}`, ...lines, "```\n"].join("\n");
  const saved = block("soma file=a/app.cell", 'cell A { on run() { print("one\\ntwo") return 3 } }');

  test("accepts fragments, and output with parts left out", () => {
    expect(play(block("soma", "let x = y") + saved + block("console run=a", "$ soma run", "…", "3"))).toEqual([]);
  });

  test.each([
    ["a check error", block("soma", "// Why.", "cell A { on run() { return y } }"), "undefined-variable"],
    ["a warning", block("soma", "cell A { on run() { emit nobody() } }"), "warning["],
    ["a failing test", block("soma", "cell test T { rules { assert 1 == 2 } }"), "TEST FAILED"],
    ["a broken program that works", block("soma broken", "cell A { }"), "but works"],
    ["other output", saved + block("console run=a", "$ soma run", "one", "two", "4"), "two\n3"],
    ["output that is not shown", saved + block("console run=a", "$ soma run", "one"), "two\n3"],
    ["a misspelt mark", block("console runs", "$ soma run"), "no mark `runs`"],
  ])("reports %s", (_, page, problem) => {
    expect(play(page)).toEqual([expect.stringContaining(problem)]);
  });
});
