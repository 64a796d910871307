/** The edits that cure a problem: those that the check offers, and those that follow from a finding. */
import { type Program, type Repair, type Span, walk } from "@soma/lang";
import { breakBefore, lineEndingOf } from "@soma/lang/internal";
import * as lsp from "vscode-languageserver";
import { distinct } from "../collections";
import { type Problem, problemsOf } from "../findings/diagnostics";
import { pathOf } from "../workspace/buffers";
import { workspaceEditOf } from "../workspace/edits";
import type { Workspace } from "../workspace/workspace";

export async function quickFixes(
  { textDocument, range }: lsp.CodeActionParams,
  workspace: Workspace,
): Promise<lsp.CodeAction[]> {
  const { buffers } = workspace;
  const id = buffers.identify(pathOf(textDocument.uri));
  const isAsked = ({ span, diagnostic: { range: marked } }: Problem): boolean =>
    marked.start.line <= range.end.line &&
    range.start.line <= marked.end.line &&
    buffers.identify(span.file.path) === id;
  const actions: lsp.CodeAction[] = [];
  for (const analysis of workspace.holding(pathOf(textDocument.uri))) {
    for (const problem of (await problemsOf(analysis, buffers)).filter(isAsked)) {
      const repair = problem.repair ?? addRequire(problem, analysis.program) ?? addTest(problem, analysis.program);
      if (!repair) continue;
      const edit = workspaceEditOf(repair.edits, buffers);
      actions.push({ title: repair.title, kind: lsp.CodeActionKind.QuickFix, diagnostics: [problem.diagnostic], edit });
    }
  }
  return distinct(actions, ({ edit }) => JSON.stringify(edit));
}

/** The verifier's advice, where it needs nothing else done first. */
const ADVICE = /; `(require .+)` would prove it/;

function addRequire({ finding, span }: Problem, program: Program): Repair | undefined {
  const [, advice] = ADVICE.exec(finding?.message ?? "") ?? [];
  if (!advice || !isStatement(span, program)) return undefined;
  const { file, start } = span;
  const text = `${advice} else refused${breakBefore(span)}`;
  return { title: `Add \`${advice}\``, edits: [{ span: { file, start, end: start }, text }] };
}

/** Whether the code is all of a statement between braces, so that another can go before it. */
function isStatement({ file, start, end }: Span, { bodies }: Program): boolean {
  let found = false;
  for (const { block } of bodies.filter(({ block }) => block.span.file === file)) {
    walk(block, (node) => {
      if (node.kind !== "block" || node.span.start === start) return;
      found ||= node.statements.some(({ span }) => span.start === start && span.end === end);
    });
  }
  return found;
}

/** Into the entry file, since the test cells of imported files are not run. */
function addTest({ finding }: Problem, { modules: [entry], cells }: Program): Repair | undefined {
  const test = finding?.counterexample && "calls" in finding.counterexample ? finding.counterexample.test : undefined;
  if (!test || !entry || cells.has(/^cell test (\w+)/m.exec(test)?.[1] ?? "")) return undefined;
  const { file } = entry;
  const text = `${file.text.endsWith("\n") ? "" : "\n"}\n${test.trimEnd()}\n`.replaceAll("\n", lineEndingOf(file));
  const span = { file, start: file.text.length, end: file.text.length };
  return { title: "Add the counterexample as a test", edits: [{ span, text }] };
}
