/** A real NATS server on a free loopback port, for the tests and benchmarks of clusters. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** With SOMA_NATS_SERVER set, as in CI, what needs it fails rather than skips. Debian installs it off a user's PATH. */
export const NATS_SERVER =
  process.env.SOMA_NATS_SERVER ??
  (spawnSync("sh", ["-c", "PATH=$PATH:/usr/sbin command -v nats-server"]).stdout.toString().trim() || undefined);

export function skippedWithoutNats(what: string): string {
  const fix = "Install it (`apt-get install nats-server`), or set SOMA_NATS_SERVER to its path.";
  return `${what} were skipped: there is no \`nats-server\` on PATH. ${fix}`;
}

export interface Nats {
  readonly url: string;
  readonly port: number;
  stop(signal: NodeJS.Signals): Promise<unknown>;
}

/** It keeps its data in `folder`. `settings` are lines of a configuration file. */
export async function startNats(folder: string, settings = ""): Promise<Nats> {
  const file = join(folder, "nats.conf");
  writeFileSync(file, settings);
  const args = ["-c", file, "-js", "-sd", folder, "-a", "127.0.0.1", "-p", "-1"];
  const child = spawn(NATS_SERVER ?? "nats-server", args, { stdio: ["ignore", "ignore", "pipe"] });
  await once(child, "spawn");
  const exited = once(child, "exit");
  const stop = (signal: NodeJS.Signals): Promise<unknown> => {
    child.kill(signal);
    return exited;
  };
  let log = "";
  for await (const text of child.stderr.setEncoding("utf8").iterator({ destroyOnReturn: false })) {
    log += text;
    const port = /client connections on 127\.0\.0\.1:(\d+).*Server is ready/s.exec(log)?.[1];
    if (port === undefined) continue;
    child.stderr.on("data", () => undefined);
    return { url: `nats://127.0.0.1:${port}`, port: Number(port), stop };
  }
  throw new Error(`nats-server did not start:\n${log}`);
}
