/** What a cluster and its nodes are called, and how those names are written in NATS. */
import { parse } from "node:path";
import { ClusterError } from "./errors";
import type { Program } from "./node";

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
