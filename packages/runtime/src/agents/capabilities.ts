/** Where a tool may send requests while a model is calling it. URLs are judged as `fetch` will read them. */
import { raise } from "../errors";
import { preview } from "../values/display";
import type { Confinement } from "./session";

export function assertUrlAllowed(confinement: Confinement, written: string): void {
  if (confinement.length === 0) return;
  const url = plainUrl(written);
  const refusing = confinement.find((capabilities) => !url || !capabilities.some((each) => allows(each, url)));
  if (refusing) raise("type", `capability denied: '${preview(written)}' matches none of ${refusing.join(", ")}`);
}

export function assertFilesAllowed(confinement: Confinement): void {
  if (confinement.length > 0) raise("type", "capability denied: a tool with capabilities may not use files");
}

/** Nothing for a URL that some server might read as another place than it seems to name. */
function plainUrl(written: string): URL | undefined {
  if (!URL.canParse(written)) return undefined;
  const url = new URL(written);
  const [beforeQuery = ""] = written.replace(/[\t\n\r]/g, "").split("?");
  const unescaped = beforeQuery.replace(/%(?:25)*(2e|2f|5c|3b)/gi, (_, hex) => decodeURIComponent(`%${hex}`));
  const climbs = unescaped
    .trimEnd()
    .split(/[/\\]/)
    .some((segment) => segment.split(";")[0] === "..");
  const hasUser = url.username !== "" || url.password !== "" || /^[^/\\]*[/\\]*[^/\\]*@/.test(beforeQuery);
  return climbs || hasUser || written.includes("#") ? undefined : url;
}

function allows(capability: string, url: URL): boolean {
  if (!capability.startsWith("net:")) return matchesPattern(capability, url);
  const place = capability.slice("net:".length);
  if (place === "*") return true;
  const [, scheme, host = "", prefix = ""] = /^(?:(\w+):\/\/)?([^/]*)(.*)$/s.exec(place) ?? [];
  const isHost = hostsOf(url).includes(host.toLowerCase()) || (!scheme && url.hostname === host.toLowerCase());
  const isScheme = !scheme || url.protocol === `${scheme.toLowerCase()}:`;
  return isScheme && isHost && (url.pathname + url.search).startsWith(prefix);
}

/** The parts match apart, so that a `*` in the host cannot reach into the path. */
function matchesPattern(pattern: string, url: URL): boolean {
  const [, scheme, host = "", path = ""] = /^([\w*]+):\/\/([^/]*)(.*)$/s.exec(pattern) ?? [];
  return (
    scheme !== undefined &&
    matchesGlob(`${scheme.toLowerCase()}:`, url.protocol) &&
    hostsOf(url).some((each) => matchesGlob(host.toLowerCase(), each)) &&
    matchesGlob(path || "/", path.includes("?") ? url.pathname + url.search : url.pathname)
  );
}

/** A default port may be written or left out. */
function hostsOf({ host, port, protocol }: URL): string[] {
  return port === "" ? [host, `${host}:${protocol === "https:" ? 443 : 80}`] : [host];
}

function matchesGlob(glob: string, text: string): boolean {
  const [first = "", ...rest] = glob.split("*");
  const last = rest.pop();
  if (last === undefined || !text.startsWith(first)) return text === glob;
  let position = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.slice(position).endsWith(last);
}
