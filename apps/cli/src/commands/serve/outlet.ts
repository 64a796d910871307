/** A server's way to its standard streams. It outlives their readers, and does not hoard what a stalled one leaves. */
import type { Writable } from "node:stream";

const MAX_UNREAD = 16 * 2 ** 20;

/** Gives a function that writes, or drops the text. After a gap, `onGap` hears how many characters it held. */
export function outletTo(stream: Writable, onGap: (characters: number) => void): (text: string) => void {
  // Other commands end on a failed write. A full disk under the log must not end a service.
  stream.removeAllListeners("error").on("error", () => undefined);
  let dropped = 0;
  stream.on("drain", () => {
    if (dropped > 0) onGap(dropped);
    dropped = 0;
  });
  return (text) => {
    if (dropped > 0 || stream.writableLength > MAX_UNREAD) dropped += text.length;
    else stream.write(text);
  };
}
