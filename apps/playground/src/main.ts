/** The playground: it wires two editors to the analyser, and the analyser to the results. */
import { Analyser } from "./analysis/analyser";
import { FILES, type Remark, type Texts } from "./analysis/analysis";
import { EXAMPLES, FIRST_EXAMPLE } from "./examples";
import { byId } from "./page/dom";
import { Editor } from "./page/editor";
import { showAnalysis, showFault, showPending } from "./page/results";

const TYPING_PAUSE_MS = 150;

class Playground {
  readonly #editors = {
    "app.cell": new Editor("app.cell", FIRST_EXAMPLE["app.cell"], () => this.#onEdit()),
    "soma.toml": new Editor("soma.toml", FIRST_EXAMPLE["soma.toml"], () => this.#onEdit()),
  };
  readonly #analyser = new Analyser({
    onFault: showFault,
    onAnalysis: (analysis) => {
      for (const file of FILES) this.#editors[file].underline(analysis.remarks);
      showAnalysis(analysis, (remark, index) => this.#choose(remark, index));
    },
  });
  #pause: number | undefined;

  get texts(): Texts {
    return { "app.cell": this.#editors["app.cell"].text, "soma.toml": this.#editors["soma.toml"].text };
  }

  open(texts: Texts): void {
    for (const file of FILES) this.#editors[file].replace(texts[file]);
  }

  analyse(chosen?: number): void {
    showPending();
    this.#analyser.ask({ texts: this.texts, chosen });
  }

  #onEdit(): void {
    showPending();
    this.#analyser.cancel();
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.analyse(), TYPING_PAUSE_MS);
  }

  #choose({ place, trail }: Remark, index: number): void {
    for (const file of FILES) this.#editors[file].reveal(place);
    if (trail) this.analyse(index);
  }
}

const playground = new Playground();
playground.analyse();

const menu = byId("examples") as HTMLSelectElement;
menu.append(...[...EXAMPLES.keys()].map((name) => new Option(name)));
menu.addEventListener("change", () => playground.open(EXAMPLES.get(menu.value) ?? FIRST_EXAMPLE));

// Nothing is saved, so the browser asks before edits are lost.
addEventListener("beforeunload", (event) => {
  if (FILES.some((file) => playground.texts[file] !== EXAMPLES.get(menu.value)?.[file])) event.preventDefault();
});
