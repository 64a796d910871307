/** The `code` key: ast-grep patterns. Its native module loads only when a file has to be parsed. */
import { posix } from "node:path";
import type { DynamicLangRegistrations, SgNode } from "@ast-grep/napi";
import { hasCode, Refusal } from "../refusal";

type AstGrep = typeof import("@ast-grep/napi");

/** Each language with its file extensions. */
const BUILT_IN = { TypeScript: "ts mts cts", Tsx: "tsx", JavaScript: "js mjs cjs jsx", Css: "css", Html: "html htm" };
const PACKAGED = {
  bash: "sh bash",
  c: "c h",
  cpp: "cc cpp cxx hh hpp",
  csharp: "cs",
  dart: "dart",
  elixir: "ex exs",
  go: "go",
  haskell: "hs",
  java: "java",
  kotlin: "kt kts",
  lua: "lua",
  php: "php",
  python: "py pyi",
  ruby: "rb",
  rust: "rs",
  scala: "scala",
  sql: "sql",
  swift: "swift",
};
const SCRIPTS = ["TypeScript", "Tsx", "JavaScript"];

export interface CodeMatch {
  readonly firstLine: number;
  readonly lastLine: number;
  readonly text: string;
}

export function languageOf(path: string): string | undefined {
  const extension = posix.extname(path).slice(1).toLowerCase();
  const languages = Object.entries({ ...BUILT_IN, ...PACKAGED });
  return languages.find(([, extensions]) => extensions.split(" ").includes(extension))?.[0];
}

export async function findCode(
  file: { path: string; language: string; source: string },
  patterns: readonly string[],
): Promise<CodeMatch[]> {
  const astGrep = await loadAstGrep(file.path);
  if (!hasGrammar(astGrep, file.language)) await registerInstalledGrammars(astGrep);
  if (!hasGrammar(astGrep, file.language)) {
    const fix = `Install @ast-grep/lang-${file.language} beside Soma, or leave such files out of the trigger's paths.`;
    throw new Refusal(`A code trigger cannot read ${file.path} without its grammar. ${fix}`);
  }
  const root = astGrep.parse(file.language, file.source).root();
  return patterns.flatMap((pattern) => {
    const found = search(root, pattern);
    if (typeof found !== "string") return found.map(toMatch);
    // One glob often covers JavaScript and TypeScript, and `$A as any` simply cannot occur in the first.
    const isValidIn = (language: string): boolean => Array.isArray(search(astGrep.parse(language, "").root(), pattern));
    if (SCRIPTS.includes(file.language) && SCRIPTS.some(isValidIn)) return [];
    throw new Refusal(`The code pattern '${pattern}' is not one piece of ${file.language}, for ${file.path}: ${found}`);
  });
}

/** Its binary is an optional dependency of its own, so an install may have left that out. */
async function loadAstGrep(path: string): Promise<AstGrep> {
  try {
    return await import("@ast-grep/napi");
  } catch {
    const fix = "Install Soma again with its optional dependencies.";
    throw new Refusal(`A code trigger cannot read ${path} without the binary of @ast-grep/napi. ${fix}`);
  }
}

/** The matches, or why the pattern is invalid. */
function search(root: SgNode, pattern: string): SgNode[] | string {
  try {
    return root.findAll(pattern);
  } catch (error) {
    return error instanceof Error ? error.message : String(error);
  }
}

function toMatch(node: SgNode): CodeMatch {
  const { start, end } = node.range();
  return { firstLine: start.line + 1, lastLine: end.line + 1, text: node.text().replace(/\s*\n\s*/g, " ") };
}

function hasGrammar(astGrep: AstGrep, language: string): boolean {
  try {
    astGrep.parse(language, "");
    return true;
  } catch {
    return false;
  }
}

/**
 * ast-grep heeds only the first registration in a process, so every installed grammar is registered together.
 * They are looked for beside this package and never in the repository, where a change could supply its own.
 */
async function registerInstalledGrammars(astGrep: AstGrep): Promise<void> {
  const grammars: DynamicLangRegistrations = {};
  for (const language of Object.keys(PACKAGED)) {
    const name = `@ast-grep/lang-${language}`;
    try {
      grammars[language] = (await import(name)).default;
    } catch (error) {
      // A bundler may turn the import into a `require`, whose error has the second code.
      if (!hasCode(error, "ERR_MODULE_NOT_FOUND", "MODULE_NOT_FOUND")) throw error;
    }
  }
  astGrep.registerDynamicLanguage(grammars);
}
