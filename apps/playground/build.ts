/** Writes the page to dist/. It also opens from a file, so its script is no module and carries the worker as text. */
import { rmSync } from "node:fs";
import { type BuildOptions, build } from "esbuild";
import { writeNotices } from "../../tools/packaging/notices";

const FOR_BROWSERS = {
  bundle: true,
  minify: true,
  metafile: true,
  platform: "browser",
  conditions: ["@soma/source", "module"],
} satisfies BuildOptions;

rmSync("dist", { recursive: true, force: true });
const worker = await build({ ...FOR_BROWSERS, entryPoints: ["src/analysis/worker.ts"], write: false });
const page = await build({
  ...FOR_BROWSERS,
  entryPoints: { index: "src/index.html", playground: "src/main.ts", style: "src/style.css" },
  outdir: "dist",
  loader: { ".html": "copy", ".cell": "text", ".toml": "text" },
  define: { WORKER_SCRIPT: JSON.stringify(worker.outputFiles[0]?.text) },
});
writeNotices(Object.keys({ ...worker.metafile.inputs, ...page.metafile.inputs }));
