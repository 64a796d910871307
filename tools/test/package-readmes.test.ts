/** The first `ts` block of each package's README runs as a user's script would: elsewhere, against the build. */
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../workspace";
import { blocksOf, folder, foldersIn, read, tsx } from "./support";

const PACKAGES = foldersIn("packages");
const PAGES = [
  ...PACKAGES.map((name) => [`packages/${name}/README.md`, name]),
  ["docs/providers.md", "runtime"],
  ["docs/embedding.md", "lang"],
];

test.each(PAGES)("the example in %s runs", (page, name) => {
  const example = blocksOf(read(page)).find(({ language }) => language === "ts")?.text ?? "";
  expect(example).toContain(`from "@soma/${name}`);

  const project = folder({ "example.mts": example });
  mkdirSync(join(project, "node_modules/@soma"), { recursive: true });
  for (const each of PACKAGES) symlinkSync(join(ROOT, "packages", each), join(project, "node_modules/@soma", each));
  // The language server's users bring their own connection.
  const protocol = "node_modules/vscode-languageserver";
  symlinkSync(join(ROOT, "packages/lsp", protocol), join(project, protocol));
  const { status, stderr } = tsx(project, ["example.mts"]);
  expect(status, stderr).toBe(0);
});
