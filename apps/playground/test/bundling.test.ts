/** The built libraries bundle for a browser as they are, and run with no global of Node's. */
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";

function bundle(contents: string) {
  const { outputFiles, warnings } = buildSync({
    stdin: { contents, resolveDir: import.meta.dirname },
    tsconfigRaw: {},
    bundle: true,
    write: false,
    platform: "browser",
    globalName: "bundled",
    logLevel: "silent",
    // The build's chunks import each other for their order alone. esbuild says so only outside node_modules.
    logOverride: { "ignored-bare-import": "silent" },
  });
  expect(warnings).toEqual([]);
  return outputFiles[0].text;
}

test("@soma/lang and @soma/verify need no shim of Node", async () => {
  const script = bundle(`
    export * as lang from "@soma/lang";
    export * as diagram from "@soma/lang/diagram";
    export * as formatter from "@soma/lang/format";
    export * as verifier from "@soma/verify";`);
  const { lang, diagram, formatter, verifier } = runInNewContext(`${script}; bundled`, { structuredClone });

  const files = lang.memoryFiles({
    "app.cell": 'use "lib/door"',
    "lib/door.cell": 'cell Door { state door { shut -> open } on push(id: String) { transition(id, "open") } }',
    "soma.toml": '[verify]\nnever = ["open"]',
  });
  const { program } = lang.check("app.cell", files);
  const report = await verifier.verify(program);
  expect(verifier.renderReport(report)).toContain("counterexample: shut → open");
  expect(diagram.drawMachine(program.machines[0], "svg")).toContain(">shut</text>");
  expect(formatter.format("app.cell", files).text).toBe('use "lib/door"\n');
});

test("an import of Node would be noticed", () => {
  expect(() => bundle('import "node:fs"')).toThrow('Could not resolve "node:fs"');
});
