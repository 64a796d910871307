/** Writes the extension's client and grammar to dist/. */
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { writeNotices } from "../../tools/packaging/notices";
import { GRAMMAR } from "./src/grammar/grammar";

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.cjs",
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
writeNotices(Object.keys(metafile.inputs));
writeFileSync("dist/soma.tmLanguage.json", `${JSON.stringify(GRAMMAR, null, 2)}\n`);
copyFileSync("../../LICENSE", "dist/LICENSE.txt");
