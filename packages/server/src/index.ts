export { StartError } from "./lifecycle";
export type { Log } from "./log";
export { type PluginOptions, somaPlugin } from "./plugin";
export { type ServeOptions, type Server, serve } from "./serve";
export type { ServiceOptions } from "./service";
