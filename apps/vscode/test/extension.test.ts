/** What the extension starts, and what its package holds. */
import { execFileSync } from "node:child_process";
import { join, normalize } from "node:path";
import { expect, test } from "vitest";
import { folder } from "../../cli/test/soma";
import { contributes, main } from "../package.json";
import { serverCommand } from "../src/command";

test("the server is the configured one, else the project's, else the one on PATH", () => {
  const installed = "node_modules/@soma/cli/dist/soma.js";
  const root = folder({ [installed]: "" });
  expect(serverCommand("soma-next", root)).toEqual({ command: "soma-next", args: ["lsp"] });
  expect(serverCommand("my bin/soma", root)).toEqual({ command: join(root, "my bin/soma"), args: ["lsp"] });
  expect(serverCommand("/opt/soma.js", root)).toEqual({ command: "node", args: ["/opt/soma.js", "lsp"] });
  expect(serverCommand("", root)).toEqual({ command: "node", args: [join(root, installed), "lsp"] });
  expect(serverCommand("", folder())).toEqual({ command: "soma", args: ["lsp"] });
  expect(serverCommand("", undefined)).toEqual({ command: "soma", args: ["lsp"] });
});

test("the package holds every file that the manifest names, and no source", () => {
  const cwd = join(import.meta.dirname, "..");
  const files = execFileSync("node_modules/.bin/vsce", ["ls", "--no-dependencies"], { cwd, encoding: "utf8" });
  const named = [main, contributes.grammars[0].path, contributes.languages[0].configuration].map(normalize);
  const papers = ["README.md", "dist/LICENSE.txt", "dist/third-party-notices.txt", "package.json"];
  expect(files.trim().split("\n").sort()).toEqual([...named, ...papers].sort());
});
