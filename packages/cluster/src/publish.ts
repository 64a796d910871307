/** Stores a batch of messages in their streams. The client's `publish` costs a timer and a stack trace for each. */
import type { ApiError, PubAck } from "@nats-io/jetstream";
import { createInbox } from "@nats-io/transport-node";
import type { Session } from "./session";
import { fieldsOf } from "./wire";

export interface Message {
  readonly subject: string;
  readonly data: Uint8Array;
}

const PATIENCE_MS = 10_000;

/** JetStream's code for a message above the stream's `max_msg_size`. */
const TOO_LARGE = 10054;

/** Resolves once all are answered. If the stream has refused some, as when it is full, it gives the reason. */
export async function publishAll({ connection }: Session, messages: readonly Message[]): Promise<string | undefined> {
  const reply = createInbox();
  const answers = connection.subscribe(reply, { max: messages.length });
  const timer = setTimeout(() => answers.unsubscribe(), PATIENCE_MS);
  let refusal: string | undefined;
  let answered = 0;
  try {
    for (const { subject, data } of messages) connection.publish(subject, data, { reply });
    for await (const answer of answers) {
      refusal = refusalIn(answer.string()) ?? refusal;
      answered++;
    }
  } finally {
    clearTimeout(timer);
  }
  if (answered < messages.length) throw new Error("NATS did not acknowledge a message");
  return refusal;
}

/** It throws if the stream is not the one that the session found, so that the next one looks afresh. */
function refusalIn(answer: string): string | undefined {
  const { seq, error } = fieldsOf(answer) as Partial<PubAck & { error: ApiError }>;
  if (error?.err_code === TOO_LARGE) throw new Error("the stream's max_msg_size was lowered");
  if (error) return error.description;
  if (typeof seq !== "number") throw new Error("no stream takes its messages");
  return undefined;
}
