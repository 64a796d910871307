/** The front end's phases, in order. */
import { normalize } from "pathe";
import { runChecks } from "./checks";
import { withoutEchoes, withoutNoise } from "./diagnostics/noise";
import { type Diagnostic, Reporter } from "./diagnostics/reporter";
import { inferEffects } from "./effects/infer";
import { declare } from "./model/declare";
import type { Program } from "./model/program";
import type { Files } from "./project/files";
import { loadModules } from "./project/imports";
import { findProject } from "./project/project";
import { resolve } from "./resolve/resolve";

export interface Checked {
  readonly program: Program;
  /** By file, then by position. */
  readonly diagnostics: readonly Diagnostic[];
  /** Whether all its files, `soma.toml` too, were found and parsed. The program may still have other errors. */
  readonly parsed: boolean;
}

/** Reads the program that starts at `entry`. Whatever the files hold, the result is a program and diagnostics. */
export function check(entry: string, files: Files): Checked {
  const reading = new Reporter();
  const project = findProject(normalize(entry), files, reading);
  const loaded = loadModules(normalize(entry), project, files, reading);
  const declarations = declare(loaded.modules.map(({ module }) => module));

  const checking = new Reporter();
  const resolution = resolve(declarations, checking);
  const effects = inferEffects(declarations, resolution.bodies);
  const program = {
    ...declarations,
    ...resolution,
    effects,
    imports: loaded.imports,
    directory: project.directory,
    manifest: project.manifest,
  };
  const isWhole = !loaded.incomplete && loaded.modules.every(({ damage }) => damage.length === 0);
  if (isWhole) runChecks(program, checking);

  const found = isWhole ? checking.diagnostics : withoutNoise(checking.diagnostics, loaded);
  const diagnostics = withoutEchoes(inReadingOrder([...reading.diagnostics, ...found], program));
  return {
    program: { ...program, valid: reading.errorCount + checking.errorCount === 0 },
    diagnostics,
    parsed: reading.errorCount === 0,
  };
}

function inReadingOrder(diagnostics: Diagnostic[], { modules }: Pick<Program, "modules">): Diagnostic[] {
  const order = new Map(modules.map(({ file }, index) => [file, index]));
  const rank = ({ code, span }: Diagnostic): number =>
    code === "diagnostics-omitted" ? modules.length : (order.get(span.file) ?? -1);
  return diagnostics.sort((a, b) => rank(a) - rank(b) || a.span.start - b.span.start);
}
