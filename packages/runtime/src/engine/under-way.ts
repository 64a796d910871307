/** Counts promises that have not settled, so that closing can wait for them. A Set of them would slow each request. */
export class UnderWay {
  #count = 0;
  readonly #waiting: (() => void)[] = [];

  add<Result>(work: Promise<Result>): Promise<Result> {
    this.#count++;
    work.then(this.#end, this.#end);
    return work;
  }

  async ended(): Promise<void> {
    if (this.#count > 0) await new Promise<void>((resume) => this.#waiting.push(resume));
  }

  readonly #end = (): void => {
    if (--this.#count === 0) for (const resume of this.#waiting.splice(0)) resume();
  };
}
