/** Files that remember what they answered, so that work done on them can tell when it is out of date. */
import type { Files } from "@soma/lang";

export class Snapshot implements Files {
  readonly #answers = new Map<string, { readonly ask: () => unknown; readonly answer: unknown }>();

  constructor(private readonly files: Files) {}

  /** Asks everything again. Not every editor reports changes on disk, and a stale `proven` would be a false one. */
  get isCurrent(): boolean {
    return [...this.#answers.values()].every(({ ask, answer }) => outcomeOf(ask) === answer);
  }

  read(path: string): string | undefined {
    this.#remember(`read ${path}`, () => this.files.read(path));
    return this.files.read(path);
  }

  list(path: string): readonly string[] | undefined {
    this.#remember(`list ${path}`, () => this.files.list(path)?.filter(isSource).join("/"));
    return this.files.list(path);
  }

  identify(path: string): string {
    return this.files.identify(path);
  }

  /** It comes before the read that is used, so a change between the two is seen as one. */
  #remember(question: string, ask: () => unknown): void {
    if (!this.#answers.has(question)) this.#answers.set(question, { ask, answer: outcomeOf(ask) });
  }
}

function isSource(name: string): boolean {
  return name.endsWith(".cell");
}

function outcomeOf(ask: () => unknown): unknown {
  try {
    return ask();
  } catch {
    return false;
  }
}
