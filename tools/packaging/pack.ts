/** Packs the command line and the libraries, which must have been built. */
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "../workspace";

export const COMMAND_LINE = "apps/cli";

export const LIBRARIES: readonly string[] = readdirSync(join(ROOT, "packages"))
  .map((name) => `packages/${name}`)
  .filter((folder) => existsSync(join(ROOT, folder, "package.json")));

/** Gives the tarballs' paths. Only pnpm can pack these: it rewrites the manifest (.pnpmfile.cjs) and adds LICENSE. */
export function pack(folders: readonly string[], destination: string): string[] {
  const filters = folders.map((folder) => `--filter=./${folder}`);
  execFileSync("pnpm", [...filters, "pack", "--pack-destination", destination], { cwd: ROOT });
  return folders.map((folder) => {
    const { version } = JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8"));
    return join(destination, `soma-${basename(folder)}-${version}.tgz`);
  });
}
