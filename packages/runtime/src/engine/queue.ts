/**
 * First in, first out. `Array.shift` copies a long array, and a Set that is emptied over and over keeps what has left
 * it alive until a full garbage collection.
 */
export class Queue<Item> {
  /** The oldest item is last. It is empty only if the queue is. */
  #front: Item[] = [];
  #back: Item[] = [];

  get size(): number {
    return this.#front.length + this.#back.length;
  }

  get first(): Item | undefined {
    return this.#front.at(-1);
  }

  push(item: Item): void {
    (this.#front.length === 0 ? this.#front : this.#back).push(item);
  }

  /** The queue must not be empty. */
  shift(): Item {
    const item = this.#front.pop() as Item;
    if (this.#front.length === 0) [this.#front, this.#back] = [this.#back.reverse(), this.#front];
    return item;
  }
}
