/** `GET /static/…`: the files under the project's `static/` folder, and nothing beside them. */
import { realpath, stat } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import sendFile from "@fastify/send";
import type { FastifyInstance } from "fastify";
import { notFound } from "./answers/failures";
import { exchangeOf } from "./exchange";
import { segmentsOf } from "./requests/target";

export function serveStaticFiles(app: FastifyInstance, directory: string): void {
  app.get("/static/*", async (request, reply) => {
    const { path } = exchangeOf(request);
    const name = segmentsOf(path).slice(1).join("/");
    const file = await fileWithin(join(directory, "static"), name);
    if (!file) throw notFound(path);
    const sent = await sendFile(request.raw, encodeURIComponent(file.name), { root: file.root, contentType: false });
    if (sent.type === "directory" || sent.statusCode === 404) throw notFound(path);
    reply.code(sent.statusCode).headers(sent.headers).header("X-Content-Type-Options", "nosniff");
    if (sent.statusCode === 200 || sent.statusCode === 206) reply.type(typeOf(name));
    return reply.send(sent.stream);
  });
}

/** Follows links first, so that one cannot lead out of the folder or to a hidden file. */
async function fileWithin(folder: string, name: string): Promise<{ root: string; name: string } | undefined> {
  if (hasDottedPart(name)) return undefined;
  try {
    const [root, file] = await Promise.all([realpath(folder), realpath(join(folder, name))]);
    const isServed = file.startsWith(root + sep) && !hasDottedPart(relative(root, file)) && (await stat(file)).isFile();
    return isServed ? { root, name: relative(root, file) } : undefined;
  } catch {
    return undefined;
  }
}

function hasDottedPart(path: string): boolean {
  return /(^|[\\/])\./.test(path);
}

function typeOf(name: string): string {
  const type = sendFile.mime.getType(name) ?? "application/octet-stream";
  return sendFile.isUtf8MimeType(type) ? `${type}; charset=utf-8` : type;
}
