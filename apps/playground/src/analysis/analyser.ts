/** Runs analyses in a worker, so that typing never waits. Only the last question asked is answered. */
import type { Analysis, Question } from "./analysis";

/** The bundle of worker.ts, which the build puts here. */
declare const WORKER_SCRIPT: string;

export interface Listener {
  onAnalysis(analysis: Analysis): void;
  onFault(message: string): void;
}

export class Analyser {
  readonly #url = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
  #idle: Worker | undefined;
  #busy: Worker | undefined;

  constructor(private readonly listener: Listener) {}

  ask(question: Question): void {
    this.cancel();
    this.#busy = this.#idle ?? this.#start();
    this.#idle = undefined;
    this.#busy.postMessage(question);
  }

  /** A busy worker reads no messages, so the only way to stop it is to end it. */
  cancel(): void {
    this.#busy?.terminate();
    this.#busy = undefined;
  }

  #start(): Worker {
    const worker = new Worker(this.#url);
    worker.addEventListener("message", ({ data }: MessageEvent<Analysis>) => {
      if (worker !== this.#busy) return;
      [this.#idle, this.#busy] = [worker, undefined];
      this.listener.onAnalysis(data);
    });
    worker.addEventListener("error", ({ message }) => this.listener.onFault(message));
    return worker;
  }
}
