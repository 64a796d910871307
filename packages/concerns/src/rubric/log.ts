/** Appends to the verdict log. */
import { mkdir, open } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Project } from "../files/project";
import { diskTree } from "../files/tree";
import { VERDICT_LOG } from "../files/verdicts";
import { excludeGenerated, generatedFile } from "../files/workspace";
import type { Git } from "../git/repository";

export interface LoggedVerdict {
  readonly ts: string;
  readonly concern_id: string;
  readonly delta_sha: string;
  readonly question: string;
  readonly pass: boolean;
  readonly reason: string;
  readonly model: string;
}

/** One synced write, so that the lines of two runs never mix. */
export async function appendVerdicts(git: Git, project: Project, verdicts: readonly LoggedVerdict[]): Promise<void> {
  const path = join(git.root, await generatedFile(diskTree(git.root), project, VERDICT_LOG));
  await excludeGenerated({ git, project });
  await mkdir(dirname(path), { recursive: true });
  const file = await open(path, "a+");
  try {
    // Another tool, or an editor, may have left the last line without its ending.
    const { size } = await file.stat();
    const { buffer: last } = await file.read(Buffer.from("\n"), 0, 1, Math.max(0, size - 1));
    const lines = verdicts.map((verdict) => `${JSON.stringify(verdict)}\n`).join("");
    await file.appendFile(last.toString() === "\n" ? lines : `\n${lines}`);
    await file.sync();
  } finally {
    await file.close();
  }
}
