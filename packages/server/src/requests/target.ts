/** The parts of a request's target, such as `/orders/7?full=true`. */
import { decodePath } from "@soma/runtime/hosting";

const NO_QUERY: ReadonlyMap<string, string> = new Map();
const SCHEME_AND_HOST = /^https?:\/\/[^/?]*/i;

/** Still percent-encoded, and without the first `prefixDepth` segments. */
export function pathOf(target: string, prefixDepth: number): string {
  const end = target.indexOf("?");
  const beforeQuery = end < 0 ? target : target.slice(0, end);
  const path = beforeQuery.startsWith("/") ? beforeQuery : beforeQuery.replace(SCHEME_AND_HOST, "") || "/";
  if (prefixDepth === 0) return path;
  return `/${path
    .split("/")
    .slice(1 + prefixDepth)
    .join("/")}`;
}

/** Of a repeated key, the last value is kept. */
export function queryOf(target: string): ReadonlyMap<string, string> {
  const start = target.indexOf("?");
  return start < 0 ? NO_QUERY : new Map(new URLSearchParams(target.slice(start)));
}

/** Each is decoded on its own, so `%2F` puts a slash into one. A slash at the end adds none. */
export function segmentsOf(path: string): string[] {
  const segments = path.slice(1, path.endsWith("/") ? -1 : undefined).split("/");
  return path.includes("%") ? segments.map((segment) => segment.split(/%2f/i).map(decodePath).join("/")) : segments;
}
