/** A program as a plugin for someone else's Fastify app. Its hooks and parsers stay within its own routes. */
import type { Program } from "@soma/lang";
import type { FastifyInstance } from "fastify";
import { openService, startService } from "./lifecycle";
import { addRoutes } from "./routes";
import type { ServiceOptions } from "./service";

export interface PluginOptions extends ServiceOptions {
  readonly program: Program;
}

/** The program starts when the app is ready, and its storage is closed when the app closes. */
export async function somaPlugin(app: FastifyInstance, { program, ...options }: PluginOptions): Promise<void> {
  const service = await openService(app, program, options, options.log ?? app.log);
  app.addHook("onClose", () => service.close());
  app.addHook("onReady", () => startService(service));
  await addRoutes(app, service);
}
