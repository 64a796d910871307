/** A Soma program as an HTTP service, on its own or inside a Fastify app. */
export type { ClusterStatus, JoinCluster } from "./cluster";
export { StartError } from "./lifecycle";
export type { Log } from "./log";
export { type PluginOptions, somaPlugin } from "./plugin";
export { type ServeOptions, type Server, serve } from "./serve";
export type { ServiceOptions } from "./service";
export { watchSource } from "./watch";
