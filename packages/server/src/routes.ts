/** Everything that a service answers, added to one Fastify scope. */
import type { FastifyInstance, FastifyReply, FastifyRequest, RouteHandlerMethod } from "fastify";
import { answerErrors, send } from "./answers/send";
import { exchangeOf, trackExchanges } from "./exchange";
import { addGates } from "./gates/gates";
import { logRequest } from "./log";
import { addOperations } from "./operations/routes";
import { EventStreams } from "./push/event-streams";
import { WebSockets } from "./push/web-sockets";
import { weightOf } from "./requests/body";
import { invokeFor } from "./requests/invoke";
import { Router } from "./requests/router";
import type { Service } from "./service";
import { serveStaticFiles } from "./static-files";

export async function addRoutes(app: FastifyInstance, service: Service): Promise<void> {
  const { surface, program, log } = service;
  const streams = new EventStreams(service);
  const sockets = surface.ws && new WebSockets(service, surface.ws);
  const handler = programHandler(service, streams);
  app.addHook("preClose", async () => {
    streams.close();
    await sockets?.close();
  });
  service.observe((request) => logRequest(log, request));
  await sockets?.install(app);
  trackExchanges(app, service);
  answerErrors(app, service);
  takeBodiesAsBytes(app, program.manifest.serve.maxBody);
  await addGates(app, service, handler);

  serveStaticFiles(app, program.directory);
  await addOperations(app, service);
  const otherMethods = app.supportedMethods.filter((method) => method !== "GET" && method !== "OPTIONS");
  // Under a prefix, `/*` needs a slash after it.
  for (const url of app.prefix === "" || app.prefix.endsWith("/") ? ["/*"] : ["/*", ""]) {
    app.route({ method: url === "" ? [...otherMethods, "OPTIONS"] : otherMethods, url, handler });
    const upgrade = sockets && { wsHandler: sockets.accept.bind(sockets) };
    app.route({ method: "GET", url, handler, exposeHeadRoute: false, ...upgrade });
  }
}

function programHandler(service: Service, streams: EventStreams): RouteHandlerMethod {
  const router = new Router(service);
  return (request: FastifyRequest, reply: FastifyReply): void => {
    // The body is parsed only once there is room for what that makes of it.
    service
      .enqueue(weightOf(request), () => invokeFor(request, router.callFor(request, exchangeOf(request)), service))
      .then((answer) => (answer.streams ? streams.open(reply, answer.streams) : send(reply, answer)))
      .catch((error: Error) => void reply.send(error));
  };
}

/** What a body means depends on the parameter that takes it, not on what the client calls it. */
function takeBodiesAsBytes(app: FastifyInstance, bodyLimit: number): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("*", { parseAs: "buffer", bodyLimit }, (_, body, done) => done(null, body));
}
