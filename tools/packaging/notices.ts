/** The licences of the packages that a bundle holds, which ask to travel with their code. */
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

/** Writes dist/third-party-notices.txt. `inputs` are the paths of the bundled files. */
export function writeNotices(inputs: readonly string[]): void {
  const folders = new Set(inputs.flatMap((path) => PACKAGE_FOLDER.exec(path.replace(/^[^/]+:/, ""))?.[0] ?? []));
  mkdirSync("dist", { recursive: true });
  writeFileSync("dist/third-party-notices.txt", [...folders].map(noticeOf).sort().join("\n\n"));
}

function noticeOf(folder: string): string {
  const read = (file: string): string => readFileSync(join(folder, file), "utf8").trim();
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  return [`==== ${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
}
