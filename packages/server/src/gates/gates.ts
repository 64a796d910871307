/** What a request passes before it is routed, in order: its size, loopback protection, CORS, the rate limit, the token. */
import bearerAuth from "@fastify/bearer-auth";
import cors from "@fastify/cors";
import rateLimit from "@fastify/rate-limit";
import type { FastifyInstance, FastifyRequest, RouteHandlerMethod } from "fastify";
import { Refused } from "../answers/failures";
import { tooLarge } from "../answers/send";
import { exchangeOf } from "../exchange";
import type { Service } from "../service";
import { foreignHandshake, foreignRequest, isHandshake, loopbackTest } from "./loopback";

const HEALTH = "/__soma/health";

/** `answerOptions` gets the OPTIONS requests that are no allowed preflight. */
export async function addGates(
  app: FastifyInstance,
  service: Service,
  answerOptions: RouteHandlerMethod,
): Promise<void> {
  const settings = service.program.manifest.serve;
  const { token } = service.options;
  const isLoopback = loopbackTest(app, service);
  app.addHook("onRequest", (request, _, done) => {
    if (Number(request.headers["content-length"]) > settings.maxBody) return done(tooLarge(settings.maxBody));
    const opensSocket = service.surface.ws !== undefined && isHandshake(request);
    const refusal = isLoopback() ? foreignRequest(request, settings.cors) : undefined;
    done(refusal ?? (opensSocket ? foreignHandshake(request, isLoopback()) : undefined));
  });
  if (settings.cors.length > 0) await allowOrigins(app, settings.cors, answerOptions);
  else app.options("/*", answerOptions);
  if (settings.rateLimit) await limitRate(app, settings.rateLimit);
  if (token !== undefined) await requireToken(app, token);
  else hideOperations(app, isLoopback);
}

async function allowOrigins(
  app: FastifyInstance,
  origins: readonly string[],
  answerOptions: RouteHandlerMethod,
): Promise<void> {
  if (app.hasRequestDecorator("corsPreflightEnabled")) {
    throw new Error("the app has registered @fastify/cors already, so remove `cors` from soma.toml");
  }
  // The plugin takes the route of all OPTIONS requests, and would answer 404 to those that are the program's.
  app.addHook("onRoute", (route) => {
    if (route.method === "OPTIONS")
      Object.assign(route, { url: route.url.replace(/\/?\*$/, "/*"), handler: answerOptions });
  });
  await app.register(cors, {
    delegator({ headers }, choose) {
      const isListed = headers.origin !== undefined && origins.includes(headers.origin);
      choose(null, {
        origin: origins.includes("*") ? "*" : isListed,
        methods: ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"],
        exposedHeaders: ["Retry-After"],
        preflight: headers.origin !== undefined && headers["access-control-request-method"] !== undefined,
      });
    },
  });
}

async function limitRate(app: FastifyInstance, max: number): Promise<void> {
  if (!app.hasDecorator("createRateLimit")) await app.register(rateLimit, { global: false });
  const count = app.createRateLimit({ max, timeWindow: 60_000 });
  app.addHook("onRequest", async (request) => {
    const usage = await count(request);
    if (usage.isAllowed || !usage.isExceeded) return;
    const seconds = String(usage.ttlInSeconds);
    const message = `the limit is ${max} requests a minute; try again in ${seconds} s`;
    throw new Refused(429, "rate_limited", message, [["Retry-After", seconds]]);
  });
}

async function requireToken(app: FastifyInstance, token: string): Promise<void> {
  if (!app.hasDecorator("verifyBearerAuthFactory")) await app.register(bearerAuth, { keys: [], addHook: false });
  const settings = { addHook: false, specCompliance: "rfc6749", verifyErrorLogLevel: "" } as const;
  const verify = app.verifyBearerAuthFactory?.({ ...settings, keys: [token] });
  if (!verify) throw new Error("@fastify/bearer-auth gave no way to verify a token");
  const message = "send the service's token as `Authorization: Bearer TOKEN`";
  app.addHook("onRequest", (request, reply, done) => {
    if (isHealthCheck(request)) return done();
    verify(request, reply, (error) =>
      done(error && new Refused(401, "unauthenticated", message, [["WWW-Authenticate", "Bearer"]])),
    );
  });
}

/** The dashboard shows stored data, which must not be open to a network. It goes by the route, however that was spelt. */
function hideOperations(app: FastifyInstance, isLoopback: () => boolean): void {
  const message = "/__soma/ is off, since this server is bound beyond loopback and has no token";
  app.addHook("onRequest", (request, _, done) => {
    const isHidden = !isLoopback() && request.routeOptions.url?.includes("/__soma") && !isHealthCheck(request);
    done(isHidden ? new Refused(404, "not_found", message) : undefined);
  });
}

/** A WebSocket is served at any path, so a handshake does not count. */
function isHealthCheck(request: FastifyRequest): boolean {
  return exchangeOf(request).path === HEALTH && !isHandshake(request);
}
