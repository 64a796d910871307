/**
 * Standard output. Merely naming `process.stdout` loads Node's streams and sockets, which is a tenth of a short command.
 * So text for a file or a pipe goes straight to the descriptor, until something needs the stream.
 */
const { fstatSync, writeSync } = process.getBuiltinModule("node:fs");

const DESCRIPTOR = 1;

let stream: NodeJS.WriteStream | undefined;

/** Once this is taken, all text goes through it, and so stays in order. */
export function outputStream(): NodeJS.WriteStream {
  // A reader that has had enough, such as `head`, is no error.
  stream ??= process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  return stream;
}

export function outputTerminal(): NodeJS.WriteStream | undefined {
  // Without `bigint`, Node keeps a pipe's answer in a shared buffer, and then stops following links to packages.
  return fstatSync(DESCRIPTOR, { bigint: true }).isCharacterDevice() ? outputStream() : undefined;
}

export function writeOutput(content: string | Uint8Array): void {
  const bytes = Buffer.from(content);
  const written = (stream ?? outputTerminal()) ? 0 : writeAtOnce(bytes);
  if (written < bytes.length) outputStream().write(bytes.subarray(written));
}

/** A pipe that is full or closed is left to the stream, which waits for the one and reports the other. */
function writeAtOnce(bytes: Buffer): number {
  try {
    return writeSync(DESCRIPTOR, bytes);
  } catch {
    return 0;
  }
}
