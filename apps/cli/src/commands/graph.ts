/** `soma graph`: one machine as a diagram, with a counterexample on it if asked. */
import { writeFileSync } from "node:fs";
import { basename, extname } from "node:path";
import type { Machine, Program } from "@soma/lang";
import { type DiagramFormat, DiagramTooLargeError, drawMachine } from "@soma/lang/diagram";
import { type Finding, verify } from "@soma/verify";
import { Exit, type ExitCode } from "../exit";
import { loadValid, printDiagnostics, soleEntryAt } from "../load";
import { choicesFor, machinesOf, onlyOne } from "../machines";
import { counted, print, printAside, Refusal } from "../output";
import { siblingLoader } from "../siblings";

interface Options {
  readonly cell?: string;
  readonly format?: DiagramFormat;
  readonly output?: string;
  readonly counterexample?: string | true;
}

const FORMATS_BY_EXTENSION: ReadonlyMap<string, DiagramFormat> = new Map([
  [".svg", "svg"],
  [".dot", "dot"],
  [".gv", "dot"],
]);

const DRAWN_BY_GRAPHVIZ = [".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf"];

export async function graph(path: string | undefined, options: Options): Promise<ExitCode> {
  const { cell, output, counterexample } = options;
  const program = loadValid(soleEntryAt(path));
  const machines = machinesOf(program, cell);
  const breach = counterexample === undefined ? undefined : await findBreach(program, machines, counterexample);
  const machine = onlyOne(machines.filter(({ cell }) => !breach || cell.name === breach.cell));
  const format = options.format ?? formatOf(output ?? "");
  const diagram = draw(machine, format, breach);
  if (output === undefined) print(diagram.trimEnd());
  else save(output, diagram);
  if (breach) printAside(`Highlighted for ${breach.property}: ${breach.message}`);
  else if (counterexample) printAside("There is no counterexample to highlight.");
  return Exit.passed;
}

function formatOf(output: string): DiagramFormat {
  const extension = extname(output).toLowerCase();
  if (!DRAWN_BY_GRAPHVIZ.includes(extension)) return FORMATS_BY_EXTENSION.get(extension) ?? "mermaid";
  const command = `soma graph --format dot | dot -T${extension.slice(1)}`;
  throw new Refusal(`a ${extension} file needs Graphviz: \`${command}\`. Or write an .svg file.`, Exit.refused);
}

async function findBreach(
  program: Program,
  machines: readonly Machine[],
  property: string | true,
): Promise<Finding | undefined> {
  const { findings, errors } = await verify(program, { siblings: () => siblingLoader()(program) });
  printDiagnostics(errors);
  if (errors.length > 0) throw new Refusal(`\`soma.toml\` has ${counted(errors.length, "error")}.`);
  const cells = new Set(machines.map(({ cell }) => cell.name));
  const judged = findings.filter(({ cell, verdict }) => cells.has(cell) && verdict !== "note");
  const asked = judged.filter((finding) => property === true || finding.property === property);
  if (property === true || asked.length > 0) return asked.find(({ counterexample }) => counterexample);
  const properties = [...new Set(judged.map((finding) => finding.property))];
  throw new Refusal(`no property \`${property}\` is checked here. ${choicesFor(property, properties)}`, Exit.refused);
}

function draw(machine: Machine, format: DiagramFormat, breach: Finding | undefined): string {
  const highlight = breach?.counterexample && "path" in breach.counterexample ? breach.counterexample : undefined;
  try {
    return drawMachine(machine, format, { highlight });
  } catch (error) {
    throw error instanceof DiagramTooLargeError ? new Refusal(`${error.message}.`) : error;
  }
}

function save(path: string, diagram: string): void {
  if (/\.cell$|^soma\.toml$/i.test(basename(path))) {
    throw new Refusal(`\`${path}\` is the name of a source file. Give the diagram another name.`, Exit.refused);
  }
  try {
    writeFileSync(path, diagram);
  } catch (error) {
    throw new Refusal(`cannot write \`${path}\`: ${(error as Error).message}`);
  }
}
