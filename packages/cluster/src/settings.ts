/** What a node is called and how it reaches NATS, from its options and `soma.toml`. */
import { readFileSync } from "node:fs";
import { parse, resolve } from "node:path";
import { unescape as unescaped } from "node:querystring";
import { type ConnectionOptions, credsAuthenticator } from "@nats-io/transport-node";
import type { HostedRuntime } from "@soma/runtime/hosting";

type Program = HostedRuntime["program"];

/** Why a node cannot join, in words for whoever started it. Waiting would not help. */
export class ClusterError extends Error {
  override readonly name = "ClusterError";
}

/** Messages may hold text that another process chose. */
export interface ClusterLog {
  info(message: string): void;
  warn(message: string): void;
}

/** The servers of one NATS system. */
export interface Destination {
  /** Without any password, for messages. */
  readonly shown: string;
  readonly options: ConnectionOptions;
}

const LONGEST_NAME_BYTES = 64;

export function clusterNameOf({ manifest, modules: [entry] }: Program): string {
  const name = manifest.cluster.name ?? manifest.package.name ?? parse(entry?.file.path ?? "").name;
  return checkedName(name, "the cluster's name", "Set `name` under [cluster] in soma.toml");
}

export function checkedName(name: string, what: string, fix: string): string {
  if (/^\P{Cc}+$/u.test(name) && Buffer.byteLength(name) <= LONGEST_NAME_BYTES) return name;
  throw new ClusterError(
    `${what} must be 1 to ${LONGEST_NAME_BYTES} bytes of text, not ${JSON.stringify(name)}. ${fix}.`,
  );
}

/** A name as one word of a subject, a stream's name or a bucket's key. No two names give the same. */
export function tokenOf(name: string): string {
  return name.replace(/[^A-Za-z0-9-]/gu, (other) => Buffer.from(other).toString("hex").replace(/../g, "_$&"));
}

export function nameOfToken(token: string): string {
  return token.replace(/(_[0-9a-f]{2})+/g, (bytes) => Buffer.from(bytes.replaceAll("_", ""), "hex").toString());
}

export function destinationOf(addresses: readonly string[], program: Program): Destination {
  const urls = addresses.map(urlOf);
  const login = urls.find(({ username }) => username !== "");
  return {
    shown: urls.map(({ protocol, host }) => `${protocol}//${host}`).join(", "),
    options: {
      servers: urls.map(({ host }) => host),
      // The client reads neither a scheme nor a login from an address.
      ...(urls.some(({ protocol }) => protocol === "tls:") && { tls: {} }),
      ...(login ? loginOf(login) : credentialsOf(program)),
    },
  };
}

function urlOf(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url?.hostname && ["nats:", "tls:"].includes(url.protocol)) return url;
  const shown = address.replace(/[^/]*@/, "");
  throw new ClusterError(`\`${shown}\` is no NATS address. Write it as nats://HOST:PORT, or tls://HOST:PORT.`);
}

function loginOf({ username, password }: URL): ConnectionOptions {
  const [user, pass] = [unescaped(username), unescaped(password)];
  return pass === "" ? { token: user } : { user, pass };
}

function credentialsOf({ manifest, directory }: Program): ConnectionOptions {
  const { credentials } = manifest.cluster;
  if (credentials === undefined) return {};
  const path = resolve(directory, credentials);
  try {
    const authenticator = credsAuthenticator(readFileSync(path));
    // It reads the text only when first asked.
    authenticator();
    return { authenticator };
  } catch (cause) {
    throw new ClusterError(`cannot use ${path}, the credentials under [cluster]: ${messageOf(cause)}`, { cause });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
