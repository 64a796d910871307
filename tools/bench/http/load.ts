/** A load generator on bare sockets. It shares the machine with the server, and a full HTTP client would be the slower one. */
import { connect } from "node:net";

const CONNECTIONS = 64;

export interface Load {
  readonly milliseconds: number;
  /** In milliseconds, for each request. */
  readonly latencies: Float64Array;
}

export function httpRequest(method: string, path: string, json?: object): string {
  const body = json ? JSON.stringify(json) : "";
  const framing = json ? `Content-Type: application/json\r\nContent-Length: ${body.length}\r\n` : "";
  return `${method} ${path} HTTP/1.1\r\nHost: localhost\r\n${framing}\r\n${body}`;
}

/** Sends `count` requests, going round the list. Each connection waits for a whole answer, which must be a 200. */
export async function sendLoad(url: string, requests: readonly string[], count: number): Promise<Load> {
  const latencies = new Float64Array(count);
  let [sent, answered] = [0, 0];
  const connection = (): Promise<void> =>
    new Promise((resolve, reject) => {
      const socket = connect({ host: "127.0.0.1", port: Number(new URL(url).port), noDelay: true });
      let [received, sentAt] = ["", 0];
      const sendNext = (): void => {
        [received, sentAt] = ["", performance.now()];
        if (sent < count) socket.write(requests[sent++ % requests.length] as string);
        else socket.end();
      };
      socket.setEncoding("latin1").on("connect", sendNext).on("error", reject);
      socket.on("close", () => (sent < count ? reject(new Error("the server hung up")) : resolve()));
      socket.on("data", (text: string) => {
        received += text;
        if (!isWhole(received)) return;
        if (!received.startsWith("HTTP/1.1 200")) socket.destroy(new Error(`the server answered:\n${received}`));
        latencies[answered++] = performance.now() - sentAt;
        sendNext();
      });
    });
  const start = performance.now();
  await Promise.all(Array.from({ length: CONNECTIONS }, connection));
  return { milliseconds: performance.now() - start, latencies };
}

function isWhole(answer: string): boolean {
  const headEnd = answer.indexOf("\r\n\r\n");
  return headEnd >= 0 && answer.length >= headEnd + 4 + Number(/content-length: (\d+)/i.exec(answer)?.[1] ?? 0);
}
