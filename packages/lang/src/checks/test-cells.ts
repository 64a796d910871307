/** Tests that could not fail, or that would test something other than the program. */
import { BUILTINS } from "../builtins/table";
import type { Reporter } from "../diagnostics/reporter";
import { type Cell, type Handler, qualifiedName, type ResolvedProgram, rulesIn } from "../model/program";
import type * as syntax from "../syntax/tree";

export function checkTestCells(program: ResolvedProgram, reporter: Reporter): void {
  for (const cell of program.cells.values()) {
    const rules = rulesIn(cell.syntax);
    const assertion = rules.find(({ kind }) => kind === "assert" || kind === "assert_fails" || kind === "property");
    if (cell.kind !== "test") {
      if (assertion) reporter.report("test-rule-outside-test", assertion.span, { name: cell.name });
      continue;
    }
    if (!assertion) reporter.report("test-without-assertion", cell.syntax.name.span, { name: cell.name });
    for (const handler of cell.handlers.values()) checkHelperName(handler, program, reporter);
    for (const rule of rules) if (rule.kind === "mock") checkMock(rule, cell, program, reporter);
  }
}

function checkHelperName({ name, syntax }: Handler, program: ResolvedProgram, reporter: Reporter): void {
  const handler = program.handlersByName.get(name)?.[0];
  if (!handler && !BUILTINS.has(name)) return;
  const hidden = handler ? `the handler \`${qualifiedName(handler)}\`` : `the builtin \`${name}\``;
  const related = handler ? [{ message: "that handler is declared here", span: handler.syntax.name.span }] : [];
  reporter.report("test-handler-hides", syntax.name.span, { name, hidden }, { related });
}

function checkMock(mock: syntax.MockRule, test: Cell, program: ResolvedProgram, reporter: Reporter): void {
  const report = (kind: string, name: string, { text, span }: syntax.Identifier, candidates: Iterable<string>): void =>
    reporter.report("mock-target-unknown", span, { kind, name }, { misspelt: { word: text, candidates } });
  const name = mock.name.text;
  if (!mock.cell) {
    if (program.handlersByName.has(name) || test.handlers.has(name) || BUILTINS.has(name)) return;
    report("handler or builtin", name, mock.name, mockableNames(program));
    return;
  }
  const cell = program.cells.get(mock.cell.text);
  if (!cell) report("cell", mock.cell.text, mock.cell, program.cells.keys());
  else if (!cell.handlers.has(name)) report("handler", `${cell.name}.${name}`, mock.name, cell.handlers.keys());
}

function* mockableNames(program: ResolvedProgram): Iterable<string> {
  yield* program.handlersByName.keys();
  yield* BUILTINS.keys();
}
