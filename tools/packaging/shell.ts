/** Runs the steps of a trial, as a user's shell would, and says how each went. */
import { spawnSync } from "node:child_process";
import { delimiter } from "node:path";
import { ROOT } from "../workspace";

export class StepFailed extends Error {}

interface Expected {
  readonly exit?: number;
  /** On either stream. */
  readonly prints?: RegExp;
}

export class Shell {
  constructor(
    readonly folder: string,
    private readonly env: NodeJS.ProcessEnv = usersEnvironment(),
  ) {}

  in(folder: string): Shell {
    return new Shell(folder, this.env);
  }

  with(variables: NodeJS.ProcessEnv): Shell {
    return new Shell(this.folder, { ...this.env, ...variables });
  }

  withPrograms(folder: string): Shell {
    return this.with({ PATH: `${folder}${delimiter}${this.env.PATH}` });
  }

  run([program = "", ...args]: readonly string[], { exit = 0, prints = /^/ }: Expected = {}): void {
    const command = [program, ...args].join(" ");
    const result = spawnSync(program, args, { cwd: this.folder, env: this.env, encoding: "utf8" });
    const output = result.error?.message ?? result.stdout + result.stderr;
    if (result.status !== exit || !prints.test(output)) {
      const expected = `exit with ${exit} and print ${prints}`;
      throw new StepFailed(`\`${command}\` should ${expected}, but exited with ${result.status}:\n${output}`);
    }
    passed(command);
  }
}

export function passed(step: string): void {
  console.log(`  ✓ ${step}`);
}

/** Without what leads back to the checkout: its programs, its modules, and the settings that pnpm hands to scripts. */
function usersEnvironment(): NodeJS.ProcessEnv {
  const isUsers = ([name]: readonly [string, unknown]): boolean =>
    !/^(npm_|pnpm_|PNPM_|SOMA_|NODE_PATH$|INIT_CWD$)/.test(name);
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !folder.startsWith(ROOT));
  return { ...Object.fromEntries(Object.entries(process.env).filter(isUsers)), PATH: folders.join(delimiter) };
}
