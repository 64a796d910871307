/** `soma test`: runs the test cells at some paths, and reports each rule that fails. */
import { type Diagnostic, diagnosticToJson, findCellFiles, findPrograms, type Program } from "@soma/lang";
import { printable } from "@soma/lang/internal";
import { type RuleResult, runTests } from "@soma/runtime";
import { Exit, type ExitCode } from "../exit";
import { checkEntry, errorsIn, filesAt, named, orHere, printDiagnostics, withoutRepeats } from "../load";
import { counted, outputColours, placeOf, print, printJson, Refusal } from "../output";
import { hostFor, modelsFor } from "../runtime-options";

interface TestFlags {
  json?: boolean;
  live?: boolean;
  verbose?: boolean;
}

export async function test(paths: readonly string[], flags: TestFlags): Promise<ExitCode> {
  const { programs, errors } = programsToTest(orHere(paths));
  if (errors.length === 0 && programs.length === 0) {
    throw new Refusal(`there is no test cell in ${named(paths)}. Add one: cell test Name { rules { assert … } }`);
  }
  const host = hostFor({ json: flags.json, mayAsk: false });
  const results: RuleResult[] = [];
  for (const program of programs) {
    const ofProgram = await runTests(program, { live: flags.live, host, models: await modelsFor(program) });
    if (!flags.json) printResults(ofProgram, flags.verbose ?? false);
    for (const result of ofProgram) results.push(result);
  }
  const failed = results.filter(({ passed }) => !passed).length;
  const ok = failed + errors.length === 0;
  if (flags.json) {
    printJson({
      ok,
      passed: results.length - failed,
      failed,
      rules: results,
      diagnostics: errors.map(diagnosticToJson),
    });
  } else {
    printDiagnostics(errors);
    print(summary(results.length - failed, failed, errors.length));
  }
  return ok ? Exit.passed : Exit.failed;
}

/** In a folder, a file that is only a part of some program need not check on its own, unless it has tests. */
function programsToTest(paths: readonly string[]): { programs: Program[]; errors: Diagnostic[] } {
  const entries = new Set(filesAt(paths, findPrograms));
  const checked = filesAt(paths, findCellFiles)
    .map((file) => ({ file, ...checkEntry(file) }))
    .filter(({ file, program }) => entries.has(file) || hasTests(program));
  return {
    programs: checked.map(({ program }) => program).filter((program) => program.valid && hasTests(program)),
    errors: withoutRepeats(checked.flatMap(({ diagnostics }) => errorsIn(diagnostics))),
  };
}

function hasTests({ cells }: Program): boolean {
  return [...cells.values()].some(({ kind, imported }) => kind === "test" && !imported);
}

function printResults(results: readonly RuleResult[], verbose: boolean): void {
  const { bold, dim, green, red } = outputColours();
  for (const cell of new Set(results.map((result) => result.cell))) {
    const rules = results.filter((result) => result.cell === cell);
    const passed = rules.filter((rule) => rule.passed).length;
    const mark = passed === rules.length ? green("✓") : red("✗");
    print(
      `${mark} ${bold(cell)} ${dim(printable(rules[0]?.location.file ?? ""))}: ${passed} of ${rules.length} passed`,
    );
    for (const rule of rules) {
      if (verbose || !rule.passed) print(`  ${rule.passed ? green("✓") : red("✗")} ${printable(rule.rule)}`);
      if (!rule.passed) for (const line of explanation(rule)) print(`      ${printable(line)}`);
    }
  }
}

function explanation({ location, message, left, right, raised }: RuleResult): string[] {
  const origin = raised?.location;
  const isElsewhere = origin && (origin.file !== location.file || origin.line !== location.line);
  return [
    `${placeOf(location)}: ${message}`,
    ...(left === undefined ? [] : [`left:  ${left}`, `right: ${right}`]),
    ...(isElsewhere ? [`raised at ${placeOf(origin)}`] : []),
  ];
}

function summary(passed: number, failed: number, errors: number): string {
  const { green, red } = outputColours();
  const problems = [
    ...(errors > 0 ? [counted(errors, "check error")] : []),
    ...(failed > 0 ? [`${failed} failed`] : []),
  ];
  return `${problems.length > 0 ? red("TEST FAILED") : green("TEST OK")} — ${[...problems, `${passed} passed`].join(", ")}`;
}
