/** The attributes of agents and tools, and the options of `think`. */
import { THINK_OPTIONS } from "../builtins/options";
import { literalItems } from "../cost/literals";
import type { Reporter } from "../diagnostics/reporter";
import { modelNameOf, modelOf } from "../model/agents";
import { type CallSite, isThinking } from "../model/body";
import type { Cell, ResolvedProgram } from "../model/program";
import type * as syntax from "../syntax/tree";
import { isExpectedToFail } from "./check";
import { checkOptions, hasEvidentType, mayBeString, writtenOptions } from "./options";
import { listed } from "./wording";

const ATTRIBUTES = { "an agent": ["model", "skill"], "a tool": ["capability", "capabilities"] } as const;

export function checkAgents(program: ResolvedProgram, reporter: Reporter): void {
  for (const cell of program.cells.values()) {
    checkAttributes(cell.syntax.attributes, "an agent", reporter);
    for (const member of cell.face) if (member.kind === "tool") checkAttributes(member.settings, "a tool", reporter);
    checkModelName(cell, program, reporter);
  }
  for (const site of program.calls.values()) {
    if (isThinking(site) && !isExpectedToFail(site)) checkThink(site, program, reporter);
  }
}

function checkAttributes(written: readonly syntax.Setting[], owner: keyof typeof ATTRIBUTES, reporter: Reporter): void {
  const candidates: readonly string[] = ATTRIBUTES[owner];
  for (const { text: name, span } of written.map((attribute) => attribute.name)) {
    if (candidates.includes(name)) continue;
    const values = { owner, name, known: listed(candidates, candidates.length) };
    reporter.report("attribute-unknown", span, values, { misspelt: { word: name, candidates } });
  }
}

function checkModelName(cell: Cell, { manifest: { models } }: ResolvedProgram, reporter: Reporter): void {
  const name = modelNameOf(cell);
  const written = cell.syntax.attributes.find((attribute) => attribute.name.text === "model")?.values[0];
  if (name === undefined || !written || models.has(name)) return;
  reporter.report("model-unknown", written.span, { name }, { misspelt: { word: name, candidates: models.keys() } });
}

function checkThink(site: CallSite, program: ResolvedProgram, reporter: Reporter): void {
  const [, second, third] = site.arguments;
  const last = third ?? second;
  if (!last) return;
  if (hasEvidentType(last) && last.kind !== "unit" && (third || !mayBeString(last))) {
    reporter.report("option-invalid", last.span, { name: "options", expected: "a Map" });
  }
  const options = checkOptions(site, writtenOptions(last, program) ?? [], THINK_OPTIONS, program, reporter);
  const namesUnder = (option: string): syntax.StringLiteral[] =>
    literalItems(options.get(option)?.value, program)?.filter((item) => item.kind === "string") ?? [];
  checkToolNames(namesUnder("tools_allowed"), site, reporter);
  checkRequirements(namesUnder("requires"), site.body.cell, program, reporter);
}

function checkToolNames(written: readonly syntax.StringLiteral[], site: CallSite, reporter: Reporter): void {
  if (written.length === 0) return;
  const candidates = new Set(site.dispatches.map(({ name }) => name));
  for (const { value: name, span } of written) {
    if (candidates.has(name)) continue;
    const values = { cell: site.body.cell.name, name };
    reporter.report("tool-unknown", span, values, { misspelt: { word: name, candidates } });
  }
}

function checkRequirements(
  written: readonly syntax.StringLiteral[],
  cell: Cell,
  { manifest }: ResolvedProgram,
  reporter: Reporter,
): void {
  const model = modelOf(cell, manifest);
  const table = model === manifest.agent ? "[agent]" : `[models.${modelNameOf(cell)}]`;
  for (const { value: name, span } of written) {
    if (model.capabilities.includes(name)) continue;
    const misspelt = { word: name, candidates: model.capabilities };
    reporter.report("model-lacks-capability", span, { name, table }, { misspelt });
  }
}
