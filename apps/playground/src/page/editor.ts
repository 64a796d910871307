/** One file in CodeMirror, with the remarks about it underlined. */
import { HighlightStyle, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import type { FileName, Place, Remark } from "../analysis/analysis";
import { byId } from "./dom";
import { SOMA } from "./highlighting";

const LANGUAGES = { "app.cell": SOMA, "soma.toml": StreamLanguage.define(toml) } as const;

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.atom, tags.operator], class: "keyword" },
  { tag: tags.comment, class: "comment" },
  { tag: tags.string, class: "string" },
  { tag: [tags.number, tags.typeName], class: "constant" },
  { tag: tags.standard(tags.variableName), class: "builtin" },
  { tag: tags.function(tags.variableName), class: "handler" },
]);

/** What is proven is listed, but not underlined. */
const SEVERITIES: Readonly<Record<Remark["kind"], Diagnostic["severity"] | undefined>> = {
  error: "error",
  failed: "error",
  warning: "warning",
  unproven: "warning",
  note: "info",
  proven: undefined,
};

export class Editor {
  readonly #view: EditorView;

  constructor(
    private readonly file: FileName,
    text: string,
    onEdit: () => void,
  ) {
    const extensions = [
      basicSetup,
      LANGUAGES[file],
      indentUnit.of("    "),
      syntaxHighlighting(COLOURS),
      lintGutter(),
      EditorView.contentAttributes.of({ "aria-label": file }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit()),
    ];
    this.#view = new EditorView({ doc: text, extensions, parent: byId(file) });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** As an edit, so that undo brings the old text back. */
  replace(insert: string): void {
    const changes = { from: 0, to: this.#view.state.doc.length, insert };
    this.#view.dispatch({ changes, selection: { anchor: 0 }, scrollIntoView: true });
  }

  /** The remarks must be about the text as it is now. */
  underline(remarks: readonly Remark[]): void {
    const diagnostics = remarks.flatMap(({ kind, title, message, fix, place: { file, from, to } }): Diagnostic[] => {
      const severity = SEVERITIES[kind];
      if (file !== this.file || !severity) return [];
      return [{ from, to, severity, source: title, message: fix ? `${message}\n${fix}` : message }];
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  reveal({ file, from, to }: Place): void {
    if (file !== this.file) return;
    this.#view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.#view.focus();
  }
}
