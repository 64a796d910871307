/** How a node reaches NATS and logs in there, from addresses and `soma.toml`. */
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { unescape as unescaped } from "node:querystring";
import { checkServerIdentity, type ConnectionOptions as NodeTlsOptions } from "node:tls";
import { type ConnectionOptions, credsAuthenticator, type TlsOptions } from "@nats-io/transport-node";
import { ClusterError, messageOf } from "./errors";
import type { Program } from "./node";

/** The servers of one NATS system. */
export interface Destination {
  /** Without any password, for messages. */
  readonly shown: string;
  readonly options: ConnectionOptions;
}

export function destinationOf(addresses: readonly string[], program: Program): Destination {
  const urls = addresses.map(urlOf);
  const login = urls.find(({ username }) => username !== "");
  return {
    shown: urls.map(({ protocol, host }) => `${protocol}//${host}`).join(", "),
    options: {
      servers: urls.map(({ host }) => host),
      // The client reads neither a scheme nor a login from an address.
      ...(urls.some(({ protocol }) => protocol === "tls:") && { tls: tlsFor(urls) }),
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

/** Given an IP address, the client would check the server's certificate against the name `localhost`. */
function tlsFor(urls: readonly URL[]): TlsOptions & Pick<NodeTlsOptions, "checkServerIdentity"> {
  const hosts = urls.map(({ hostname }) => hostname.replace(/^\[|\]$/g, ""));
  return {
    checkServerIdentity(_, certificate): Error | undefined {
      const mismatches = hosts.map((host) => checkServerIdentity(host, certificate));
      return mismatches.includes(undefined) ? undefined : mismatches[0];
    },
  };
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
    // It is read for each connection, so that credentials which expire can be replaced under a running node.
    // The client wants each line to end in a bare newline.
    const authenticator = credsAuthenticator(() => Buffer.from(`${readFileSync(path, "utf8").replaceAll("\r", "")}\n`));
    authenticator();
    return { authenticator };
  } catch (cause) {
    throw new ClusterError(`cannot use ${path}, the credentials under [cluster]: ${messageOf(cause)}`, { cause });
  }
}
