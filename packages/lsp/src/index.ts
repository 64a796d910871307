/** The language server. */
export { type ServerOptions, serveEditor } from "./server";
