/** What is packed. `pnpm test:install` goes on to install it, which is too slow for here. */
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { beforeAll, describe, expect, test } from "vitest";
import { BASE, CHEAT, pullRequest, SKIP } from "../../apps/cli/test/concerns/project";
import { GIT_ENV } from "../../test-repos/build";
import { concern } from "../../test-repos/concern";
import { COMMAND_LINE, LIBRARIES, pack } from "../packaging/pack";
import { ROOT } from "../workspace";
import { folder, read } from "./support";

const manifestOf = (path: string) => JSON.parse(read(join(path, "package.json")));

const PACKED = [COMMAND_LINE, ...LIBRARIES];
let tarballs: string[];

beforeAll(() => {
  const destination = mkdtempSync(join(tmpdir(), "soma-"));
  tarballs = pack(PACKED, destination);
  return () => rmSync(destination, { recursive: true });
});

test.each(PACKED)("%s packs whole, and passes publint", async (path) => {
  const cwd = folder();
  execFileSync("tar", ["-xzf", tarballs[PACKED.indexOf(path)]], { cwd });
  const pkgDir = join(cwd, "package");
  expect(readdirSync(pkgDir).sort()).toEqual(["LICENSE", "README.md", "dist", "package.json"]);

  const { messages, pkg } = await publint({ pkgDir, pack: false, level: "warning" });
  expect(messages.map((message) => formatMessage(message, pkg, { color: false }))).toEqual([]);
  expect(JSON.stringify(pkg)).not.toMatch(/workspace:|@soma\/source|\.\/src\//);
  expect(pkg).toMatchObject({ license: "MIT", engines: manifestOf(".").engines, version: manifestOf(".").version });
  if (path === COMMAND_LINE) {
    expect(Object.keys(pkg.bin).sort()).toEqual(["cns", "soma", "soma-serve"]);
    expect(Object.keys(pkg.dependencies).filter((name) => name.startsWith("@soma/"))).toEqual([]);
    expect(readFileSync(join(pkgDir, "dist/third-party-notices.txt"), "utf8")).toMatch(
      /== commander .*\n[^=]*Copyright/,
    );
  } else {
    expect(pkg.exports).toHaveProperty(["."]);
    for (const conditions of Object.values(pkg.exports)) expect(Object.keys(conditions)).toEqual(["types", "default"]);
  }
});

test("the repository installs from git as what the command line's tarball installs", () => {
  const [root, cli] = [manifestOf("."), manifestOf(COMMAND_LINE)];
  expect(root.dependencies).toEqual(cli.dependencies);
  expect(root.optionalDependencies).toEqual(cli.optionalDependencies);
  expect(root.files).toEqual(cli.files.map((path) => join(COMMAND_LINE, path)));
  const bins = Object.entries(cli.publishConfig.bin).map(([name, path]) => [name, `./${join(COMMAND_LINE, path)}`]);
  expect(root.bin).toEqual(Object.fromEntries(bins));
  expect(JSON.stringify(root), "npm cannot read these").not.toMatch(/"(workspace|catalog):/);
});

describe("without its native addons", () => {
  function bareSoma(cwd: string) {
    const installed = folder();
    cpSync(join(ROOT, COMMAND_LINE, "dist"), installed, { recursive: true });
    cpSync(join(ROOT, "node_modules/re2js"), join(installed, "node_modules/re2js"), {
      recursive: true,
      dereference: true,
    });
    return (words: string) =>
      spawnSync(process.execPath, [join(installed, "soma.js"), ...words.split(" ")], {
        cwd,
        env: GIT_ENV,
        encoding: "utf8",
      });
  }

  test("what stores nothing works, and the rest says what is missing", () => {
    const soma = bareSoma(folder());
    for (const words of ["init", "check", "verify", "test"]) expect(soma(words).status, words).toBe(0);
    for (const words of ["run open x", "serve --port 0", "data audit"]) {
      const { status, stderr } = soma(words);
      expect(stderr, words).toMatch(/^error.*needs the package better-sqlite3.*Install Soma again.*\n$/);
      expect(status, words).toBe(1);
    }
  });

  test("the gate judges, but refuses a code trigger rather than pass it", () => {
    expect(bareSoma(pullRequest(CHEAT).root)("concerns check --check").status).toBe(1);
    const { root } = pullRequest(CHEAT, { ...BASE, [SKIP]: concern({ when: { code: "it.skip($$$)" } }) });
    expect(bareSoma(root)("concerns check --check")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("without the binary of @ast-grep/napi"),
    });
  });
});
