/** One operation against an HTTP storage service. Nothing is retried, since a write that failed may have landed. */
import { readBody } from "../builtins/http/body";
import { raise } from "../errors";
import { preview } from "../values/display";
import { fromJson } from "../values/json";
import type { SomaMap } from "../values/map";
import { storageError } from "./provider";
import { asObject } from "./shapes";

export interface HttpProviderOptions {
  /** Sent with every request, such as `authorization`. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Milliseconds for each request, with its whole reply. 30 000 by default. */
  readonly timeout?: number;
  readonly fetch?: typeof fetch;
}

export const MAX_BODY_BYTES = 16 * 2 ** 20;

export class HttpService {
  readonly #base: URL;

  constructor(
    base: string,
    private readonly options: HttpProviderOptions,
  ) {
    if (!/^https?:\/\//i.test(base) || !URL.canParse(base)) {
      raise("type", "a provider's address must be a URL that starts with http:// or https://");
    }
    this.#base = new URL(base);
    if (this.#base.username || this.#base.password)
      raise("type", "a provider's address cannot hold a user or password");
  }

  /** Whatever goes wrong, in `read` too, is a `storage` error that names the operation. */
  async call<Result>(operation: string, body: string, read: (reply: SomaMap) => Result): Promise<Result> {
    const url = new URL(this.#base);
    url.pathname = `${url.pathname.replace(/\/$/, "")}/${operation}`;
    try {
      const reply = asObject(fromJson(await this.#post(url, body), undefined));
      const error = reply.get("error") ?? null;
      if (error !== null) raise("storage", `the service reported an error: ${preview(error)}`);
      return read(reply);
    } catch (error) {
      throw storageError(`POST ${url.origin}${url.pathname}`, error);
    }
  }

  async #post(url: URL, body: string): Promise<string> {
    const { timeout = 30_000, fetch: send = fetch } = this.options;
    const headers = new Headers(this.options.headers);
    headers.set("content-type", "application/json");
    const signal = AbortSignal.timeout(timeout);
    try {
      const response = await send(url, { method: "POST", headers, body, signal, redirect: "manual" });
      const bytes = (await readBody(response, MAX_BODY_BYTES)) ?? raise("storage", "the reply is over 16 MiB");
      if (!response.ok) raise("storage", `the service answered ${response.status} ${preview(bytes.toString())}`.trim());
      return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch (error) {
      if (signal.aborted) raise("storage", `no full reply within ${timeout} ms`);
      throw error;
    }
  }
}
