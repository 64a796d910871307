/** Requests that may be repeated: the reply is stored in the transaction that earns it, so a repeat runs nothing. */
import { asSomaError, raise, type SomaError } from "../errors";
import type { Engine } from "./engine";
import type { Job } from "./invocation";

export interface RepeatableJob extends Pick<Job<string>, "body" | "arguments" | "present"> {
  readonly key: string;
  /** Tells a repeat of the request from another request under the same key. */
  readonly fingerprint: string;
  /** The reply to a `[task]` that failed after one of its steps had committed, and so must not run again. */
  presentFailure(error: SomaError): string;
}

const KEPT_FOR_MS = 24 * 60 * 60 * 1000;

/** Stands for the reply of a task between its steps, so a real reply is never empty. */
const UNDER_WAY = "";

/** A job that fails with nothing committed leaves its key unused. A key in other use raises `conflict`. */
export async function invokeOnce(engine: Engine, job: RepeatableJob): Promise<string> {
  let hasCommitted = false;
  const holdKey = (): void => {
    remember(engine, job, UNDER_WAY);
    engine.transaction.afterCommit(() => {
      hasCommitted = true;
    });
  };
  try {
    return await engine.invoke({
      body: job.body,
      arguments: job.arguments,
      instead: () => recall(engine, job),
      present: (value) => remember(engine, job, job.present(value)),
      watchStep: () => (isLast) => (isLast ? undefined : holdKey()),
    });
  } catch (error) {
    if (hasCommitted) await engine.transact(() => remember(engine, job, job.presentFailure(asSomaError(error))));
    throw error;
  }
}

function recall({ transaction, host }: Engine, { body, key, fingerprint }: RepeatableJob): string | undefined {
  const known = transaction.essential(() => transaction.durable.recallReply(body.cell.name, key));
  if (!known || known.at < host.now() - KEPT_FOR_MS) return undefined;
  if (known.fingerprint !== fingerprint) raise("conflict", "this key was used for another request; send a new key");
  if (known.reply === UNDER_WAY) raise("conflict", "the request with this key is still running, or was cut off");
  return known.reply;
}

function remember({ transaction, host }: Engine, { body, key, fingerprint }: RepeatableJob, reply: string): string {
  const at = Math.trunc(host.now());
  transaction.write(() => {
    transaction.durable.forgetReplies(at - KEPT_FOR_MS);
    transaction.durable.rememberReply(body.cell.name, key, { fingerprint, reply, at });
  });
  return reply;
}
