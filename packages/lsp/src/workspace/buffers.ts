/** The files as the editor shows them: the text of its open documents, over what is saved. */
import type { Files } from "@soma/lang";
import { basename, dirname, normalize } from "pathe";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";

/** A document that is not a file gets a folder of its own under this one, so that it is a program by itself. */
const NOWHERE = "/.soma-unsaved";

export function pathOf(uri: string): string {
  const { scheme, fsPath } = URI.parse(uri);
  if (scheme === "file") return normalize(fsPath);
  return `${NOWHERE}/${encodeURIComponent(uri)}/${isManifest(fsPath) ? "soma.toml" : "untitled.cell"}`;
}

export function isManifest(path: string): boolean {
  return basename(path) === "soma.toml";
}

export class Buffers implements Files {
  readonly #open = new Map<string, { readonly path: string; readonly document: TextDocument }>();

  constructor(private readonly saved: Files) {}

  get paths(): string[] {
    return [...this.#open.values()].map(({ path }) => path);
  }

  /** To be called when documents open or close, and when files appear, which can change what a path leads to. */
  track(documents: readonly TextDocument[]): void {
    this.#open.clear();
    for (const document of documents) {
      const path = pathOf(document.uri);
      this.#open.set(this.identify(path), { path, document });
    }
  }

  documentAt(path: string): TextDocument | undefined {
    return this.#open.get(this.identify(path))?.document;
  }

  /** An open document keeps the editor's own spelling of its address. */
  uriOf(path: string): string {
    return this.documentAt(path)?.uri ?? URI.file(path).toString();
  }

  /** An editor drops the byte order mark when it opens a file, and counts columns without it. */
  read(path: string): string | undefined {
    return this.documentAt(path)?.getText() ?? this.saved.read(path)?.replace(/^\uFEFF/, "");
  }

  list(folder: string): readonly string[] | undefined {
    const saved = this.saved.list(folder);
    const open = this.paths.filter((path) => dirname(path) === folder).map((path) => basename(path));
    return open.length === 0 ? saved : [...new Set([...(saved ?? []), ...open])];
  }

  identify(path: string): string {
    return this.saved.identify(path);
  }
}
