/** The bank as a service: killed without warning, it keeps what it answered, and a retry moves no money twice. */
import colours from "picocolors";
import { type Running, startServer } from "../../servers";
import { SOMA } from "../../workspace";
import { type Chapter, Mishap, type Stage } from "../stage";

export const serve: Chapter = {
  title: "Serve it, and pull the plug",
  async play(stage) {
    stage.useExample("bank");
    stage.say("The handlers are the endpoints. Those that may change state refuse GET.");
    await untilKilled(stage, async (server) => {
      for (const path of ["/open/ana", "/open/bo", "/deposit/ana/100"]) await post(server, path);
      await post(server, "/transfer/ana/bo/500", { status: 400 });

      stage.say("A client names its request, so that it can safely ask again.");
      await post(server, "/transfer/ana/bo/30", { key: "rent-may" });
    });

    stage.say("The answer meant that the transfer was on disk. A new process knows the request, and runs nothing.");
    await untilKilled(stage, async (server) => {
      await post(server, "/transfer/ana/bo/30", { key: "rent-may" });
      await post(server, "/balance/bo");
    });
  },
};

async function untilKilled(stage: Stage, use: (server: Running) => Promise<void>): Promise<void> {
  console.log(colours.bold("$ soma serve --port 0 &"));
  const server = await startServer([SOMA, "serve", "--port", "0"], stage.folder, "serve.log");
  try {
    console.log(server.banner.trimEnd());
    await use(server);
  } finally {
    console.log(colours.bold(`$ kill -9 ${server.pid}`));
    await server.stop("SIGKILL");
  }
}

async function post(
  { url }: Running,
  path: string,
  { key, status = 200 }: { key?: string; status?: number } = {},
): Promise<void> {
  console.log(colours.bold(`$ curl -X POST ${url}${path}${key ? ` -H 'Idempotency-Key: ${key}'` : ""}`));
  const answer = await fetch(url + path, { method: "POST", headers: key ? { "Idempotency-Key": key } : {} });
  console.log(await answer.text());
  if (answer.status !== status) throw new Mishap(`${path} answered ${answer.status}, but the demo expects ${status}.`);
}
