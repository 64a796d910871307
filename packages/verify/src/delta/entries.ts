/** The programs of one version of a repository. A program is checked only once something asks for it. */
import { type Checked, check, type Files } from "@soma/lang";
import type { Forms } from "./form";
import { type Layout, layoutOf, type Start } from "./layout";
import { type Folder, filesIn, nodeAt, readFolder, type Tree } from "./snapshot";
import { SomaFile } from "./soma-file";
import { Version } from "./version";

export class Entry implements Start {
  readonly path: string;
  readonly sources: readonly string[];
  readonly files: readonly string[];
  readonly mainOf: readonly string[];
  readonly home: string;
  readonly key: string;
  #checked: Checked | undefined;
  #version: Version | undefined;

  constructor(
    start: Start,
    private readonly texts: Files,
    private readonly forms: Forms,
  ) {
    this.path = start.path;
    this.sources = start.sources;
    this.files = start.files;
    this.mainOf = start.mainOf;
    this.home = start.home;
    this.key = start.key;
  }

  get isMain(): boolean {
    return this.mainOf.length > 0;
  }

  /** A command that searches a folder above it passes it over. */
  get isHidden(): boolean {
    return /(^|\/)(\.|node_modules\/)/.test(this.path);
  }

  get checked(): Checked {
    this.#checked ??= check(this.path, this.texts);
    return this.#checked;
  }

  get version(): Version {
    this.#version ??= new Version(this.checked.program, this.forms);
    return this.#version;
  }
}

interface Snapshot {
  readonly root: Folder;
  readonly layout: Layout;
}

/** Reads one version after another, and keeps only the last, from which the next takes all that has not changed. */
export class EntryReader {
  #last: Promise<Snapshot | undefined> = Promise.resolve(undefined);

  /** Whatever a command would start from: a file that nothing imports, a folder's entry, or a file with tests. */
  async entriesIn(tree: Tree, forms: Forms): Promise<Entry[]> {
    const reading = this.#last.then((earlier) => read(tree, earlier));
    this.#last = reading.catch(() => undefined);
    const { root, layout } = await reading;
    const texts = filesIn(root, ({ text }) => text);
    return layout.paths
      .filter((path) => layout.isProgram(path) || hasTests(nodeAt(root, path)))
      .map((path) => new Entry(layout.startAt(path), texts, forms));
  }
}

async function read(tree: Tree, earlier: Snapshot | undefined): Promise<Snapshot> {
  const root = await readFolder(tree, "", earlier?.root);
  return { root, layout: root.outline === earlier?.root.outline ? earlier.layout : layoutOf(root) };
}

function hasTests(node: Folder | SomaFile | undefined): boolean {
  return node instanceof SomaFile && node.hasTests;
}
