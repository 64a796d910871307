/** A TypeScript project that uses each installed library: its README's example, and every path that it exports. */
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { LIBRARIES } from "./pack";
import { type Shell, StepFailed } from "./shell";

const TSCONFIG = {
  compilerOptions: { module: "nodenext", target: "es2023", strict: true, skipLibCheck: false, types: ["node"] },
};

export function useLibraries(project: Shell): void {
  const names = LIBRARIES.map((folder) => basename(folder));
  for (const name of names) {
    const read = (file: string): string => readFileSync(join(project.folder, "node_modules/@soma", name, file), "utf8");
    const imports = Object.keys(JSON.parse(read("package.json")).exports).map(
      (path, index) => `export * as entry${index} from "@soma/${name}${path.slice(1)}";\n`,
    );
    const example = /^```ts\n([\s\S]*?)^```$/m.exec(read("README.md"))?.[1];
    if (example === undefined) throw new StepFailed(`the README of @soma/${name} has no example`);
    writeFileSync(join(project.folder, `${name}.mts`), imports.join("") + example);
  }
  writeFileSync(join(project.folder, "tsconfig.json"), JSON.stringify(TSCONFIG));
  project.run(["node_modules/.bin/tsc"]);
  for (const name of names) project.run(["node", `${name}.mjs`]);
}
