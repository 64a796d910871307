/** Counts what a client has been sent and has not taken, so that one who stops reading cannot fill the memory. */

const MAX_EVENTS = 1024;
const MAX_BYTES = 64 * 2 ** 20;

export interface Channel {
  /** Calls back once the system has taken the text. */
  write(text: string, taken: () => void): void;
  drop(reason: string): void;
}

export class Backlog {
  #events = 0;
  #bytes = 0;
  #state: "open" | "in doubt" | "dropped" = "open";

  constructor(private readonly channel: Channel) {}

  send(text: string): void {
    if (this.#state === "dropped") return;
    const bytes = Buffer.byteLength(text);
    this.#events++;
    this.#bytes += bytes;
    this.channel.write(text, () => {
      this.#events--;
      this.#bytes -= bytes;
    });
    if (this.#state !== "open" || !this.#isFull()) return;
    // One commit may release many events at once, and they have not yet had the chance to leave.
    this.#state = "in doubt";
    setImmediate(() => this.#judge());
  }

  #isFull(): boolean {
    return this.#events >= MAX_EVENTS || (this.#events > 1 && this.#bytes >= MAX_BYTES);
  }

  #judge(): void {
    this.#state = this.#isFull() ? "dropped" : "open";
    if (this.#state === "dropped") this.channel.drop(`it is ${this.#events} events (${this.#bytes} bytes) behind`);
  }
}
