/** `pnpm tarballs`: packs the command line and every library into tarballs/. */
import { rmSync } from "node:fs";
import { join, relative } from "node:path";
import { ROOT } from "../workspace";
import { COMMAND_LINE, LIBRARIES, pack } from "./pack";

const destination = join(ROOT, "tarballs");
rmSync(destination, { recursive: true, force: true });
for (const tarball of pack([COMMAND_LINE, ...LIBRARIES], destination)) console.log(relative(ROOT, tarball));
