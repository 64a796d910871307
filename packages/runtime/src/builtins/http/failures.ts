/** An HTTP call that fails gives `{error, kind, status, body}` rather than raising. */
import { layoutOf, SomaMap } from "../../values/map";
import type { Value } from "../../values/value";

const FAILURE = layoutOf(["error", "kind", "status", "body"]);

/** What a server's `fetch` rejects with for its own address: the request would wait for the lock that its sender holds. */
export class SelfCall extends Error {}

export function httpFailure(kind: string, detail: string, status = 0, body: Value = null): SomaMap {
  return new SomaMap(FAILURE, [`${kind}: ${detail}`, kind, status, body]);
}

/** For `mock http_get error "timeout: …"`, where the kind `status_503` stands for an answer with that status. */
export function mockedHttpFailure(text: string): Value {
  const [, kind = text, detail = text] = /^(\w+): ?(.*)$/s.exec(text) ?? [];
  const status = /^status_(\d{3})$/.exec(kind)?.[1];
  return status ? httpFailure("http_status", detail, Number(status), detail) : httpFailure(kind, detail);
}

/** For a call that a test has not scripted. */
export function refusedHttpCall(): Value {
  return httpFailure("refused", "tests do not reach the network; script this call with mock, or run with --live");
}
