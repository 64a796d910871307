/** Reads any number of objects through one `git cat-file --batch`, with requests pipelined. */
import type { ChildProcessWithoutNullStreams } from "node:child_process";
import type { Socket } from "node:net";
import { type RawObject, SIZE_LIMIT } from "./port";
import { type GitProgram, gitFailure, startGit } from "./program";

interface Request {
  resolve(object: RawObject | undefined): void;
  reject(error: Error): void;
}

/** An answer whose bytes are still arriving. `remaining` counts the newline that ends it. */
interface Body {
  readonly type: string;
  readonly content: Buffer | undefined;
  remaining: number;
}

export class CatFile {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #closed: Promise<void>;
  readonly #waiting: Request[] = [];
  readonly #buffered: boolean;
  #unsent = "";
  #header = "";
  #body: Body | undefined;
  #failure: Error | undefined;

  /** `buffered` needs git 2.36. Without it git writes three times for each object, and each write wakes Node. */
  constructor(program: GitProgram, buffered = false) {
    let stderr = "";
    this.#buffered = buffered;
    this.#child = startGit(program, ["cat-file", ...(buffered ? ["--batch-command", "--buffer"] : ["--batch"])]);
    this.#child.stdout.on("data", (chunk: Buffer) => this.#receive(chunk));
    this.#child.stderr.on("data", (chunk: Buffer) => {
      stderr += chunk;
    });
    this.#child.on("error", (error) => this.#fail(error));
    this.#closed = new Promise((resolve) => {
      this.#child.on("close", () => resolve(this.#fail(gitFailure("cat-file", stderr || "the repository is closed"))));
    });
    this.#keepAlive(false);
  }

  readonly read = (id: string): Promise<RawObject | undefined> =>
    new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      if (this.#waiting.push({ resolve, reject }) === 1) this.#keepAlive(true);
      if (this.#unsent === "") setImmediate(() => this.#send());
      this.#unsent += this.#buffered ? `contents ${id}\n` : `${id}\n`;
    });

  async close(): Promise<void> {
    this.#child.stdin.end();
    this.#keepAlive(true);
    await this.#closed;
  }

  #send(): void {
    this.#child.stdin.write(this.#buffered ? `${this.#unsent}flush\n` : this.#unsent);
    this.#unsent = "";
  }

  #receive(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; ) {
      at = this.#body ? this.#readBody(this.#body, chunk, at) : this.#readHeader(chunk, at);
    }
  }

  #readHeader(chunk: Buffer, at: number): number {
    const end = chunk.indexOf(0x0a, at);
    this.#header += chunk.toString("latin1", at, end < 0 ? chunk.length : end);
    if (end < 0) return chunk.length;
    const [, type = "", sizeText] = this.#header.split(" ");
    const [start, size] = [end + 1, Number(sizeText)];
    this.#header = "";
    if (sizeText === undefined) {
      this.#answer(undefined);
    } else if (start + size < chunk.length) {
      this.#answer({ type, content: chunk.subarray(start, start + size) });
      return start + size + 1;
    } else {
      const content = type === "blob" && size > SIZE_LIMIT ? undefined : Buffer.allocUnsafe(size);
      this.#body = { type, content, remaining: size + 1 };
    }
    return start;
  }

  #readBody(body: Body, chunk: Buffer, at: number): number {
    const end = Math.min(chunk.length, at + body.remaining);
    if (body.content) chunk.copy(body.content, body.content.length + 1 - body.remaining, at, end);
    body.remaining -= end - at;
    if (body.remaining === 0) {
      this.#body = undefined;
      this.#answer({ type: body.type, content: body.content });
    }
    return end;
  }

  #answer(object: RawObject | undefined): void {
    this.#waiting.shift()?.resolve(object);
    if (this.#waiting.length === 0 && !this.#child.stdin.writableEnded) this.#keepAlive(false);
  }

  #fail(error: Error): void {
    this.#failure ??= error;
    for (const request of this.#waiting.splice(0)) request.reject(this.#failure);
  }

  /** An idle reader does not keep Node running, so a caller that forgets to close still exits. */
  #keepAlive(alive: boolean): void {
    const { stdout, stderr } = this.#child;
    for (const handle of [this.#child, stdout as Socket, stderr as Socket]) {
      if (alive) handle.ref();
      else handle.unref();
    }
  }
}
