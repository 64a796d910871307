/** Everything under `/__soma/`. It reads through a connection of its own, and never waits for the program's lock. */
import { viewData } from "@soma/runtime/data";
import { SomaMap, toJson } from "@soma/runtime/hosting";
import type { FastifyInstance, FastifyReply, FastifyRequest, onSendAsyncHookHandler } from "fastify";
import { Refused } from "../answers/failures";
import type { Service } from "../service";
import { Dashboard } from "./dashboard/dashboard";
import { PAGE_HEADERS, signInPage } from "./dashboard/page";
import { metricsOf } from "./metrics";
import { openApiDocument } from "./openapi/document";

const JSON_TYPE = "application/json; charset=utf-8";

export async function addOperations(app: FastifyInstance, service: Service): Promise<void> {
  const { dataDirectory } = service.options;
  const data = dataDirectory === undefined ? undefined : await viewData(dataDirectory);
  service.onClose(() => data?.close());
  const [dashboard, metrics] = [new Dashboard(service, data), metricsOf(service, data)];
  const get = (path: string, answer: (request: FastifyRequest, reply: FastifyReply) => Promise<string>): void =>
    void app.get(`/__soma${path}`, { onSend: finish }, answer);

  for (const path of ["/", ""]) {
    get(path, async ({ url }, reply) => {
      const text = await dashboard.render(new URL(url, "http://soma").searchParams, path ? "./" : "__soma/");
      reply.headers(PAGE_HEADERS);
      return text;
    });
  }
  get("/health", async (_, reply) => {
    service.admit();
    const fault = await service.runtime.storageFault();
    if (fault) throw new Refused(503, "storage", "storage is failing; the server's log has the cause", [], fault);
    reply.type(JSON_TYPE);
    return JSON.stringify({ status: "ok", cluster: service.cluster?.status() });
  });
  get("/hordes", async (_, reply) => {
    const hordes = await service.runtime.hordes(dataDirectory);
    reply.type(JSON_TYPE);
    return toJson(hordes.map((horde) => SomaMap.from(Object.entries(horde))));
  });
  get("/metrics", async (_, reply) => {
    reply.type(metrics.contentType);
    return metrics.metrics();
  });
  get("/openapi.json", async (_, reply) => {
    reply.type(JSON_TYPE);
    return JSON.stringify(openApiDocument(service, app.prefix), undefined, 2);
  });
}

/** A browser cannot send a token when it follows a link, so its 401 is a page that asks for one. */
const finish: onSendAsyncHookHandler = async (request, reply, payload) => {
  reply.headers({ "Cache-Control": "no-store", "X-Content-Type-Options": "nosniff" });
  if (reply.statusCode !== 401 || !request.headers.accept?.includes("text/html")) return payload;
  reply.headers(PAGE_HEADERS);
  return signInPage();
};
