/** Stores a batch of messages in their streams. The client's `publish` costs a timer and a stack trace for each. */
import { createInbox } from "@nats-io/transport-node";
import type { Session } from "./session";
import { fieldsOf } from "./wire";

export interface Message {
  readonly subject: string;
  readonly data: Uint8Array;
}

const PATIENCE_MS = 30_000;

/** Resolves once every message is acknowledged. `onStored` hears the place of each in the stream. */
export async function publishAll(
  { connection }: Session,
  messages: readonly Message[],
  onStored: (sequence: number) => void,
): Promise<void> {
  const reply = createInbox();
  const answers = connection.subscribe(reply, { max: messages.length });
  const timer = setTimeout(() => answers.unsubscribe(), PATIENCE_MS);
  let stored = 0;
  try {
    for (const { subject, data } of messages) connection.publish(subject, data, { reply });
    for await (const answer of answers) {
      const text = answer.string();
      const { seq, error } = fieldsOf(text);
      if (error || typeof seq !== "number")
        throw new Error(`NATS did not store a message: ${text || "no stream takes it"}`);
      onStored(seq);
      stored++;
    }
  } finally {
    clearTimeout(timer);
  }
  if (stored < messages.length) throw new Error("NATS did not acknowledge a message");
}
